package scene_test

import (
	"testing"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
)

func TestAKeptRaceGoesOn(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	solo := scene.Solo{Picks: picks.Race{Track: "oval", Class: "circuit", Bots: "none", Format: picks.ShortWeekend}}
	race, err := solo.Start(scene.NewClient("", nil))
	check(err)
	var rig controls.Rig
	rig.Keyboard.Set("ArrowUp", true)
	run := func(seconds int) {
		for range seconds * sim.TickRate {
			race.Advance(time.Second/sim.TickRate, &rig)
		}
	}
	reload := func() {
		t.Helper()
		kept, err := solo.Keep()
		check(err)
		kept.Room = race.Client.Save()
		data, err := wire.Marshal(kept)
		check(err)
		var read scene.Kept
		check(wire.Unmarshal(data, &read))
		solo, race, err = read.Resume(scene.NewClient("", nil), nil)
		check(err)
	}
	goesOn := func() {
		t.Helper()
		run(7)
		before := race.Match.Tick()
		reload()
		race.Client.SetPaused(true)
		run(1)
		if race.Match == nil || race.Match.Tick() > before || race.Match.Tick()+sim.TickRate+2 < before {
			t.Fatalf("the race of tick %d came back as %v", before, race.Match)
		}
		race.Client.SetPaused(false)
		run(2)
		if own := sim.Game.State(race.Match).Racers[0]; race.Match.Tick() <= before || own.Bot || own.Input.Throttle == 0 {
			t.Fatalf("at tick %d the driver is a bot: %v, with %+v", race.Match.Tick(), own.Bot, own.Input)
		}
	}
	finish := func() []byte {
		t.Helper()
		race.Client.Stop()
		run(1)
		file, err := race.Client.Replay()
		check(err)
		_, err = replay.Verify(sim.Game.Rules, file, replay.Limits{})
		check(err)
		return file
	}

	goesOn()
	finish()
	reload()
	if _, err := race.Client.Replay(); err != nil {
		t.Fatal("qualifying's replay is gone:", err)
	}
	if next, due := race.NextStage(); !due || next.Session != sim.RaceSession {
		t.Fatalf("after qualifying comes %+v", next)
	}
	race.Client.Start()
	goesOn()
	file := finish()

	ghost, err := scene.NewGhost(file, 0)
	check(err)
	parsed, err := replay.Parse(file)
	check(err)
	from, err := replay.NewPlayer(sim.Game.Rules, parsed)
	check(err)
	check(from.Seek(77))
	solo = scene.Solo{From: from, Rival: ghost}
	race, err = solo.Start(scene.NewClient("", nil))
	check(err)
	goesOn()
	if solo.From.Match().Checksum() != from.Match().Checksum() || race.Rival == nil {
		t.Error("the moment of the take-over or the ghost is gone")
	}

	if _, _, err := (scene.Kept{Room: []byte("damaged")}).Resume(scene.NewClient("", nil), nil); err == nil {
		t.Error("a damaged room resumed")
	}
}
