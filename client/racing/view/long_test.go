package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/trackbuild"
)

// loop builds a race on a gently winding loop of about so many metres.
func loop(tb testing.TB, metres float64) *rig {
	const metresPerDegree = 111_200
	var points []string
	count := int(metres / 40)
	for i := range count + 1 {
		angle := 2 * math.Pi * float64(i%count) / float64(count)
		radius := (metres/(2*math.Pi) + 10*math.Sin(angle*math.Round(metres/400))) / metresPerDegree
		points = append(points, fmt.Sprintf("[%.8f,%.8f]", radius*math.Cos(angle), radius*math.Sin(angle)))
	}
	built, err := trackbuild.Build([]byte(`{"type":"LineString","coordinates":[`+strings.Join(points, ",")+`]}`), trackbuild.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return newRig(tb, sim.Setup{CustomTrack: core.AssetIDOf(built.File), Class: sim.CircuitClass}, built.File)
}

func TestLongTrackCostsNoMoreToDraw(t *testing.T) {
	vertices := func(metres float64) int {
		r := loop(t, metres)
		r.step(25 * sim.TickRate)
		return r.build(1)
	}
	if short, long := vertices(4000), vertices(20_000); long > short*3/2 {
		t.Errorf("a frame has %d vertices on a track of 4 km, and %d on one of 20 km", short, long)
	}
}

func TestSceneryBuiltInSlicesOrTakenOverLooksTheSame(t *testing.T) {
	whole := newRig(t, sim.Setup{Track: "oval"})
	whole.build(1)
	sameFrame := func(v *View) bool {
		t.Cleanup(v.Close)
		(&rig{View: v}).build(1)
		return slices.Equal(v.screen.pictures[0].Vertices, whole.screen.pictures[0].Vertices)
	}
	open := func(config Config) *View {
		v, err := New(config)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}

	sliced, turns := open(Config{Match: whole.match}), 0
	for !sliced.Prepare(0) {
		turns++
	}
	if turns < 100 || !sameFrame(sliced) {
		t.Errorf("the scenery took %d turns, or its frame differs", turns)
	}

	other := newRig(t, sim.Setup{Track: "oval", Drivers: []sim.Driver{{Livery: 5}}})
	if heir := open(Config{Match: whole.match, Previous: other.View}); !heir.Prepare(0) || !sameFrame(heir) {
		t.Error("the scenery of the same track was built again, or its frame differs")
	}
	other.field.Course = &sim.Course{Setup: sim.Setup{Track: "harbour"}}
	if open(Config{Match: whole.match, Previous: other.View}).Prepare(0) {
		t.Error("the scenery of another track was taken over")
	}
}
