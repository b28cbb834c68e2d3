// Slowline joins the room that the page's address names over each kind of connection, and prints what happened.
package main

import (
	"fmt"
	"syscall/js"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser"
	"github.com/retick/retick/transport/browser/testdata/slowline/watch"
)

func main() {
	code, accounts := js.Global().Get("location").Get("hash").String()[1:], make(chan string)
	for _, kind := range []transport.Kind{transport.WebTransport, transport.WebSocket} {
		go func() { accounts <- watch.Run(browser.Dialer(browser.Options{Only: kind}), code) }()
	}
	fmt.Println("probe:", <-accounts)
	fmt.Println("probe:", <-accounts)
	fmt.Println("probe: done")
	time.Sleep(time.Hour)
}
