package server_test

import (
	"image"
	"net/http"
	"os"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/preview"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

// fault is something that a game's code does to a server.
type fault string

const (
	overflow fault = "overflow"
	hang     fault = "hang"
	exit     fault = "exit"
	hoard    fault = "hoard"
	panics   fault = "panic"
)

// script is the setup of a game that goes wrong on request.
type script struct {
	Ticks core.Tick `msgpack:"ticks"`
	// Step happens at the tick At.
	Step    fault     `msgpack:"step"`
	At      core.Tick `msgpack:"at"`
	Results fault     `msgpack:"results"`
	Preview fault     `msgpack:"preview"`
}

type countdown struct{ TicksLeft core.Tick }

// faultyGame commits its faults through a function, so that clients can play it unharmed.
type faultyGame struct {
	*core.Rules
	commit func(fault)
}

var harmless = newFaultyGame(func(fault) {})

func newFaultyGame(commit func(fault)) faultyGame {
	game := core.Must(core.NewGame(core.Info{Name: "faulty", Revision: 1, MaxSeats: 4},
		func(s *script, _ core.Opening) countdown { return countdown{s.Ticks} },
		func(state *countdown, s *script, frame *core.Frame[tally.Input]) {
			if s.Step != "" && frame.Tick == s.At {
				commit(s.Step)
			}
			state.TicksLeft--
		},
		func(state *countdown) bool { return state.TicksLeft <= 0 }))
	return faultyGame{game.Rules, commit}
}

func scriptOf(spec core.Spec) (s script) {
	_ = wire.Unmarshal(spec.Setup, &s)
	return s
}

func (g faultyGame) preview(r *replay.Replay) (preview.Preview, error) {
	if f := scriptOf(r.Spec).Preview; f != "" {
		g.commit(f)
	}
	return preview.Preview{Title: "A countdown", Image: image.NewGray(image.Rect(0, 0, 2, 2))}, nil
}

type faultyLobby struct {
	room.DefaultLobby
	commit func(fault)
}

func (l faultyLobby) Results(match *core.Match) ([]byte, error) {
	if f := scriptOf(match.Spec()).Results; f != "" {
		l.commit(f)
	}
	return nil, nil
}

func (g faultyGame) lobby() room.Lobby {
	return faultyLobby{room.DefaultLobby{Rules: g.Rules}, g.commit}
}

func (g faultyGame) configure(c *server.Config) {
	c.Rules, c.Lobby, c.Preview = g.Rules, g.lobby(), g.preview
}

func commitInEarnest(f fault) {
	switch f {
	case overflow:
		recurse(0)
	case hang:
		spin()
	case exit:
		os.Exit(3)
	case hoard:
		for kept := [][]byte{}; ; {
			kept = append(kept, make([]byte, 8<<20))
		}
	case panics:
		panic("the script asked for this")
	}
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	var frame [32]int
	frame[depth%len(frame)] = depth
	return recurse(depth+1) + frame[0]
}

//go:noinline
func spin() {
	for turns := uint64(1); turns != 0; {
		turns++
	}
}

func (s script) recorded(t *testing.T, assets ...[]byte) []byte {
	setup, err := wire.Marshal(&s)
	must(t, err)
	match, err := harmless.Start(core.Spec{Game: "faulty", Revision: 1, TickRate: core.DefaultTickRate, Seats: 1, Setup: setup, Assets: assets})
	must(t, err)
	file, err := replay.Record(match, func(*core.PackedFrame) error { return nil })
	must(t, err)
	return file
}

// open makes a room for a script.
func (p *party) open(dial transport.Dial, s script) *play.Client {
	picks, err := wire.Marshal(&s)
	must(p.t, err)
	client := play.Join(play.Config{Rules: harmless.Rules, Dial: dial, Picks: picks, Role: message.RolePlayer, Name: "Player"})
	p.clients = append(p.clients, client)
	p.until("an answer", func() bool { return client.Status() != roomlink.Connecting })
	return client
}

func (p *party) play(dial transport.Dial, s script) *play.Client {
	client := p.open(dial, s)
	must(p.t, client.Err())
	client.Start()
	return client
}

func (p *party) wantFault(client *play.Client) {
	p.t.Helper()
	p.until("the room's end", func() bool { return client.Status() == roomlink.Closed })
	wantRefusal(p.t, client.Err(), message.Failed, "The game hit a fault")
}

// finish plays a match on for a second, and checks that all of it is stored.
func (p *party) finish(r *rig, client *play.Client) {
	p.t.Helper()
	p.until("the connection", func() bool { return client.Status() == roomlink.Connected && client.Session() != nil })
	seen := sealed(client) + core.DefaultTickRate
	p.untilTick(client, seen)
	client.Stop()
	data := r.get("/replays/"+p.result(client).Replay+".rtk").want(p.t, http.StatusOK).body
	summary, err := replay.Verify(harmless.Rules, []byte(data), replay.Limits{})
	must(p.t, err)
	if summary.Ticks < seen {
		p.t.Fatalf("the replay has %d ticks, and the player saw %d", summary.Ticks, seen)
	}
}

func (r *rig) upload(file []byte) answer {
	r.t.Helper()
	return r.ask(http.MethodPost, "/replays", file)
}
