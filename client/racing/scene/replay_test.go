package scene_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

func recorded() []byte {
	data, err := os.ReadFile("../../../fixtures/r1-bots-harbour-tyres.rtk")
	if err != nil {
		log.Fatal(err)
	}
	return data
}

// explored returns a theatre that has rerun its whole file, paused at the start.
func explored(data []byte) *theatre.Theatre {
	opened, err := scene.OpenReplay("race.rtk", data)
	if err != nil {
		log.Fatal(err)
	}
	for opened.Paused = true; !opened.Checked(); {
		opened.Advance(0)
	}
	return opened
}

func ExampleOpenReplay() {
	opened := explored(recorded())
	opened.Seek(600)
	opened.Speed = 0.5
	opened.Play(true)
	opened.Advance(time.Second)
	fmt.Println(opened.Match.Tick(), opened.Fault())
	// Output: 570 <nil>
}

func TestEveryWayToATickGivesTheStateOfPlayingUpToIt(t *testing.T) {
	opened, err := scene.OpenReplay("race.rtk", recorded())
	if err != nil {
		t.Fatal(err)
	}
	straight, _ := replay.NewPlayer(sim.Game.Rules, opened.Player().Replay())
	sums := []uint64{straight.Match().Checksum()}
	for straight.Step() == nil {
		sums = append(sums, straight.Match().Checksum())
	}
	keys := []string{"Space", "KeyJ", "Comma", "Period", "ArrowLeft", "ArrowRight", "Minus", "Equal", "Home", "End"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		if tick := core.Tick(random.IntN(len(sums))); random.IntN(4) == 0 {
			opened.Seek(tick)
			if opened.Checked() && opened.Match.Tick() != tick {
				t.Fatalf("a seek to %d reached %d", tick, opened.Match.Tick())
			}
		}
		opened.Press(keys[random.IntN(len(keys))])
		opened.Advance(time.Duration(random.IntN(300)) * time.Millisecond)
		if tick := opened.Match.Tick(); opened.Match.Checksum() != sums[tick] || opened.Fraction < 0 || opened.Fraction > 1 {
			t.Fatalf("at tick %d the state differs, or the fraction is %v", tick, opened.Fraction)
		}
		if tick := max(opened.Match.Tick()-1, 0); opened.Previous.Tick() != tick || opened.Previous.Checksum() != sums[tick] {
			t.Fatalf("the state before tick %d is wrong", opened.Match.Tick())
		}
		opened.Shown()
	}
}

func TestSpeedsAndEnds(t *testing.T) {
	opened := explored(recorded())
	for _, speed := range theatre.Speeds {
		opened.Seek(0)
		opened.Play(false)
		opened.Speed = speed
		for range 8 {
			opened.Advance(time.Second / 8)
		}
		if got, want := opened.Match.Tick(), core.Tick(speed*sim.TickRate); got != want {
			t.Errorf("a second at %v× played %d ticks, want %d", speed, got, want)
		}
	}
	opened.Seek(opened.Length() - 5)
	opened.Advance(time.Second)
	if !opened.Paused || opened.Match.Tick() != opened.Length() {
		t.Errorf("at the end: tick %d, paused %v", opened.Match.Tick(), opened.Paused)
	}
	if opened.Press("Space"); opened.Paused || opened.Match.Tick() != 0 {
		t.Errorf("playing from the end: tick %d, paused %v", opened.Match.Tick(), opened.Paused)
	}
}

func TestOnlyPlayingForwardsIsHeard(t *testing.T) {
	opened := explored(recorded())
	opened.Seek(600)
	opened.Play(true)
	opened.Shown()
	for range 10 {
		opened.Advance(time.Second)
	}
	if len(opened.Events) > 0 {
		t.Errorf("seeking and going backwards played %v", opened.Events)
	}
	opened.Play(false)
	for range 6 {
		opened.Advance(time.Second)
	}
	if !slices.ContainsFunc(opened.Events, func(e core.Event) bool { return e.Kind == sim.EventGo }) {
		t.Errorf("the start was not heard among %v", opened.Events)
	}
}

func TestMarks(t *testing.T) {
	marks := explored(recorded()).Marks()
	for _, kind := range []string{"overtake", "hit", "stop"} {
		if !slices.ContainsFunc(marks, func(m theatre.Mark) bool { return m.Kind == kind }) {
			t.Errorf("no mark of kind %s among %d", kind, len(marks))
		}
	}
}

func TestRaceControlIsMarked(t *testing.T) {
	for name, kind := range map[string]string{"r2-safety-car": "caution", "r2-track-limits": "penalty", "r2-debris": "hit"} {
		file, err := os.ReadFile("../../../fixtures/" + name + ".rtk")
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(explored(file).Marks(), func(m theatre.Mark) bool { return m.Kind == kind }) {
			t.Errorf("%s has no mark of kind %s", name, kind)
		}
	}
}

func TestAFileCutShortPlaysButIsNotVerified(t *testing.T) {
	data := recorded()
	opened := explored(data[:len(data)-2])
	if opened.Seek(600); opened.Match.Tick() != 600 || !errors.Is(opened.Fault(), replay.ErrCutShort) {
		t.Errorf("at tick %d with the fault %v", opened.Match.Tick(), opened.Fault())
	}
}

func TestARaceThatRerunsDifferentlyIsCaughtAndStillPlays(t *testing.T) {
	start := explored(recorded()).Match.Clone()
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, start)
	frame := start.NewFrame()
	for tick := range 600 {
		if tick == 400 {
			sim.Game.State(start).Racers[0].Pos.X += 1 << 16
		}
		err = errors.Join(err, start.Step(&frame), writer.Record(&frame, start))
	}
	if err := errors.Join(err, writer.Finish()); err != nil {
		t.Fatal(err)
	}
	opened := explored(file.Bytes())
	if mismatch, _ := errors.AsType[*replay.MismatchError](opened.Fault()); mismatch == nil || mismatch.Tick != 420 {
		t.Fatalf("the fault is %v", opened.Fault())
	}
	if opened.Seek(590); opened.Match.Tick() != 590 || scene.CheckTakeOver(opened, 0) == nil {
		t.Errorf("at tick %d, taking over gives %v", opened.Match.Tick(), scene.CheckTakeOver(opened, 0))
	}
}

func TestTakingOverNeedsARacerStillRacing(t *testing.T) {
	opened := explored(recorded())
	if opened.Seek(600); scene.CheckTakeOver(opened, 0) != nil {
		t.Errorf("mid-race: %v", scene.CheckTakeOver(opened, 0))
	}
	if opened.Seek(opened.Length()); scene.CheckTakeOver(opened, 0) == nil {
		t.Error("a finished racer can be taken over")
	}
}
