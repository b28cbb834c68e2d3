package rules

import (
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/gatetest"
	"github.com/retick/retick/gate/rewind"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
)

func TestVet(t *testing.T) { gatetest.Vet(t, ".") }
func TestSoak(t *testing.T) {
	soak.TestWith(t, Game.Rules, newSpec(t), soak.Options{Command: RandomOrder})
}

func newSpec(t *testing.T) core.Spec {
	t.Helper()
	spec, err := Game.Spec(1, 2, Setup{})
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestSync(t *testing.T) {
	mostFleets := 0
	err := rewind.Generated(Game.Rules, newSpec(t), rewind.Options{Command: RandomOrder, Edit: func(match *core.Match, _ *core.PackedFrame) {
		mostFleets = max(mostFleets, len(Game.State(match).Fleets))
	}})
	if err != nil || mostFleets < 10 {
		t.Errorf("with up to %d fleets: %v", mostFleets, err)
	}
}

func TestAnAttackerBeatsAnIdlerInLockstep(t *testing.T) {
	host, err := play.NewHost(room.Config{
		Rules: Game.Rules, Lobby: room.DefaultLobby{Rules: Game.Rules, Seats: 2}, Netcode: rollback.HostOptions{Mode: rollback.Lockstep},
	})
	if err != nil {
		t.Fatal(err)
	}
	attacker, idler := host.Join(play.Config{Rules: Game.Rules}), host.Join(play.Config{Rules: Game.Rules})
	const frame = time.Second / tickRate
	for frames := 0; idler.View().Result() == nil; frames++ {
		if frames > 2*matchTicks {
			t.Fatal("the match did not end")
		}
		if session := attacker.Session(); session != nil && frames%tickRate == 0 {
			for _, order := range attack(Game.State(session.Sealed())) {
				if err := session.SendCommand(0, order); err != nil {
					t.Fatal(err)
				}
			}
		}
		attacker.Update(frame)
		idler.Update(frame)
		host.Update(frame)
		if attacker.Output().Rewound > 0 {
			t.Fatal("lockstep rewound")
		}
	}
	if last := Game.State(idler.Session().Sealed()); last.TicksLeft == 0 || last.Planets[1].Owner != 0 {
		t.Errorf("the idler has kept its home: %+v", last)
	}
	file, err := host.Replay(idler.View().Result().Replay)
	if err == nil {
		_, err = replay.Verify(Game.Rules, file, replay.Limits{})
	}
	if err != nil {
		t.Error(err)
	}
}

// attack sends all of seat 0 at the weakest planet that it does not own.
func attack(s *State) (orders [][]byte) {
	target := 1
	for i, planet := range s.Planets {
		if planet.Owner != 0 && planet.Ships < s.Planets[target].Ships {
			target = i
		}
	}
	for i, planet := range s.Planets {
		if planet.Owner == 0 && planet.Ships >= 10 {
			orders = append(orders, Order(i, target))
		}
	}
	return orders
}
