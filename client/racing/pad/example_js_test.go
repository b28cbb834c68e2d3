package pad_test

import (
	"github.com/retick/retick/client/racing/pad"
	"github.com/retick/retick/transport/browser"
)

// This is the whole of the program that pad.html loads.
func ExampleRun() {
	pad.Run(browser.Dialer(browser.Options{}))
}
