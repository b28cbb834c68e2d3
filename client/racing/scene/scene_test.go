package scene_test

import (
	"fmt"
	"log"
	"os"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

func ExampleSolo() {
	race, err := scene.Solo{Picks: picks.Race{Track: "oval", Laps: 1}}.Start(scene.NewClient("", nil))
	if err != nil {
		log.Fatal(err)
	}
	var rig controls.Rig
	for range 6 * sim.TickRate {
		race.Advance(time.Second/sim.TickRate, &rig)
	}
	fmt.Println(race.OwnRacers(), sim.Game.State(race.Match).Phase == sim.Racing)
	// Output: [0] true
}

func TestARaceKeepsTimeAtAnyFrameRate(t *testing.T) {
	for _, rate := range []int{4, 30, 144} {
		race, err := scene.Solo{}.Start(scene.NewClient("", nil))
		if err != nil {
			t.Fatal(err)
		}
		var rig controls.Rig
		for i := range 12 * rate {
			rig.Keyboard.Set("KeyW", i > 5*rate)
			race.Advance(time.Second/time.Duration(rate), &rig)
		}
		own := sim.Game.State(race.Match).Racers[0]
		if tick := race.Match.Tick(); tick < 11*sim.TickRate || tick > 13*sim.TickRate || own.Bot || own.Distance.Float() < 50 {
			t.Errorf("after 12 s at %d frames a second: tick %d, %.0f m driven, bot %v", rate, tick, own.Distance.Float(), own.Bot)
		}
	}
}

func TestAGhostDrivesItsReplayBesideTheRace(t *testing.T) {
	file, err := os.ReadFile("../../../fixtures/r1-custom-track.rtk")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := scene.NewGhost(file, sim.MaxRacers); err == nil {
		t.Error("a racer who was not there has a ghost")
	}
	ghost, err := scene.NewGhost(file, 3)
	if err != nil {
		t.Fatal(err)
	}
	race, err := scene.Against(ghost, message.Entrant{}).Start(scene.NewClient("", nil))
	if err != nil {
		t.Fatal(err)
	}
	for range 10 * sim.TickRate {
		race.Advance(frame, &controls.Rig{})
	}
	parsed, _ := replay.Parse(file)
	player, _ := replay.NewPlayer(sim.Game.Rules, parsed)
	if err := player.Seek(race.Match.Tick()); err != nil {
		t.Fatal(err)
	}
	if got, want := race.Ghost.Racers[race.Rival.Racer], sim.Game.State(player.Match()).Racers[3]; got != want {
		t.Errorf("the ghost is at %v, and was recorded at %v", got.Pos, want.Pos)
	}
	if got, want := sim.CourseOf(race.Match).Track.Name, sim.CourseOf(player.Match()).Track.Name; got != want {
		t.Errorf("the race is on %s, and the ghost's was on %s", got, want)
	}
	if ghost.At(parsed.Ticks+1) != nil {
		t.Error("the ghost outlasts its replay")
	}
}

func TestABackdropRacesForEver(t *testing.T) {
	backdrop, err := scene.NewBackdrop(sim.DefaultSetup(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		before := backdrop.Match.Tick()
		if err := backdrop.Advance(time.Second); err != nil {
			t.Fatal(err)
		}
		if backdrop.Match.Tick() < before && backdrop.Jumped {
			return
		}
	}
	t.Error("the backdrop never started again")
}
