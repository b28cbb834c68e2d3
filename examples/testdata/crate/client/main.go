// Client draws nothing. On a desktop it plays one match, and prints the replay's link.
package main

import (
	"fmt"
	"time"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/examples/testdata/crate/rules"
)

func main() {
	client := online.Open(rules.Game.Rules, online.Options{})
	for client.Status().Replay == "" {
		client.Update(rules.Game.Pack(struct{ Hit bool }{}))
		time.Sleep(10 * time.Millisecond)
	}
	fmt.Println(client.Status().Replay)
	client.Close()
}
