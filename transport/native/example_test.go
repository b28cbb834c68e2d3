package native_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/server"
)

// A game gives the dial to play.Join, which calls it like this. An empty code makes a room.
func ExampleDialer() {
	url, stop := serve()
	defer stop()

	dial := native.Dialer(url, native.Options{})
	conn, err := dial(context.Background(), "")
	if err == nil {
		conn.Close()
	}
	fmt.Println(err)
	// Output: <nil>
}

func serve() (url string, stop func()) {
	dir, _ := os.MkdirTemp("", "retick")
	folder, err := store.OpenFolder(dir)
	if err != nil {
		log.Fatal(err)
	}
	sockets, err := server.Listen("localhost:0")
	if err != nil {
		log.Fatal(err)
	}
	s, err := server.New(sockets, server.Config{Rules: tally.Game.Rules, Store: folder})
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- s.Run(ctx) }()
	return "http://" + sockets.Host(), func() {
		cancel()
		if err := <-stopped; err != nil {
			log.Fatal(err)
		}
		_ = folder.Close()
		_ = os.RemoveAll(dir)
	}
}
