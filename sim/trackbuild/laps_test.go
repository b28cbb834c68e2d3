package trackbuild

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"
)

// ringPoints go once round 3,770 m, anticlockwise, and end where they began.
func ringPoints() []point {
	points := curve(120, func(a float64) point { return cmplx.Rect(600, a) })
	return append(points, points[0])
}

func way(properties string, points ...point) string {
	return `{"type":"Feature","properties":{` + properties + `},"geometry":` + lineString(points) + `}`
}

func ringWays(properties string) []string {
	ring := ringPoints()
	return []string{way(properties, ring[:31]...), way(properties, ring[60:91]...), way(properties, ring[30:61]...), way(properties, ring[90:]...)}
}

func mapOf(ways ...string) []byte {
	return []byte(`{"type":"FeatureCollection","features":[` + strings.Join(ways, ",") + `]}`)
}

func build(t *testing.T, source []byte, options Options) *Result {
	t.Helper()
	built, err := Build(source, options)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func wantFault(t *testing.T, source []byte, parts ...string) {
	t.Helper()
	_, err := Build(source, Options{})
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%.60q: got %v, want %q", source, err, part)
		}
	}
}

func anticlockwise(built *Result) bool {
	var area float64
	for i, s := range built.Track.Stations {
		area += cross(toPoint(s.Pos), toPoint(built.Track.Stations[built.Track.Next(int32(i))].Pos))
	}
	return area > 0
}

func TestForkedRoadsListTheirLapsAndALengthPicksOne(t *testing.T) {
	ring := ringPoints()
	// The chord leaves and joins in the middle of ways, and ends a little short of one.
	source := mapOf(append(ringWays(`"name":"Ring","oneway":"yes"`), way(`"name":"Short cut"`, ring[10], ring[50]+2))...)
	wantFault(t, source, "3 laps", "--length", `3769 m by "Ring"`, `m by "Short cut", "Ring"`)
	for _, want := range []float64{3770, 3552, 2296} {
		built := build(t, source, Options{Length: want + 40})
		if wantLength(t, "forked", built, want, 0.004); !anticlockwise(built) {
			t.Errorf("the lap of %.0f m goes against the traffic", want)
		}
	}
}

func TestOneWayTagsGiveTheDirection(t *testing.T) {
	ring := ringPoints()
	back := slices.Clone(ring[:61])
	slices.Reverse(back)
	spur := way("", ring[20], 2*ring[20])
	for tag, want := range map[string]bool{``: false, `"oneway":"yes"`: true, `"tags":{"oneway":true}`: true, `"oneway":"-1"`: false} {
		ways := []string{way("", back...), way(tag, ring[60:]...)}
		for _, source := range [][]byte{mapOf(ways...), mapOf(append(ways, spur)...)} {
			if got := anticlockwise(build(t, source, Options{})); got != want {
				t.Errorf("with %s, anticlockwise is %v", tag, got)
			}
		}
	}
}

func TestALapThroughThePitsHasToBeClearlyNearer(t *testing.T) {
	ring := ringPoints()
	source := mapOf(append(ringWays(`"name":"Pit Straight"`), way(`"name":"Pit Lane"`, ring[5], ring[25]))...)
	wantLength(t, "beside the pits", build(t, source, Options{Length: 3740}), 3770, 0.002)
}

func TestWaysThatAreListedTwiceMakeOneLap(t *testing.T) {
	ring := ringPoints()
	back := slices.Clone(ring)
	slices.Reverse(back)
	for name, ways := range map[string][]string{
		"the same":       slices.Repeat(ringWays(""), 2),
		"cut other ways": append(ringWays(""), way("", ring[:45]...), way("", ring[44:]...)),
		"backwards":      append(ringWays(""), way("", back...)),
	} {
		wantLength(t, name, build(t, mapOf(ways...), Options{}), 3770, 0.002)
	}
}

func TestAFigureOfEightMayCrossAtAJunction(t *testing.T) {
	eight := curve(80, func(a float64) point { return complex(500*math.Sin(a), 200*math.Sin(2*a)) })
	source := mapOf(way("", eight[:41]...), way("", append(slices.Clone(eight[40:]), eight[0])...))
	wantLength(t, "eight", build(t, source, Options{Length: 2700}), loopLength(eight), 0.005)
}

func TestMissingRoadIsNotInvented(t *testing.T) {
	ring := ringPoints()
	wantFault(t, []byte(lineString(ring[:91])), "a gap of 849 m")
	wantFault(t, mapOf(ringWays("")[:3]...), "a gap of 849 m")
	kartTrack := curve(30, func(a float64) point { return cmplx.Rect(60, a) })
	wantFault(t, mapOf(way("", ring[:91]...), way("", kartTrack...)), "--line", "ends 849 m apart")

	// A stadium whose drawing stops at each end of its main straight.
	var stadium []point
	for i := range 42 {
		stadium = append(stadium, complex(float64(300-i/21*600), 0)+cmplx.Rect(100, math.Pi*(float64(i-i/21)/20-0.5)))
	}
	if built := build(t, []byte(lineString(stadium)), Options{}); !strings.Contains(fmt.Sprint(built.Notes), "600 m apart") {
		t.Errorf("the notes are %q", built.Notes)
	}
}

func TestAGridOfStreetsIsRefusedByName(t *testing.T) {
	var streets []string
	for i := range 14 {
		var east, north []point
		for j := range 14 {
			east, north = append(east, complex(float64(j*100), float64(i*100))), append(north, complex(float64(i*100), float64(j*100)))
		}
		streets = append(streets, way("", east...), way("", north...))
	}
	wantFault(t, mapOf(streets...), "too many ways")
}

func TestTanglesAreRefusedBeforeTheyAreUntangled(t *testing.T) {
	spiral := curve(900, func(a float64) point { return cmplx.Rect(200+35*a, 15*a) })
	wantFault(t, []byte(lineString(append(spiral, spiral[0]))), "winds 15 times")

	var comb []point
	for i := range 20 {
		comb = append(comb, complex(0, float64(i*28)), complex(600, float64(i*28)), complex(600, float64(i*28+14)), complex(0, float64(i*28+14)))
	}
	wantFault(t, []byte(lineString(append(comb, comb[len(comb)-1]-100, -100, 0))), "of another part of it")
}

func TestALineThatCannotBeMovedApartIsRefused(t *testing.T) {
	wantFault(t, []byte("x;y\n5;6\n2020;150\n5;6\n2020;1502\n"), "too close beside itself")
}
