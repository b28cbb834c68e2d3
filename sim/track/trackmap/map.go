package trackmap

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// Outline returns a small map for a menu or a link preview: the road as one
// stroke in currentColor, broken where it passes under a bridge, and the start
// line. It has no background and no size of its own.
func Outline(t *track.Track) []byte {
	d := &drawing{Track: t}
	extent := d.extent()
	width := extent / 32
	d.open(width, "")
	stride := max(1, int(extent/300))
	for _, run := range d.runs(func(s *track.Station) bool { return !d.underBridge(s, 1.4*width) }) {
		d.printf(`<path fill="none" stroke="currentColor" stroke-width="%.1f" stroke-linejoin="round" d="`, width)
		for i := run.from; i < run.to+stride; i += stride {
			d.vertex(i == run.from, d.station(min(i, run.to)).Pos)
		}
		d.printf(`"/>`)
	}
	d.across(0, fixed.FromFloat(width), fixed.FromFloat(-width), startColour, width/2)
	return d.close()
}

// underBridge reports whether a bridge passes over a station, or within a distance of it.
func (d *drawing) underBridge(s *track.Station, distance float64) bool {
	if d.bridges == nil {
		d.bridges = append([]run{}, d.runs(flagged(track.Bridge))...)
	}
	// Bridges are sampled and counted, so that no file makes this slow.
	for _, bridge := range d.bridges[:min(len(d.bridges), maxBridges)] {
		for i := bridge.from; i < bridge.to; i += 1 + (bridge.to-bridge.from)/32 {
			over := d.station(i)
			if over.Height > s.Height+4*fixed.One && over.Dir.Dot(s.Dir) < fixed.One*9/10 && math.Hypot(over.Pos.Sub(s.Pos).Float()) < distance {
				return true
			}
		}
	}
	return false
}

const (
	maxBridges  = 64
	startColour = "#e5484d"
)

// drawing is an SVG document whose units are metres.
type drawing struct {
	*track.Track
	out     bytes.Buffer
	bridges []run
}

// run is the segments from one station up to another, which may lie past the end of the lap.
type run struct{ from, to int }

func (d *drawing) printf(format string, args ...any) { fmt.Fprintf(&d.out, format, args...) }

func (d *drawing) station(i int) *track.Station { return &d.Stations[i%len(d.Stations)] }

func (d *drawing) extent() float64 { return max(d.Max.X-d.Min.X, d.Max.Y-d.Min.Y).Float() }

func (d *drawing) open(margin float64, attributes string) {
	width, height := d.Max.Sub(d.Min).Float()
	d.printf(`<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="%.0f %.0f %.0f %.0f"%s><title>%s</title>`,
		d.Min.X.Float()-margin, -d.Max.Y.Float()-margin, width+2*margin, height+2*margin, attributes, d.name())
}

// name returns the track's name as XML text, which has no way to spell U+FFFE and U+FFFF.
func (d *drawing) name() string {
	return html.EscapeString(strings.NewReplacer("\ufffe", "", "\uffff", "").Replace(d.Name))
}

func (d *drawing) close() []byte {
	d.printf("</svg>\n")
	return d.out.Bytes()
}

func (d *drawing) vertex(first bool, at fixed.Vec) {
	command := 'L'
	if first {
		command = 'M'
	}
	d.printf("%c%.1f %.1f", command, at.X.Float(), -at.Y.Float())
}

func flagged(flags track.Flags) func(*track.Station) bool {
	return func(s *track.Station) bool { return s.Flags&flags != 0 }
}

// runs returns the stretches whose segments all match.
func (d *drawing) runs(match func(*track.Station) bool) (runs []run) {
	for i := range d.Stations {
		switch last := len(runs) - 1; {
		case !match(&d.Stations[i]):
		case last >= 0 && runs[last].to == i:
			runs[last].to++
		default:
			runs = append(runs, run{i, i + 1})
		}
	}
	return runs
}

// across draws a line over the track between two offsets.
func (d *drawing) across(progress, from, to fixed.Num, colour string, width float64) {
	d.printf(`<path stroke="%s" stroke-width="%.1f" d="`, colour, width)
	d.vertex(true, d.Place(progress, from).Pos)
	d.vertex(false, d.Place(progress, to).Pos)
	d.printf(`"/>`)
}
