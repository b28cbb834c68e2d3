package panel

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

var warningSign = []overlay.Point{at(0, -1), at(1, 0.8), at(-1, 0.8)}

// chart is the map of a track, with north up.
type chart struct {
	middle, size geom.Vec
	// outline is closed: it ends on its first point.
	outline []geom.Vec
	// posts holds where in the outline each marshal sector begins, and then its end.
	posts   []int
	bridges [][]geom.Vec
}

func newChart(c *world.Course) chart {
	lo, hi := world.Point(c.Track.Min, 0), world.Point(c.Track.Max, 0)
	ch := chart{middle: lo.Lerp(hi, 0.5), size: hi.Sub(lo), posts: []int{0}}
	// A point is kept once the road has strayed visibly from a straight line since the last.
	tolerance := max(ch.size.X, ch.size.Y) / 300
	last := c.Section(0)
	ch.outline = append(ch.outline, last.Centre)
	for i := range c.Sections {
		s := c.Section(i + 1)
		next := len(ch.posts)
		post := i+1 == len(c.Sections) || next < len(c.Track.Checkpoints) && i == int(c.Track.Checkpoints[next]/track.Spacing)
		if geom.Abs(s.Centre.Sub(last.Centre).Dot(last.Across)) > 2*tolerance || s.Ahead.Dot(last.Ahead) < 0 || post {
			last = c.Section(i + i/(len(c.Sections)-1))
			ch.outline = append(ch.outline, last.Centre)
		}
		if post {
			ch.posts = append(ch.posts, len(ch.outline)-1)
		}
		if s.Flags&^c.Section(i).Flags&track.Bridge != 0 {
			var bridge []geom.Vec
			for j := i + 1; c.Section(j).Flags&track.Bridge != 0; j += 4 {
				bridge = append(bridge, c.Section(j).Centre)
			}
			ch.bridges = append(ch.bridges, bridge)
		}
	}
	return ch
}

// drawChart fits the map into a box, with a dot for each racer and a larger one for r, if there is one.
func (p *Panel) drawChart(r *field.Racer, x, y, width, height float32) {
	ch := &p.chart
	scale := min(width/ch.size.X, height/ch.size.Y)
	weight := geom.Clamp(max(ch.size.X, ch.size.Y)*scale/150, 0.75, 1.8)
	if r != nil {
		x, height = x+(width-ch.size.X*scale)/2, ch.size.Y*scale // into the corner
	}
	spot := func(world geom.Vec) overlay.Point {
		return at(x+width/2+(world.X-ch.middle.X)*scale, y+height/2-(world.Y-ch.middle.Y)*scale)
	}
	stroke := func(points []geom.Vec, width float32, colour geom.Colour) {
		for i := 1; i < len(points); i++ {
			p.Line(spot(points[i-1]), spot(points[i]), width*weight, colour)
		}
	}
	stroke(ch.outline, 9, geom.Ink)
	stroke(ch.outline, 4.5, geom.White)
	for _, bridge := range ch.bridges {
		if len(bridge) > 3 {
			stroke(bridge[1:len(bridge)-1], 10, geom.Ink)
		}
		stroke(bridge, 4.5, geom.White)
		// The road's white runs on past the round ends of the bridge's dark edge.
		if n := len(bridge); n > 1 {
			first, last := bridge[0].Sub(bridge[1]).Unit(), bridge[n-1].Sub(bridge[n-2]).Unit()
			p.Line(spot(bridge[0]), spot(bridge[0].Along(first, 3/scale)), 4.5*weight, geom.White)
			p.Line(spot(bridge[n-1]), spot(bridge[n-1].Along(last, 3/scale)), 4.5*weight, geom.White)
		}
	}
	for sector, end := range ch.posts[1:] {
		if flag := p.field.SectorFlag(sector); flag != sim.NoFlag {
			stroke(ch.outline[ch.posts[sector]:end+1], 6, field.FlagColour(flag))
		}
	}
	start := p.field.World.Section(0)
	p.Line(spot(start.At(5*weight/scale)), spot(start.At(-5*weight/scale)), 3*weight, geom.Red)

	dot := func(racer *field.Racer, radius float32, edge geom.Colour) {
		if racer.Car.Recovered {
			return
		}
		if racer.Car.Flag == sim.BlueFlag {
			p.Disc(spot(racer.At), (radius+6)*weight, field.FlagColour(sim.BlueFlag))
		}
		p.Disc(spot(racer.At), (radius+1.5)*weight, edge)
		p.Disc(spot(racer.At), radius*weight, racer.Colour)
	}
	if p.field.Haunted {
		p.Disc(spot(p.field.Ghost.At), 4*weight, geom.Cyan.Fade(0.7))
	}
	order := p.field.State.Order
	for i := range order {
		dot(&p.field.Racers[order[len(order)-1-i]], 3.6, geom.Ink)
	}
	control := &p.field.State.Control
	for i := range control.Debris {
		if piece := &control.Debris[i]; piece.Ticks > 0 {
			p.Shape(spot(world.Point(piece.Pos, 0)), 4*weight, 2*weight, geom.Ink, warningSign)
			p.Shape(spot(world.Point(piece.Pos, 0)), 4*weight, 0.5*weight, geom.Orange, warningSign)
		}
	}
	if car := spot(p.field.SafetyCar.Origin); control.SafetyCar.Phase.Visible() {
		p.Box(car.X-11*weight, car.Y-7*weight, 22*weight, 14*weight, 3*weight, geom.Ink)
		p.Text(car.X, car.Y, pen(9*weight, geom.Gold, overlay.Centre), "SC")
	}
	if r != nil && !r.Car.Recovered {
		p.Disc(spot(r.At), 8.5*weight, geom.Ink)
		dot(r, 5, geom.White)
	}
}
