package plot

import (
	"os"
	"testing"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

func TestAnOutLapIsNoPartOfTheFirstTimedLap(t *testing.T) {
	file, err := os.ReadFile("../../../fixtures/r1-weekend-q3.rtk")
	if err != nil {
		t.Fatal(err)
	}
	recorded, err := replay.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	player, err := replay.NewPlayer(sim.Game.Rules, recorded)
	if err != nil {
		t.Fatal(err)
	}
	r, err := record(player, []LapID{{0, 1}, {1, 1}, {2, 1}, {3, 1}})
	if err != nil || len(r.laps) == 0 {
		t.Fatalf("no laps: %v", err)
	}
	for id, driven := range r.laps {
		if driven.ticks > 0 && len(driven.samples) > int(driven.ticks)/sampleTicks+1 {
			t.Errorf("%+v took %d ticks, and has %d samples", id, driven.ticks, len(driven.samples))
		}
	}
}
