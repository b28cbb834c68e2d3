// Package world builds everything about a track that is not a racer or an item, and draws the part in sight.
package world

import (
	"math"
	"runtime"
	"time"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/sim/track"
)

const (
	// outsideLag pushes back whatever is outside the walls, so that it is painted before the wall in front of it.
	outsideLag = 3
)

// The colours that change while a race runs.
const (
	shadowSlot mesh.Slot = 1 + iota
	rippleSlot
	_
	chaseSlot
	_
	_
	lightSlot
	teamSlot = lightSlot + 5
	// teamCount is how many garages can have a colour of their own.
	teamCount = int(mesh.Slots - teamSlot)
)

// piece is a part of the world that sorts as one.
type piece struct {
	render.Model
	meshes  scenery.Model
	centre  geom.Vec
	radius  float32
	heading geom.Vec
	// Beyond fine the far mesh is drawn, beyond twice that the distant one, and beyond reach nothing.
	fine, reach float32

	// A piece sorts by the farthest of its anchors, less its lead.
	anchors []geom.Vec
	lead    float32
	// roof marks what an overhead camera looks through.
	roof bool
	// deck marks a part of a bridge, which fades while it hides the subject of an overhead camera.
	deck bool
	// bay, unless nil, is where the part of a roof is that this belongs to. From afar only its whole pieces are drawn.
	bay   *geom.Vec
	whole bool
	// layer, unless zero, is its turn in its cell's ground, where that is drawn as one.
	layer layer
	// animate, if set, poses the model for a time in seconds.
	animate func(m *render.Model, seconds float32)
}

// World is a track and its scenery.
type World struct {
	*Course
	Theme *theme.Theme

	palette mesh.Palette
	sky     sky
	// landmarks are too big or too mobile for a cell.
	landmarks     []*piece
	corner        geom.Vec
	columns, rows int
	cells         []*cell
	// spheres surround the cells. They lie together, since a frame reads a thousand to find the few that it sees.
	spheres []sphere
	seconds float32
	// unfinished is nil once everything is built.
	unfinished *site
}

// New begins a track's world, and leaves its scenery to [World.Build].
func New(t *track.Track) *World {
	w := &World{Course: newCourse(t), Theme: theme.Of(t)}
	margin := geom.V(landReach+2*cellSize, landReach+2*cellSize, 0)
	w.corner = Point(t.Min, 0).Sub(margin)
	extent := Point(t.Max, 0).Add(margin).Sub(w.corner)
	w.columns, w.rows = int(extent.X/cellSize)+1, int(extent.Y/cellSize)+1
	w.cells, w.spheres = make([]*cell, w.columns*w.rows), make([]sphere, w.columns*w.rows)

	s := newSite(w)
	s.phases = []func(){
		s.shapeLand, s.placeProps, s.placeThemeProps, s.buildGantries, s.buildWalls, s.buildCovers, s.placeStacks, s.markBraking,
		s.buildArches, s.lineVenue, s.lineRoad, s.scatter,
		// The ground comes last, because it takes the shadows of everything else.
		s.buildRoad, s.buildLand, s.finish,
	}
	w.unfinished = s
	return w
}

func (s *site) finish() {
	s.sky = newSky(s.Theme, s.seaward())
	s.each(len(s.cells), func(i int) {
		if c := s.cells[i]; c != nil {
			s.spheres[i] = c.surround()
			c.seal()
		}
	})
}

// Build works on the scenery for about so long, and reports whether it is finished.
func (w *World) Build(allowed time.Duration) bool {
	if w.unfinished != nil && w.unfinished.work(allowed) {
		w.unfinished = nil
		// The builder's garbage would otherwise be collected in the race, and a browser has no other thread to do it on.
		runtime.GC()
	}
	return w.unfinished == nil
}

// PaintGarages gives each pit garage its colour.
func (w *World) PaintGarages(colours []geom.Colour) {
	teams := w.palette[teamSlot:]
	for i := copy(teams, colours); i < len(teams); i++ {
		teams[i] = geom.Steel
	}
}

// add files a piece whose meshes and frame are set.
func (w *World) add(p *piece) *piece {
	p.Palette, p.heading = &w.palette, p.Frame.Forward
	if p.radius == 0 {
		p.centre, p.radius = p.Frame.Point(p.meshes.Near.Centre), p.meshes.Near.Radius*p.Frame.Up.Len()
	}
	if p.Looming > 0 {
		w.landmarks = append(w.landmarks, p)
		return p
	}
	column, row := w.cellAt(p.centre)
	c := &w.cells[row*w.columns+column]
	if *c == nil {
		*c = &cell{}
	}
	(*c).pieces = append((*c).pieces, p)
	return p
}

func (w *World) cellAt(p geom.Vec) (column, row int) {
	p = p.Sub(w.corner).Scale(1.0 / cellSize)
	return min(max(int(p.X), 0), w.columns-1), min(max(int(p.Y), 0), w.rows-1)
}

// Pose sets the time, in seconds, the share of cloud and how many start lights are on. Green shows just after the start.
func (w *World) Pose(seconds, cloud float32, lights int, green bool) {
	w.seconds = seconds
	w.palette[shadowSlot] = geom.RGB(0x101c48).Fade(0.3 - 0.22*cloud)
	for i := range mesh.Slot(2) {
		w.palette[rippleSlot+i] = geom.White.Shade(1 + 0.035*geom.Sin(seconds*1.3+2*float32(i)))
	}
	for i := range mesh.Slot(3) {
		w.palette[chaseSlot+i] = geom.RGB(0xfff8b0).Mix(geom.Orange, geom.Fract(seconds*2-float32(i)/3))
	}
	for i := range mesh.Slot(5) {
		switch {
		case green:
			w.palette[lightSlot+i] = geom.Green
		case int(i) < lights:
			w.palette[lightSlot+i] = geom.RGB(0xff2828)
		default:
			w.palette[lightSlot+i] = geom.RGB(0x3a3444)
		}
	}
}

// Draw finishes the scenery if need be, paints the sky and queues the rest. Without roofs, tunnels and hangars are open to the sky,
// and towers are cut down.
func (w *World) Draw(s *render.Scene, roofs bool) {
	w.Build(math.MaxInt64)
	w.sky.paint(s, w.seconds)
	for _, p := range w.landmarks {
		w.queue(s, p, roofs)
	}
	reach := s.Light.Reach
	span := geom.V(reach+cellSize, reach+cellSize, 0)
	firstColumn, firstRow := w.cellAt(s.Origin.Sub(span))
	lastColumn, lastRow := w.cellAt(s.Origin.Add(span))
	for row := firstRow; row <= lastRow; row++ {
		for i := row*w.columns + firstColumn; i <= row*w.columns+lastColumn; i++ {
			round := &w.spheres[i]
			distance := s.Origin.To(round.centre)
			if nearest := distance - round.radius; nearest <= reach && w.cells[i] != nil && s.Sees(round.centre, round.radius) {
				w.queueCell(s, w.cells[i], distance, nearest, roofs)
			}
		}
	}
}

// face turns a cut-out to the eye, and the solid meshes that it stands for back to their own heading.
func (p *piece) face(eye geom.Vec) {
	forward := p.heading
	if p.Mesh == p.meshes.Distant {
		forward = eye.Sub(p.Frame.Origin).Level().Unit().Scale(p.Frame.Up.Z)
	}
	p.Frame.Forward, p.Frame.Left = forward, geom.V(-forward.Y, forward.X, 0)
}

// veil is how see-through a piece must be for an eye to see a subject that is under it.
func (p *piece) veil(eye, subject geom.Vec) float32 {
	offset := p.centre.Sub(subject)
	aside := offset.Cross(eye.Sub(subject).Unit()).Len()
	return 0.7 * geom.Ramp(offset.Z, 2.5, 3.5) * geom.Ease(aside, 18, 10)
}

// always is the reach of what is drawn as far as the haze allows, whatever the detail.
const always = 1e6

func (w *World) queue(s *render.Scene, p *piece, roofs bool) {
	if p.bay != nil && p.whole != (s.Origin.To(*p.bay) > joinedBeyond*s.Detail+cellSize) {
		return
	}
	distance := s.Origin.To(p.centre)
	reach := p.reach * s.Detail
	if distance > reach || (distance-p.radius)*(1-p.Looming) > s.Light.Reach || !s.Sees(p.centre, p.radius) {
		return
	}
	switch fine := p.fine * s.Detail; {
	case !roofs && p.meshes.Stump != nil:
		p.Mesh = p.meshes.Stump
	case distance <= fine:
		p.Mesh = p.meshes.Near
	case distance <= 2*fine || p.meshes.Distant == nil:
		p.Mesh = p.meshes.Far
	default:
		p.Mesh = p.meshes.Distant
	}
	if p.meshes.Cutout {
		p.face(s.Origin)
	}
	// Small things fade in, and do not pop.
	p.Clear = geom.Ramp(distance, 0.88*reach, reach)
	if p.deck && s.Subject != nil {
		p.Clear = p.veil(s.Origin, *s.Subject)
	}
	if p.animate != nil {
		p.animate(&p.Model, w.seconds)
	}
	var farthest float32
	for _, anchor := range p.anchors {
		if d := s.Depth(anchor); d > farthest {
			farthest = d
		}
	}
	s.Add(&p.Model, farthest-p.lead)
}
