package trackbuild

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/sim/track"
)

var seeds = flag.Int("seeds", 12, "how many random circuits to import")

// degrees spells points, in metres from a place at 60° north, as GeoJSON positions.
func degrees(points []point, longitude float64, height func(i int) float64) string {
	positions := make([][]float64, len(points))
	for i, p := range points {
		// The lengths of a degree there, from published tables.
		positions[i] = []float64{math.Remainder(longitude+real(p)/55800, 360), 60 + imag(p)/111412}
		if height != nil {
			positions[i] = append(positions[i], height(i))
		}
	}
	text, _ := json.Marshal(positions)
	return string(text)
}

func lineString(points []point) string {
	return `{"type":"LineString","coordinates":` + degrees(points, 10, nil) + `}`
}

func curve(count int, at func(angle float64) point) []point {
	points := make([]point, count)
	for i := range points {
		points[i] = at(2 * math.Pi * float64(i) / float64(count))
	}
	return points
}

func ellipse() []point {
	return curve(40, func(a float64) point { return complex(200*math.Sin(a), -90*math.Cos(a)) })
}

func wantLength(t *testing.T, name string, built *Result, want, tolerance float64) {
	t.Helper()
	if got := built.Track.Length.Float(); math.Abs(got/want-1) > tolerance {
		t.Errorf("%s: the track is %.0f m long, want %.0f", name, got, want)
	}
}

func TestANullHeightIsNotSeaLevel(t *testing.T) {
	const unknown = 77777
	positions := degrees(ellipse(), 10, func(i int) float64 { return [...]float64{30, unknown}[i/10%2] })
	built, err := Build([]byte(`{"type":"LineString","coordinates":`+strings.ReplaceAll(positions, ",77777]", ", null]")+`}`), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(built.Track.Stations, func(s track.Station) bool { return s.Slope != 0 }) {
		t.Error("the track has a slope")
	}
}

func TestGeoJSONAsToolsSaveIt(t *testing.T) {
	open := ellipse()
	closed := append(slices.Clone(open), open[0])
	backHalf := slices.Clone(closed[25:])
	slices.Reverse(backHalf)
	stubbed := slices.Insert(slices.Clone(closed), 12, closed[11]+(closed[12]-closed[11])/8)
	ring := degrees(closed, 10, nil)
	feature := func(geometry string) string {
		return `{"type":"Feature","id":7,"properties":null,"geometry":` + geometry + `}`
	}
	collection := func(features ...string) string {
		return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`
	}
	marker := feature(`{"type":"Point","coordinates":[10,60]}`)
	for name, source := range map[string]string{
		"open":            lineString(open),
		"closed":          lineString(closed),
		"short pieces":    collection(feature(lineString(stubbed[:12])), feature(lineString(stubbed[11:13])), feature(lineString(stubbed[12:]))),
		"overrun":         lineString(slices.Concat(open, open[:3])),
		"twelve laps":     lineString(slices.Repeat(open, 12)),
		"laps that stray": lineString(slices.Concat(open, curve(55, func(a float64) point { return complex(203*math.Sin(a), -93*math.Cos(a)) })[:30])),
		"repeats":         lineString(slices.Concat(open[:5], open[4:5], open[4:], open[:1], open[:1])),
		"feature":         feature(lineString(closed)),
		"with a marker":   collection(marker, feature("null"), feature(lineString(closed))),
		"ways":            collection(feature(lineString(closed[:11])), feature(lineString(backHalf)), feature(lineString(closed[10:26]))),
		"multi-line":      `{"type":"MultiLineString","coordinates":[` + degrees(closed[:26], 10, nil) + "," + degrees(backHalf, 10, nil) + `]}`,
		"polygon":         `{"type":"Polygon","coordinates":[` + ring + `]}`,
		"multi-polygon":   `{"type":"MultiPolygon","coordinates":[[` + ring + `]]}`,
		"geometries":      `{"type":"GeometryCollection","geometries":[` + lineString(closed) + `]}`,
		"BOM and CRLF":    "\ufeff\r\n" + strings.ReplaceAll(lineString(closed), "],", "],\r\n"),
		"antimeridian":    `{"type":"LineString","coordinates":` + degrees(closed, 180, nil) + `}`,
	} {
		built := mustBuild(t, source)
		wantLength(t, name, built, loopLength(open), 0.003)
		if built.Track.Class != track.Kart || built.Track.Stations[0].Curvature <= 0 {
			t.Errorf("%s: want an anticlockwise kart track", name)
		}
	}
}

func TestGeoJSONFaultsSayWhy(t *testing.T) {
	small := curve(20, func(a float64) point { return cmplx.Rect(60, a) })
	rosette := curve(480, func(a float64) point { return complex(200*math.Sin(12*a), -90*math.Cos(12*a)) * cmplx.Rect(1, a) })
	two := `{"type":"Polygon","coordinates":[` + degrees(ellipse(), 10, nil) + "," + degrees(small, 10, nil) + `]}`
	for source, fault := range map[string]string{
		two: "the roads make 2 laps",
		`{"type":"LineString","coordinates":[[500000,4649776],[500100,4649776]]}`: "not degrees",
		`{"type":"LineString","coordinates":[[0,0],[80,0],[80,50],[0,50]]}`:       "not degrees",
		`{"type":"LineString","coordinates":[[34.8,136.5],[34.9,136.5]]}`:         "swapped",
		`{"type":"LineString","coordinates":[[5,50],[5.01,50],[5.02,50.001]]}`:    "not a lap",
		`{"type":"LineString","coordinates":[[5,50],[5.01,50],[5,50]]}`:           "not a lap",
		`{"type":"LineString","coordinates":[[5,50],[null,50]]}`:                  "point 2 of a line lacks",
		`{"type":"LineString","coordinates":[[5,50],[5]]}`:                        "lacks",
		`{"type":"LineString","coordinates":[["5","50"]]}`:                        "not lists of numbers",
		`{"type":"Point","coordinates":[5,50]}`:                                   "no line",
		`{"type":"Topology"}`:                                                     "not GeoJSON",
		`[1]`:                                                                     "not GeoJSON",
		"{\n\"type\":,}":                                                          "line 2",
		`<osm/>`:                                                                  "not GPX or KML",
		lineString(rosette):                                                       "single lap",
	} {
		if _, err := Build([]byte(source), Options{}); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%.80s: got %v, want %q", source, err, fault)
		}
	}
	built, err := Build([]byte(two), Options{Line: 2})
	if err != nil {
		t.Fatal(err)
	}
	wantLength(t, "the second line", built, loopLength(small), 0.01)
}

func TestGeoJSONKeepsHeightsAndDropsStrayOnes(t *testing.T) {
	heights := func(i int) float64 {
		if stray, ok := map[int]float64{3: 900, 8: 0, 9: 0, 10: 0, 30: 120}[i]; ok {
			return stray
		}
		return 410 - 10*math.Cos(2*math.Pi*float64(i)/40)
	}
	built := mustBuild(t, `{"type":"LineString","coordinates":`+degrees(ellipse(), 10, heights)+`}`).Track
	highest := slices.Max(collect(built.Stations, func(s *track.Station) fixed.Num { return s.Height }))
	if math.Abs(highest.Float()-20) > 1 {
		t.Errorf("the summit is at %v m, want 20", highest)
	}
}

func TestCrossingsGetBridges(t *testing.T) {
	for name, c := range map[string]struct {
		points  []point
		bridges int
	}{
		"eight":   {curve(60, func(a float64) point { return complex(500*math.Sin(a), 200*math.Sin(2*a)) }), 1},
		"shallow": {curve(60, func(a float64) point { return complex(900*math.Cos(a), 70*math.Sin(2*a)) }), 1},
		"trefoil": {curve(90, func(a float64) point { return cmplx.Rect(150, a) + cmplx.Rect(300, -2*a) }), 3},
	} {
		built := mustBuild(t, lineString(c.points)).Track
		bridges := 0
		for i, s := range built.Stations {
			if (s.Flags&^built.Stations[built.Next(int32(i))].Flags)&track.Bridge != 0 {
				bridges++
			}
		}
		if bridges != c.bridges {
			t.Errorf("%s: %d bridges, want %d", name, bridges, c.bridges)
		}
	}
}

func TestHairpinTooTightForTheRoadIsOpened(t *testing.T) {
	points := []point{0, 600, 600 + 300i, 310 + 300i, 304 + 80i, 296 + 80i, 290 + 300i, 300i}
	wantLength(t, "hairpin", mustBuild(t, lineString(points)), loopLength(points), 0.02)
}

func TestJitterIsAveragedAway(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	built := mustBuild(t, lineString(curve(1000, func(a float64) point {
		return cmplx.Rect(300, a) + complex(1.5*random.NormFloat64(), 1.5*random.NormFloat64())
	})))
	wantLength(t, "circle", built, 2*math.Pi*300, 0.01)
	if !strings.Contains(fmt.Sprint(built.Notes), "jitter") {
		t.Errorf("the notes are %q", built.Notes)
	}
}

// Sums of a few circular motions give sweeps, hairpins, near misses and crossings.
func TestRandomCircuitsImport(t *testing.T) {
	knots := 0
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 2))
		terms := map[int]point{1: 1}
		for range 5 {
			k := (2 + random.IntN(5)) * (1 - 2*random.IntN(2))
			terms[k] = cmplx.Rect(1.1*random.Float64()/math.Abs(float64(k)), 7*random.Float64())
		}
		size := 250 + 400*random.Float64()
		points := curve(30+random.IntN(150), func(a float64) (p point) {
			for k := -6; k <= 6; k++ {
				p += terms[k] * cmplx.Rect(size, float64(k)*a)
			}
			return p + complex(random.NormFloat64(), random.NormFloat64())
		})
		switch built, err := Build([]byte(lineString(points)), Options{}); {
		case err == nil:
			wantLength(t, fmt.Sprint("seed ", seed), built, loopLength(points), 0.02)
		case strings.Contains(err.Error(), "crossings are too close") && knots < *seeds/100:
			// A tight knot has no room for ramps, and is rightly refused.
			knots++
			t.Logf("seed %d: %v", seed, err)
		default:
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// BenchmarkLargeGeoJSON builds a winding lap of 20 km from 50,000 points.
func BenchmarkLargeGeoJSON(b *testing.B) {
	source := []byte(lineString(curve(50_000, func(a float64) point {
		return cmplx.Rect(1490*(1+0.25*math.Sin(9*a)+0.08*math.Sin(23*a+1)), a)
	})))
	for b.Loop() {
		built, err := Build(source, Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(built.Track.Length.Float(), "metres")
	}
	yardstick.Report(b)
}
