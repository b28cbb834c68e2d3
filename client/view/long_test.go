package view

import (
	"fmt"
	"math"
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
