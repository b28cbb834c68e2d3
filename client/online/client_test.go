package online

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
)

const frame = time.Second / 60

type (
	push  struct{ Force uint8 }
	tally struct {
		Ticks, Letters int32
		Pushed         [2]int32
	}
)

// game lasts two seconds, and rings a bell in each.
var game = core.Must(core.NewGame(core.Info{Name: "tally"},
	func(*struct{}, core.Opening) tally { return tally{} },
	func(s *tally, _ *struct{}, f *core.Frame[push]) {
		if s.Ticks++; s.Ticks%60 == 30 {
			f.Emit(core.Event{Kind: 1, Key: uint32(s.Ticks)})
		}
		for seat, input := range f.Inputs {
			s.Pushed[seat] += int32(input.Force)
		}
		for _, command := range f.Commands {
			s.Letters += int32(len(command.Data))
		}
	},
	func(s *tally) bool { return s.Ticks == 120 },
))

// table is a room in virtual time, and the clients that look at it.
type table struct {
	t       *testing.T
	host    *play.Host
	clients []*Client
	bells   map[*Client]int
}

func (b *table) add(s *Client) *Client {
	s.link.server, s.updated, s.show = "http://tally.test", time.Now(), func(Status) {}
	b.clients = append(b.clients, s)
	return s
}

func (b *table) join() *Client {
	return b.add(&Client{room: b.host.Join(play.Config{Rules: game.Rules})})
}

func (b *table) until(s *Client, text string) {
	b.t.Helper()
	for range 1000 {
		time.Sleep(frame)
		for _, s := range b.clients {
			s.Update(game.Pack(push{uint8(s.Seat())}))
			b.bells[s] += len(s.Events())
		}
		b.host.Update(frame)
		if got := s.Status().Text; got == text || text != "" && strings.Contains(got, text) {
			return
		}
	}
	b.t.Fatalf("waiting for %q, the status is %+v", text, s.Status())
}

func TestAnEveningsPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, err := play.NewHost(room.Config{Code: "BCDF", Rules: game.Rules, Lobby: room.DefaultLobby{Rules: game.Rules, Seats: 2}})
		if err != nil {
			t.Fatal(err)
		}
		b := &table{t: t, host: host, bells: map[*Client]int{}}
		first := b.join()
		b.until(first, "Room BCDF has 1 of 2 players.")
		if status := first.Status(); status.Link != "http://tally.test/r/BCDF" || status.Start == "" || first.Match() != nil {
			t.Errorf("alone: %+v", status)
		}
		if err := first.SendCommand(nil); !errors.Is(err, rollback.ErrNotOwner) {
			t.Errorf("a command with no seat: %v", err)
		}

		second := b.join()
		b.until(second, "Starting")
		b.until(second, "")
		if err := second.SendCommand([]byte("hello")); err != nil {
			t.Error(err)
		}
		b.until(second, "The match is over. Waiting")
		b.until(first, "The match is over.")
		last := *game.State(first.Match())
		if last.Letters != 5 || last.Pushed[0] != 0 || last.Pushed[1] == 0 || b.bells[first] != 2 || second.Status().Start != "" {
			t.Errorf("after %d bells, %+v and %+v", b.bells[first], last, second.Status())
		}

		file, err := host.Replay(strings.TrimPrefix(first.Status().Replay, "http://tally.test/w/"))
		if err != nil {
			t.Fatal(err)
		}
		watcher := b.add(&Client{playback: newPlayback(game.Rules, func() ([]byte, error) { return file, nil })})
		for round := 1; round <= 2; round++ {
			b.until(watcher, "")
			began := time.Now()
			b.until(watcher, "The replay is over.")
			if took := time.Since(began); *game.State(watcher.Match()) != last || b.bells[watcher] != 2*round || (took-2*time.Second).Abs() > 3*frame {
				t.Errorf("the replay took %v and %d bells to reach %+v", took, b.bells[watcher], game.State(watcher.Match()))
			}
			watcher.Start()
		}

		first.Start()
		b.until(second, "")
		first.Close()
		b.until(first, "You have left")
		host.Close()
		b.until(second, "The host has closed the room.")
		if !second.Status().Ended {
			t.Errorf("%+v", second.Status())
		}
	})
}

func TestAReplayThatCannotBePlayedSaysWhy(t *testing.T) {
	other, err := os.ReadFile("../../fixtures/r1-bots-oval.rtk")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range [][]byte{nil, []byte("<html>"), other} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayback(game.Rules, func() ([]byte, error) { return file, nil })
			synctest.Wait()
			p.update(frame)
			p.update(frame)
			_, cause := replay.Verify(game.Rules, file, replay.Limits{})
			if status := p.status(); !status.Ended || !strings.Contains(status.Text, cause.Error()) {
				t.Errorf("for %q the status is %+v", cause, status)
			}
		})
	}
}

func TestABadLinkIsTold(t *testing.T) {
	var told []Status
	s := Open(game.Rules, Options{Link: "nowhere", Show: func(status Status) { told = append(told, status) }})
	s.Update(core.PackedInput{})
	s.Start()
	s.Close()
	if !slices.Equal(told, []Status{s.Status()}) || !strings.Contains(told[0].Text, `"nowhere" is not a link`) || s.Match() != nil || s.Seat() != NoSeat {
		t.Errorf("%+v", told)
	}
}
