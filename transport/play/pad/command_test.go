package pad_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

type letters struct{ Written []byte }

// writing appends each command to its state, and never ends.
var writing = core.Must(core.NewGame(core.Info{Name: "writing", MaxSeats: 2},
	func(*struct{}, core.Opening) letters { return letters{} },
	func(s *letters, _ *struct{}, frame *core.Frame[struct{ Push uint8 }]) {
		for _, command := range frame.Commands {
			s.Written = append(s.Written, command.Data...)
		}
	},
	func(*letters) bool { return false },
))

type party struct {
	host   *play.Host
	screen *play.Client
	phone  *pad.Pad
	conn   transport.Conn
}

func newParty(t *testing.T) *party {
	host, err := play.NewHost(room.Config{Rules: writing.Rules})
	if err != nil {
		t.Fatal(err)
	}
	p := &party{host: host, screen: host.Join(play.Config{Rules: writing.Rules, Role: message.RoleScreen})}
	p.phone = pad.Join(pad.Config{Game: "writing", Code: "KXBQ", DialInPlace: true, Dial: func(ctx context.Context, code string) (_ transport.Conn, err error) {
		p.conn, err = host.Dial(ctx, code)
		return p.conn, err
	}})
	p.run(time.Second)
	if err := p.phone.SendCommand([]byte("early")); !errors.Is(err, pad.ErrNotPlaying) {
		t.Errorf("a command before the match gives %v", err)
	}
	p.phone.Start()
	p.run(2 * time.Second)
	return p
}

func (p *party) run(d time.Duration) {
	for range d / frame {
		p.screen.Update(frame)
		p.phone.Update(frame)
		p.host.Update(frame)
	}
}

func (p *party) written() []byte { return writing.State(p.screen.Session().Sealed()).Written }

func TestCommandsAreSealedOnceAndInOrderThroughBrokenConnections(t *testing.T) {
	for seed := range uint64(8) {
		p, random := newParty(t), rand.New(rand.NewPCG(seed, 0))
		p.phone.SetConditions(netsim.Conditions{Latency: time.Duration(seed) * 20 * time.Millisecond})
		var want []byte
		for letter := range byte(60) {
			if err := p.phone.SendCommand([]byte{letter}); err != nil {
				t.Fatalf("seed %d, command %d: %v", seed, letter, err)
			}
			want = append(want, letter)
			if p.run(time.Duration(random.IntN(12)) * frame); random.IntN(6) == 0 {
				p.conn.Close()
			}
		}
		if p.run(20 * time.Second); !bytes.Equal(p.written(), want) {
			t.Errorf("seed %d: the match has %v, and the phone says %v", seed, p.written(), p.phone.Err())
		}
	}
}

func TestTooMuchIsRefusedOnThePhoneAndNothingPassesToTheNextMatch(t *testing.T) {
	p := newParty(t)
	if p.phone.SendCommand(make([]byte, core.MaxCommandBytes+1)) == nil {
		t.Error("an oversized command was taken")
	}
	taken := 0
	for p.phone.SendCommand([]byte("a")) == nil {
		taken++
	}
	if p.run(4 * time.Second); taken != rollback.MaxPendingCommands || len(p.written()) != taken || p.phone.Err() != nil {
		t.Errorf("of %d commands %d were sealed, and the phone says %v", taken, len(p.written()), p.phone.Err())
	}

	p.phone.SetAway(true)
	if err := p.phone.SendCommand([]byte("late")); err != nil {
		t.Fatal(err)
	}
	p.phone.Stop()
	p.run(10 * time.Second)
	p.phone.SetAway(false)
	p.phone.Start()
	p.run(2 * time.Second)
	if err := p.phone.SendCommand([]byte("new")); err != nil {
		t.Fatal(err)
	}
	if p.run(time.Second); string(p.written()) != "new" {
		t.Errorf("the next match has %q", p.written())
	}
}
