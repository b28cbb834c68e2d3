package browser_test

import (
	"context"
	"fmt"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser"
)

func ExampleDialer() {
	dial := browser.Dialer(browser.Options{})
	connected := make(chan transport.Conn, 1)
	go func() {
		conn, err := dial(context.Background(), "KQXZ")
		if err != nil {
			fmt.Println(err)
			return
		}
		connected <- conn
	}()
}
