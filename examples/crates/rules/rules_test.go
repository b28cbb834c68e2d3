package rules

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/gatetest"
	"github.com/retick/retick/gate/rewind"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/gate/vet"
	"github.com/retick/retick/replay"
)

// No test here is parallel, because Box2D's counters race when two matches step at once.

var long = flag.Bool("long", false, "run the sync test for a whole match, and chaos with all the cargo")

func newSpec(t testing.TB, setup Setup) core.Spec {
	spec, err := Game.Spec(1, Seats, setup)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestVet(t *testing.T) { gatetest.Vet(t, ".") }

func TestVetSaysThatBox2DsCountersRace(t *testing.T) {
	report, err := vet.Check(t.Context(), "", "./testdata/unwaived")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(report.Findings, func(f vet.Finding) bool {
		return strings.Contains(f.String(), "b2_gjkCalls") && strings.Contains(f.String(), "race")
	}) {
		t.Errorf("got %v", report.Findings)
	}
}

// tally is what has happened in a match.
type tally struct{ scored, exploded, grabbed, cranesGone, cranes int }

func (seen *tally) watch(match *core.Match) {
	for _, event := range match.Events() {
		if event.Kind == Scored {
			seen.scored++
		} else {
			seen.exploded++
		}
	}
	s := Game.State(match)
	for _, crane := range s.Cranes {
		seen.grabbed = max(seen.grabbed, len(crane.Load))
	}
	seen.cranesGone, seen.cranes = seen.cranesGone+max(seen.cranes-len(s.Cranes), 0), len(s.Cranes)
}

// dredge flies seat 0 through the heap with its magnet on, and has seat 3 leave and come back.
func dredge(match *core.Match, frame *core.PackedFrame) {
	moves := []Input{{X: 1}, {X: 1, Y: -1, Grab: true}, {Y: -1, Grab: true}, {Y: 1, Grab: true}, {X: -1, Y: 1, Grab: true}, {X: -1, Grab: true}}
	match.SetInput(frame, 0, Game.Pack(moves[int(match.Tick())/TickRate%len(moves)]))
	if match.SetInput(frame, 3, core.PackedInput{}); match.Tick()/60%2 == 1 {
		frame.Marks.Set(3, core.Empty)
	}
}

func TestSync(t *testing.T) {
	var seen tally
	options := rewind.Options{Ticks: 8 * TickRate, Edit: func(match *core.Match, frame *core.PackedFrame) {
		seen.watch(match)
		dredge(match, frame)
	}}
	if *long {
		options.Ticks = defaultSeconds * TickRate
	}
	err := rewind.Generated(Game.Rules, newSpec(t, Setup{}), options)
	if err != nil || min(seen.scored, seen.exploded, seen.grabbed, seen.cranesGone) == 0 {
		t.Errorf("after %+v: %v", seen, err)
	}
}

func TestChaos(t *testing.T) {
	setup, options := Setup{Cargo: 12}, soak.Options{Ticks: 5 * TickRate}
	if *long {
		setup, options = Setup{}, soak.Options{}
	}
	soak.TestWith(t, Game.Rules, newSpec(t, setup), options)
}

func TestGate(t *testing.T) {
	gatetest.GateWith(t, gate.Options{Runner: ".", Paths: []string{fixture}})
}

const fixture = "testdata/heap.rtk"

func TestTheFixtureHasAllThatComesAndGoesAndCanBeSought(t *testing.T) {
	file, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := replay.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	player, err := replay.NewPlayer(Game.Rules, parsed)
	var seen tally
	for err == nil && !player.Done() {
		err = player.Step()
		seen.watch(player.Match())
	}
	if err != nil || min(seen.scored, seen.exploded, seen.grabbed) == 0 {
		t.Fatalf("after %+v: %v", seen, err)
	}
	// Going back restores a keyframe, and going on from it checks each recorded checksum again.
	last := player.Match().Checksum()
	if err := errors.Join(player.Seek(parsed.Ticks-70), player.Seek(parsed.Ticks)); err != nil || player.Match().Checksum() != last {
		t.Errorf("after seeking: %v", err)
	}
}
