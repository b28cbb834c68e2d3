package scene_test

import (
	"testing"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
)

func TestAKnockedOutDriverWatchesOrSkips(t *testing.T) {
	race, err := scene.Solo{Seed: new(uint64(3)), Picks: picks.Race{Track: "oval", Class: "circuit", Format: picks.FullWeekend, Minutes: 1}}.Start(scene.NewClient("", nil))
	if err != nil {
		t.Fatal(err)
	}
	until := func(what string, holds func() bool) {
		t.Helper()
		for frames := 0; !holds(); frames++ {
			if frames > 10*60*sim.TickRate {
				t.Fatal("never saw", what, race.Client.Err())
			}
			race.Advance(time.Second/sim.TickRate, &controls.Rig{})
		}
	}
	started := func(session sim.Session) {
		t.Helper()
		until(session.Title(), func() bool {
			return race.Running() && race.Match != nil && sim.CourseOf(race.Match).Setup.Session == session && race.Match.Tick() > 0
		})
	}
	ended := func() bool { return race.Client.View().Result() != nil }

	for _, session := range []sim.Session{sim.Practice, sim.Qualifying1} {
		started(session)
		if !race.MayFinish() || race.MayRunOut() || race.FastForwarding() {
			t.Fatalf("%s does not wait for its driver", session)
		}
		race.Finish()
		until("results", ended)
		if next, due := race.NextStage(); !due || next.Session != session+1 {
			t.Fatalf("after %s comes %+v", session, next)
		}
		file, _ := race.Client.Replay()
		if summary, err := replay.Verify(sim.Game.Rules, file, replay.Limits{}); err != nil || !summary.Match.Over() {
			t.Fatalf("%s was not run to its end: %v", session, err)
		}
		race.Client.Start()
	}

	started(sim.Qualifying2)
	if !race.KnockedOut() || len(race.OwnRacers()) > 0 || !race.MayRunOut() {
		t.Fatal("a driver with no time is still in qualifying")
	}
	race.RunOut()
	until("results", ended)
	standings, _ := picks.Decode[picks.Standings](race.Client.View().Result().Data)
	if last := standings[len(standings)-1]; last.Racer != 0 || !last.SatOut || standings[0].BestLapTicks == 0 || len(race.OwnRacers()) != 1 {
		t.Fatalf("got %+v", standings)
	}

	race.Client.SkipAhead()
	started(sim.RaceSession)
	for _, standing := range standings {
		if slot := sim.Game.State(race.Match).Racers[standing.Racer].GridSlot; int(slot)+1 != standing.Place {
			t.Errorf("%s qualified in place %d, and has slot %d", standing.Name, standing.Place, slot)
		}
	}
}
