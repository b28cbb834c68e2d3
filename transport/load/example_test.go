package load_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/load"
	"github.com/retick/retick/transport/server"
)

var stopwatch = core.Must(core.NewGame(core.Info{Name: "stopwatch"},
	func(*struct{}, core.Opening) (s struct{ Ticks int32 }) { return s },
	func(s *struct{ Ticks int32 }, _ *struct{}, _ *core.Frame[struct{ Press bool }]) { s.Ticks++ },
	func(s *struct{ Ticks int32 }) bool { return s.Ticks == 30 }))

func ExampleRun() {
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
	s, err := server.New(sockets, server.Config{Rules: stopwatch.Rules, Store: folder})
	if err != nil {
		log.Fatal(err)
	}

	serving, stop := context.WithCancel(context.Background())
	playing, enough := context.WithTimeout(serving, time.Minute)
	var live load.Live
	go func() {
		defer enough()
		for live.Results.Load() == 0 && playing.Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
	}()
	go func() {
		defer stop()
		report, err := load.Run(playing, load.Config{Rules: stopwatch.Rules, Servers: []string{"http://" + sockets.Host()}, Players: 2, Live: &live})
		fmt.Println(report.OK, report.Desyncs, err)
	}()
	_ = s.Run(serving)
	// Output: true 0 <nil>
}
