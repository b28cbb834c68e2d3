package trackbuild

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// spell writes each point's longitude and latitude into a format.
func spell(format string, points []point) string {
	var text strings.Builder
	for _, p := range points {
		fmt.Fprintf(&text, format, 10+real(p)/55800, 60+imag(p)/111412)
	}
	return text.String()
}

func TestGPXAndKMLAsToolsSaveThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	shape := func(a float64) point { return complex(500*math.Sin(a), -250*math.Cos(a)) }
	driven := func() []point {
		return curve(90, func(a float64) point { return shape(a) + complex(random.NormFloat64(), random.NormFloat64()) })
	}
	track := func(segments ...[]point) string {
		text := "<trk><name>Park</name>"
		for _, points := range segments {
			text += "<trkseg>" + spell(`<trkpt lon="%f" lat="%f"><ele>12.5</ele><time>2026-05-01T10:00:00Z</time></trkpt>`, points) + "</trkseg>"
		}
		return text + "</trk>"
	}
	gpx := func(body string) string {
		return `<?xml version="1.0" encoding="ISO-8859-1"?><gpx xmlns="http://www.topografix.com/GPX/1/1"><wpt lat="1" lon="1"/>` + body + "</gpx>"
	}
	kml := func(geometry string) string {
		return `<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"><Document><Folder>` +
			"<Placemark><Point><coordinates>1,1</coordinates></Point></Placemark><Placemark><name>Park</name>" + geometry + "</Placemark></Folder></Document></kml>"
	}
	paddock := []point{-100, -60 - 130i, -40 - 190i, -30 - 230i}
	for name, source := range map[string]string{
		"five laps":            gpx(track(slices.Concat(driven(), driven(), driven(), driven(), driven()))),
		"a segment for a lap":  gpx(track(driven(), driven(), driven())),
		"a track for each lap": gpx(track(driven()) + track(driven()) + track(driven())),
		"from the paddock":     gpx(track(slices.Concat(paddock, driven(), driven(), driven(), []point{-250i, 40 - 190i, -90}))),
		"a route":              gpx("<rte><name>Park</name>" + spell(`<rtept lon="%f" lat="%f"/>`, driven()) + "</rte>"),
		"a path":               kml("<LineString><coordinates>\n" + spell("\t%f,%f,0\n", driven()) + "</coordinates></LineString>"),
		"a polygon":            kml("<Polygon><outerBoundaryIs><LinearRing><coordinates>" + spell("%f, %f ", driven()) + "</coordinates></LinearRing></outerBoundaryIs></Polygon>"),
		"a recording":          kml("<gx:Track>" + spell("<gx:coord>%f %f 4</gx:coord>", slices.Concat(driven(), driven())) + "</gx:Track>"),
	} {
		t.Run(name, func(t *testing.T) {
			built := build(t, []byte(source), Options{})
			if wantLength(t, name, built, loopLength(curve(90, shape)), 0.005); built.Track.Name != "Park" {
				t.Errorf("it is named %q", built.Track.Name)
			}
		})
	}
}

func TestXMLFaultsSayWhy(t *testing.T) {
	wantFault(t, []byte("<gpx>\n<trk>"), "GPX is broken", "line 2")
	wantFault(t, []byte(`<gpx><wpt lat="1" lon="1"/></gpx>`), "no line")
	wantFault(t, []byte(`<gpx><trk><trkseg><trkpt lat="1,5" lon="1"/></trkseg></trk></gpx>`), "point 1", `"1,5"`)
	wantFault(t, []byte("<kml>"+strings.Repeat("<Folder>", 20_000)), "KML is broken")
	wantFault(t, []byte("PK\x03\x04"), "KMZ")
}
