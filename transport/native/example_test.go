package native_test

import (
	"context"
	"log"

	"github.com/retick/retick/transport/native"
)

// A game gives the dial to play.Join, which calls it like this. It needs a server.
func ExampleDialer() {
	dial := native.Dialer("http://localhost:8080", native.Options{})
	conn, err := dial(context.Background(), "KQXZ")
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	conn.SendDatagram([]byte("input"))
}
