package trackbuild

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// paperclip returns a closed layout with extra lines under its first straight, from line 2.
func paperclip(details ...string) string {
	return strings.Join(append([]string{"straight 200"}, details...), "\n") + "\nleft 180 radius 30\nstraight 200\nleft 180 radius 30\n"
}

func TestLayoutFaultsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		layout string
		line   int
		fault  string
	}{
		{"straight 200\nleft 180 radius 30\nstraight 60\nleft 180 radius 30", 1, "would have to be 60 m"},
		{"straight 200\nleft 90 radius 30\nstraight 200\nleft 180 radius 30", 2, "would have to turn 180°"},
		{"straight 500", 1, "cannot close"},
		{"straight auto\nleft 180 radius 30\nstraight 200\nleft 180 radius 50", 4, "cannot close"},
		{"width 16\nstraight 200\nleft 180 radius 15\nstraight 200\nleft 180 radius 15", 3, "tighter than the road is wide"},
		{"straight 10\nleft 180 radius 15\nstraight 10\nleft 180 radius 15", 4, "must be from 200"},
		{"straight 300\nleft 200 radius 20\nstraight 89\nright 20 radius 20\nstraight 100\nright 20 radius 20\nstraight 89\nleft 200 radius 20", 7, "runs into the road of line 1"},
		{paperclip("stright 20"), 2, "not a statement"},
		{paperclip("left 90"), 2, "ANGLE radius"},
		{paperclip("width 12,5"), 2, "decimal point"},
		{paperclip("width nan"), 2, "must be from 8 to 30"},
		{paperclip("width 12 wide"), 2, "not expected"},
		{paperclip("theme moon"), 2, "one of meadow"},
		{paperclip("class kart", "class circuit"), 3, "on line 2"},
		{paperclip("name Caf\xe9"), 2, "UTF-8"},
		{paperclip("pad at 300"), 2, "from 0 to"},
		{paperclip("pad left 1 right 2"), 2, "contradicts"},
		{paperclip("pad left 7"), 2, "does not fit"},
		{paperclip("coins 2.5"), 2, "whole number"},
		{paperclip("coins 10", "coins 10"), 3, "limit of 15"},
		{paperclip("height 0 at 0", "height 20 at 30"), 3, "steepest"},
		{paperclip("tunnel from 50 to 20"), 2, "end after"},
		{paperclip("start", "tunnel", "pit left"), 4, "pit lane needs"},
		{paperclip("stack left 4", "stack middle", "stack right 4"), 1, "tyre stacks"},
		{paperclip("start at 50", "stack at 45 left 3", "stack at 45 right 3"), 1, "grid place touches"},
		{"boxes\n" + paperclip(), 1, "belongs under"},
	} {
		_, err := Build([]byte(c.layout), Options{})
		if fault, ok := errors.AsType[*LineError](err); !ok || fault.Line != c.line || !strings.Contains(fault.Fault, c.fault) {
			t.Errorf("%q: got %v, want line %d and %q", c.layout, err, c.line, c.fault)
		}
	}
}

func TestOneSlipInALongLayoutIsFound(t *testing.T) {
	lines := strings.Split(string(layoutOf(t, "esses")), "\n")
	found, slips := 0, 0
	for i, line := range lines {
		words := strings.Fields(line)
		if len(words) != 4 || words[2] != "radius" {
			continue
		}
		angle, _ := strconv.Atoi(words[1])
		slipped := slices.Clone(lines)
		slipped[i] = fmt.Sprintf("%s %d radius %s", words[0], angle+100, words[3])
		_, err := readLayout(strings.Join(slipped, "\n"))
		if fault, ok := errors.AsType[*LineError](err); ok && fault.Line == i+1 {
			found++
		}
		slips++
	}
	if slips == 0 || found < slips {
		t.Errorf("%d of %d wrong angles were blamed on their own line", found, slips)
	}
}

func TestAutoPiecesCloseTheLoop(t *testing.T) {
	built := mustBuild(t, "straight 300\nleft 90 radius 20\nstraight auto\nleft 126.87 radius 20\nstraight auto\nleft auto radius 20")
	// The straights are the tangent parts of a 3-4-5 triangle whose corners are rounded.
	base := 300.0 + 20 + 60
	if want := 3*base - 2*(20+40+60) + 2*math.Pi*20; math.Abs(built.SourceLength-want) > 0.5 {
		t.Errorf("the lap is %.1f m, want %.1f", built.SourceLength, want)
	}
}

func TestLayoutReadsTheSameHoweverItIsSaved(t *testing.T) {
	clean := paperclip("name Café", "pad at 25% left 2", "runoff 4 sand")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := mustBuild(t, clean).File
	for name, saved := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":       utf16,
		"spaces":       strings.NewReplacer(" ", "\t\u00a0", "\n", "  # note\n\n").Replace(clean),
		"case, units":  strings.NewReplacer("left 180", "LEFT 180°", "radius 30", "Radius 30 m", "25%", "25 %", "é", "e\u0301").Replace(clean),
	} {
		if !bytes.Equal(mustBuild(t, saved).File, want) {
			t.Errorf("%s: a different track", name)
		}
	}
}

func TestDetailsLandWhereTheyAreWritten(t *testing.T) {
	built := mustBuild(t, paperclip("start at 80", "pit right", "ramp at 90% right 3 width 4", "height 0 at 120", "height 4",
		"runoff left 3 sand", "kerbs left", "hangar from 160 to 170", "scenery casino right at 80")).Track
	near := func(what string, got fixed.Num, want float64) {
		t.Helper()
		if math.Abs(got.Float()-want) > 0.02*math.Abs(want)+0.1 {
			t.Errorf("%s is %v, want %g", what, got, want)
		}
	}
	near("the ramp's progress", built.Ramps[0].Progress, 100)
	near("the ramp's offset", built.Ramps[0].Offset, -3)
	near("the ramp's half width", built.Ramps[0].HalfWidth, 2)
	near("the height halfway up", built.At(80*fixed.One).Height, 2)
	left := built.Stations[0].Edges[track.Left]
	near("the left wall", left.Wall, 10)
	if left.Runoff != track.Sand || left.Kerb == left.Road || built.At(84*fixed.One).Flags&track.Hangar == 0 {
		t.Errorf("the left edge is %+v, or the hangar is missing", left)
	}
	if built.Pit.Side != track.Right || len(built.Pit.Boxes) != len(built.Grid) {
		t.Errorf("the pit is %+v", built.Pit)
	}
}

func TestSceneryMovesOffAnotherPartOfTheRoad(t *testing.T) {
	// The gap puts it on the far straight, and Build fails if Check finds it there.
	built := mustBuild(t, paperclip("scenery casino left gap 36")).Track
	if casino := built.Scenery[0]; casino.Kind != track.Casino || casino.Pos.Y < built.Max.Y {
		t.Errorf("got %+v, want a casino north of %v", casino, built.Max.Y)
	}
}

func TestWallsGiveWayBetweenCloseRoads(t *testing.T) {
	built := mustBuild(t, "runoff 20\nstraight 200\nstart\nleft 180 radius 15\nstraight 200\nleft 180 radius 15").Track
	edges := built.Stations[0].Edges
	if inner, outer := edges[track.Left].Wall.Float(), edges[track.Right].Wall.Float(); inner < 10 || inner > 14.5 || outer < 26.9 {
		t.Errorf("the walls are %g m inside and %g m outside, want under half of 30 m and all of 27 m", inner, outer)
	}
}

func FuzzBuild(f *testing.F) {
	f.Add(layoutOf(f, "oval"))
	f.Add(layoutOf(f, "fairground"))
	f.Add([]byte(paperclip("pit left", "wheel", "scenery water left")))
	f.Add([]byte(`{"type":"Polygon","coordinates":[[[5,50,1],[5.002,50,3],[5.002,50.001],[5,50.001],[5,50]]]}`))
	f.Add([]byte(`{"type":"MultiLineString","coordinates":[[[0,0],[0.003,0.002],[0.003,0]],[[0.003,0],[0,0.002]]]}`))
	f.Add([]byte("x;y;w_tr_left_m;w_tr_right_m\n0;0;5;5\n200,5;0;6;6\n200;150;5;7\n0;150;5;5\n"))
	f.Add([]byte(`<gpx><trk><trkseg><trkpt lat="0" lon="0"/><trkpt lat="0" lon="0.003"><ele>2</ele></trkpt><trkpt lat="0.002" lon="0"/></trkseg></trk></gpx>`))
	f.Add([]byte(`<kml><Placemark><LineString><coordinates>0,0 0.003,0,1 0,0.002 0,0</coordinates></LineString></Placemark></kml>`))
	f.Add([]byte(`{"type":"MultiLineString","coordinates":[[[0,0],[0.003,0],[0.003,0.002],[0,0.002],[0,0]],[[0,0],[0.003,0.002]]]}`))
	f.Fuzz(func(t *testing.T, source []byte) {
		if built, err := Build(source, Options{Length: float64(len(source) % 2 * 1000)}); err == nil {
			if _, err := track.Decode(built.File); err != nil {
				t.Fatal(err)
			}
		}
	})
}
