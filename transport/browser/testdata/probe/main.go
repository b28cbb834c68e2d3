// Probe plays one short match over each kind of connection, and prints what happened.
package main

import (
	"context"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

const frame = 16 * time.Millisecond

func main() {
	// The page's address names two rooms that another node holds.
	elsewhere := strings.Split(js.Global().Get("location").Get("hash").String()[1:], ",")
	for i, kind := range []transport.Kind{transport.WebTransport, transport.WebSocket} {
		fmt.Println("probe:", playMatch(kind, ""))
		fmt.Println("probe: elsewhere,", playMatch(kind, elsewhere[i]))
	}
	js.Global().Delete("WebTransport")
	fmt.Println("probe: without WebTransport,", playMatch("", ""))
	_, err := browser.Dialer(browser.Options{})(context.Background(), "no code")
	fmt.Println("probe:", err)
	fmt.Println("probe: done")
	time.Sleep(time.Hour)
}

func playMatch(only transport.Kind, code string) string {
	client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: browser.Dialer(browser.Options{Only: only}), Code: code, Role: message.RolePlayer})
	defer client.Leave()
	picks, _ := wire.Marshal(&tally.Setup{Ticks: 20})
	// A large asset crosses the stream in many pieces, both ways.
	client.SetPicks(picks, make([]byte, 300_000))
	client.Start()
	for last := time.Now(); client.Status() != roomlink.Closed; time.Sleep(frame) {
		now := time.Now()
		client.SetInput(0, tally.Game.Pack(tally.Input{Push: 1}))
		client.Update(now.Sub(last))
		last = now
		if view, session := client.View(), client.Session(); view.Phase == message.PhaseResults && session != nil && session.Over() {
			return fmt.Sprintf("%s agrees: %v, with %d bytes of assets", client.Transport(), session.Sealed().Checksum() == view.Result().Checksum, len(client.Assets()[0]))
		}
	}
	return client.Err().Error()
}
