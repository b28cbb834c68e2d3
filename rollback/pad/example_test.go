package pad_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/rollback/pad"
)

// An input of two bytes: steering, and one button. The tap is over before the datagram leaves, but is counted.
func Example() {
	sender := pad.NewSender([]byte{0x00, 0x01})
	sender.SetInput([]byte{40, 1})
	sender.SetInput([]byte{42, 0})
	fmt.Printf("% x\n", sender.Advance(0))
	fmt.Println(sender.Advance(time.Millisecond) == nil)
	// Output:
	// 85 01 00 2a 00 01
	// true
}
