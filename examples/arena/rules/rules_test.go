package rules

import (
	"testing"

	"github.com/retick/retick/gate/gatetest"
	"github.com/retick/retick/transport/room/menu"
)

func TestVet(t *testing.T) { gatetest.Vet(t, ".") }
func TestSync(t *testing.T) {
	gatetest.Sync(t, Game, Seats, Setup{ExtraRounds: 1, Classes: [Seats]uint8{0, 1, 2}})
}

func TestBotsFightEveryRoundToAKill(t *testing.T) {
	for _, players := range [][]menu.Choices{{{0, 0}}, {{1, 1}, {2, 1}}, {{2, 0}, {2, 0}, {1, 0}}} {
		for bots := range uint8(2) {
			setup, seats, err := plan(menu.Choices{1, bots}, players)
			if err != nil {
				t.Fatal(err)
			}
			spec, _ := Game.Spec(1, seats, setup)
			match, err := Game.Start(spec)
			for frame := match.NewFrame(); err == nil && !match.Over() && Game.State(match).Clock < RoundTicks; {
				err = match.Step(&frame)
			}
			if s := Game.State(match); err != nil || !match.Over() || s.Wins[s.Winner] != 2 || s.Fighters[0].Team != players[0][teamPick] {
				t.Errorf("%v with bots %d: %v, %+v", players, bots, err, s)
			}
		}
	}
}

func TestAMatchNeedsTwoTeams(t *testing.T) {
	if _, _, err := plan(menu.Choices{0, 0}, []menu.Choices{{0, 0}, {0, 0}, {0, 0}, {0, 0}}); err == nil {
		t.Error("four in one team can start")
	}
}
