package server_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/server"
)

func Example() {
	dir, _ := os.MkdirTemp("", "retick")
	defer os.RemoveAll(dir)
	folder, err := store.OpenFolder(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer folder.Close()
	sockets, err := server.Listen("localhost:0")
	if err != nil {
		log.Fatal(err)
	}
	s, err := server.New(sockets, server.Config{Rules: tally.Game.Rules, Store: folder})
	if err != nil {
		log.Fatal(err)
	}

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		if response, err := http.Get("http://" + sockets.Host() + "/readyz"); err == nil {
			defer response.Body.Close()
			_, _ = io.Copy(os.Stdout, response.Body)
		}
	}()
	fmt.Println(s.Run(ctx))
	// Output:
	// ready
	// <nil>
}
