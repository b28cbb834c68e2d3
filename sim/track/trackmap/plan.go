package trackmap

import (
	"fmt"
	"math"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// Plan returns a detailed map for a track's maker: surfaces, walls, pits,
// checkpoints, features, scenery, and the racing line coloured by solved speed.
func Plan(t *track.Track) []byte {
	const pixels = 1400
	d := &drawing{Track: t}
	margin := 30 + d.extent()/14
	width, height := t.Max.Sub(t.Min).Float()
	zoom := pixels / (d.extent() + 2*margin)
	d.open(margin, fmt.Sprintf(` width="%.0f" height="%.0f"`, (width+2*margin)*zoom, (height+2*margin)*zoom))
	left, top := t.Min.X.Float()-margin, -t.Max.Y.Float()-margin
	d.printf(`<rect x="%.0f" y="%.0f" width="%.0f" height="%.0f" fill="#eef1e6"/>`, left, top, width+2*margin, height+2*margin)
	d.scenery()
	d.level(false)
	d.level(true)
	d.marks()
	// The caption shrinks to fit a narrow map.
	fontSize := min(20/zoom, 1.5*(width+2*margin)/float64(len(t.Name)+32))
	d.printf(`<text x="%.0f" y="%.0f" font-family="sans-serif" font-size="%.1f" fill="#222">%s: %d m, solved lap %.1f s</text>`,
		left+12/zoom, top+28/zoom, fontSize, d.name(), t.Length.Round(), t.LapTime.Float())
	return d.close()
}

// offsets gives an offset for each station.
type offsets func(*track.Station) fixed.Num

// level draws either the bridges or all that lies beneath them.
func (d *drawing) level(bridges bool) {
	where := func(match func(*track.Station) bool) []run {
		return d.runs(func(s *track.Station) bool { return flagged(track.Bridge)(s) == bridges && match(s) })
	}
	all := where(func(*track.Station) bool { return true })
	for side := track.Left; side <= track.Right; side++ {
		road := func(s *track.Station) fixed.Num { return side.Offset(s.Edges[side].Road) }
		kerb := func(s *track.Station) fixed.Num { return side.Offset(s.Edges[side].Kerb) }
		wall := func(s *track.Station) fixed.Num { return side.Offset(s.Edges[side].Wall) }
		for surface, colour := range [...]string{track.Asphalt: "#8a8f98", track.Kerb: "#e5484d", track.Sand: "#ecd9a0", track.Grass: "#9ccc7c"} {
			d.strips(where(func(s *track.Station) bool { return s.Edges[side].Runoff == track.Surface(surface) }), road, wall, colour, 1)
		}
		d.strips(where(func(s *track.Station) bool { return s.Edges[side].Kerb > s.Edges[side].Road }), road, kerb, "#e5484d", 1)
		d.strokes(all, wall, "#222", 0.7)
	}
	leftEdge := func(s *track.Station) fixed.Num { return s.Edges[track.Left].Road }
	rightEdge := func(s *track.Station) fixed.Num { return -s.Edges[track.Right].Road }
	d.strips(all, leftEdge, rightEdge, "#50555e", 1)
	d.strips(where(flagged(track.WingZone)), leftEdge, rightEdge, "#3e8ed0", 0.5)
	d.strips(where(flagged(track.Tunnel|track.Hangar)), leftEdge, rightEdge, "#000", 0.6)
	d.strokes(where(flagged(track.PitWall)), func(*track.Station) fixed.Num { return d.Pit.Wall }, "#222", 0.6)

	colours := [...]string{"#ff5c5c", "#ff9f43", "#ffe14d", "#b6f05a", "#5df2b0"} // slow to fast
	top := d.Class.Limits().TopSpeed + 1
	for band, colour := range colours {
		runs := where(func(s *track.Station) bool { return int(s.Speed*fixed.Num(len(colours))/top) == band })
		d.strokes(runs, func(s *track.Station) fixed.Num { return s.Line }, colour, max(0.7, d.extent()/900))
	}
}

func (d *drawing) follow(r run, offset offsets) {
	for i := r.from; i <= r.to; i++ {
		d.vertex(i == r.from, d.station(i).Point(offset(d.station(i))))
	}
}

func (d *drawing) strokes(runs []run, offset offsets, colour string, width float64) {
	for _, r := range runs {
		d.printf(`<path fill="none" stroke="%s" stroke-width="%.1f" d="`, colour, width)
		d.follow(r, offset)
		d.printf(`"/>`)
	}
}

func (d *drawing) strips(runs []run, inner, outer offsets, colour string, opacity float64) {
	for _, r := range runs {
		d.printf(`<path fill="%s" fill-opacity="%g" d="`, colour, opacity)
		d.follow(r, inner)
		for i := r.to; i >= r.from; i-- {
			d.vertex(false, d.station(i).Point(outer(d.station(i))))
		}
		d.printf(`Z"/>`)
	}
}

// box draws a rectangle that shows its name under the pointer.
func (d *drawing) box(name string, at fixed.Vec, heading fixed.Angle, length, width fixed.Num, colour string) {
	d.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" transform="translate(%.1f %.1f) rotate(%.1f)" fill="%s"><title>%s</title></rect>`,
		-length.Float()/2, -width.Float()/2, length.Float(), width.Float(), at.X.Float(), -at.Y.Float(), -heading.Float()*180/math.Pi, colour, name)
}

func (d *drawing) scenery() {
	for _, water := range []bool{true, false} {
		for _, p := range d.Scenery {
			colour := "#b3a99c"
			switch p.Kind {
			case track.Water:
				colour = "#a9d6ee"
			case track.Tree, track.Pine, track.Palm:
				colour = "#5c9a5c"
			case track.Stand, track.Garage:
				colour = "#8b9bc4"
			case track.Peak, track.Airship:
				colour = "#dcdcd4"
			default:
			}
			if water == (p.Kind == track.Water) {
				d.box(p.Kind.String(), p.Pos, p.Heading, p.Length, p.Width, colour)
			}
		}
	}
}

func (d *drawing) marks() {
	for i, progress := range d.Checkpoints {
		edges, width := d.At(progress).Edges, 0.3
		if i == 0 {
			width = 1.5
		}
		d.across(progress, edges[track.Left].Wall, -edges[track.Right].Wall, "#fff", width)
	}
	for _, p := range d.Grid {
		d.box("grid place", p.Pos, p.Heading, 2*fixed.One, fixed.One, "#fff")
	}
	for _, p := range d.Pit.Boxes {
		d.box("pit box", p.Pos, p.Heading, 4*fixed.One, 2*fixed.One, "#ffe14d")
	}
	colours := [track.FeatureKinds]string{
		track.Coin: "#ffd21f", track.Box: "#d46bff", track.Pad: "#ff8a1f", track.Ramp: "#35c3ff",
		track.Stack: "#111", track.RaisedKerb: "#fff200", track.WheelZone: "#c9a227",
	}
	for kind := range track.FeatureKinds {
		for _, f := range *d.Features(kind) {
			d.box(kind.String(), f.Pos, f.Heading, 2*f.HalfLength, 2*f.HalfWidth, colours[kind])
		}
	}
}
