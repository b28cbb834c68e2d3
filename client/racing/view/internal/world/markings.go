package world

import (
	"sort"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/sim/track"
)

// mark is paint on the ground: a convex outline whose X is progress and whose Y is offset.
type mark struct {
	paint   mesh.Paint
	outline []geom.Vec
	// bold marks are seen from afar.
	bold bool
}

// painter sorts marks by the spans that they touch.
type painter struct {
	*site
	bySpan [][]mark
}

func (p *painter) add(m mark) {
	lo, hi := m.outline[0].X, m.outline[0].X
	for _, point := range m.outline {
		lo, hi = min(lo, point.X), max(hi, point.X)
	}
	// A mark across the start line is filed on both sides of it.
	for _, shift := range [...]float32{-Float(p.Track.Length), 0, Float(p.Track.Length)} {
		i := sort.Search(len(p.spans), func(i int) bool { return p.spans[i].start+p.spans[i].length > lo+shift })
		for ; i < len(p.spans) && p.spans[i].start < hi+shift; i++ {
			local := mark{paint: m.paint, bold: m.bold}
			for _, point := range m.outline {
				local.outline = append(local.outline, geom.V((point.X+shift-p.spans[i].start)/p.spans[i].length, point.Y, 0))
			}
			p.bySpan[i] = append(p.bySpan[i], local)
		}
	}
}

func box(progress, offset, halfLength, halfWidth float32) []geom.Vec {
	return mesh.Rectangle(geom.V(progress, offset, 0), geom.V(halfLength, 0, 0), geom.V(0, halfWidth, 0))
}

func (p *painter) box(c geom.Colour, progress, offset, halfLength, halfWidth float32) {
	p.add(mark{paint: mesh.Paint{Colour: c}, outline: box(progress, offset, halfLength, halfWidth)})
}

// bracket marks where a racer stands.
func (p *painter) bracket(c geom.Colour, at track.Place, halfLength, halfWidth float32) {
	progress, offset := Float(at.Progress), Float(at.Offset)
	p.box(c, progress+halfLength, offset, 0.1, halfWidth)
	mesh.Sides(func(side float32) { p.box(c, progress+halfLength/2, offset+side*halfWidth, halfLength/2+0.1, 0.08) })
}

// lettering writes on the road, to be read by a driver.
func (p *painter) lettering(text string, progress, offset, height float32) {
	const stretch = 2.5
	b := mesh.New()
	b.Text(geom.Vec{}, geom.V(0, -1, 0), geom.V(height, 0, 0), text)
	for _, face := range b.Layers().Faces {
		for i, point := range face.Points {
			face.Points[i] = geom.V(progress+point.X*stretch, offset+point.Y, 0)
		}
		p.add(mark{paint: mesh.Paint{Colour: geom.White}, outline: face.Points})
	}
}

func (s *site) markings() [][]mark {
	p, t := &painter{s, make([][]mark, len(s.spans))}, s.Track
	right, left := edge(track.Right, 0)(&s.Sections[0]), edge(track.Left, 0)(&s.Sections[0])
	p.add(mark{mesh.Paint{Colour: geom.White}, box(0, (left+right)/2, 1.2, (left-right)/2), true})
	columns := int((left - right) / 0.8)
	check := (left - right) / float32(columns)
	for column := range columns {
		for row := column % 2; row < 3; row += 2 {
			p.box(geom.Ink, 0.8*float32(row-1), right+check*(float32(column)+0.5), 0.4, check/2)
		}
	}
	bay := [...]float32{track.Kart: 1.6, track.Circuit: 3}[t.Class]
	for _, place := range t.Grid {
		p.bracket(geom.White, place, bay, 1.2)
	}
	for i, place := range t.Pit.Boxes {
		paint := teamPaint(i)
		paint.Colour = paint.Colour.Fade(0.55)
		p.add(mark{paint: paint, outline: box(Float(place.Progress), Float(place.Offset), bay, 1.2)})
		p.bracket(geom.White, place, bay, 1.2)
	}
	if t.HasPit() {
		p.lettering("PIT", Float(t.Pit.Entry)-4, Float(t.Pit.Lane), 1.2)
		p.box(geom.White, Float(t.Pit.Entry), Float(t.Pit.Lane), 0.2, 1.8)
		p.box(geom.White, Float(t.Pit.Exit), Float(t.Pit.Lane), 0.2, 1.8)
	}
	for _, pad := range t.Pads {
		p.pad(pad)
	}
	for _, zone := range t.WheelZones {
		p.hatch(zone)
	}
	for i := range s.Sections {
		if here := s.Section(i); here.Flags&^s.Section(i-1).Flags&track.WingZone != 0 {
			p.box(geom.Green, float32(i)*spacing, 0, 0.3, edge(track.Left, 0)(here))
			p.lettering("WING", float32(i)*spacing+4, 0, 1.5)
		}
	}
	p.markVenue()
	return p.bySpan
}

// pad paints a boost pad, whose arrows light up in turn.
func (p *painter) pad(f track.Feature) {
	progress, offset, half, wide := Float(f.Progress), Float(f.Offset), Float(f.HalfLength), Float(f.HalfWidth)
	p.add(mark{mesh.Paint{Colour: geom.RGB(0xe8301c), Finish: mesh.Glow}, box(progress, offset, half, wide), true})
	pitch := half * 2 / 3.7
	for i := range 3 {
		tail := progress - half + pitch*(float32(i)+0.15)
		mesh.Sides(func(side float32) {
			wing := offset + side*wide*0.85
			p.add(mark{
				paint:   mesh.Paint{Colour: geom.White, Slot: chaseSlot + mesh.Slot(i), Finish: mesh.Glow},
				outline: []geom.Vec{{X: tail, Y: wing}, {X: tail + pitch*0.6, Y: wing}, {X: tail + pitch*1.4, Y: offset}, {X: tail + pitch*0.8, Y: offset}},
			})
		})
	}
}

// hatch paints the zone that the runaway wheel crosses.
func (p *painter) hatch(f track.Feature) {
	progress, offset, half, wide := Float(f.Progress), Float(f.Offset), Float(f.HalfLength), Float(f.HalfWidth)
	mesh.Sides(func(side float32) { p.box(geom.Gold, progress+side*half, offset, 0.15, wide) })
	for y := offset - wide; y+2.2 < offset+wide; y += 1.6 {
		p.add(mark{
			paint:   mesh.Paint{Colour: geom.Gold.Fade(0.85)},
			outline: []geom.Vec{{X: progress - half, Y: y}, {X: progress - half, Y: y + 0.6}, {X: progress + half, Y: y + 2.2}, {X: progress + half, Y: y + 1.6}},
		})
	}
}

// paintMarks adds the parts of a span's marks that lie on one of its strips.
func (s *site) paintMarks(st strip, marks []mark, fine bool) {
	lo, hi := st.inner, st.outer
	if lo[0]+lo[1] > hi[0]+hi[1] {
		lo, hi = hi, lo
	}
	limits := [...]mesh.Plane{
		{Normal: geom.V(1, 0, 0)}, {Normal: geom.V(-1, 0, 0), Offset: -1},
		{Normal: geom.V(lo[0]-lo[1], 1, 0), Offset: lo[0]}, {Normal: geom.V(hi[1]-hi[0], -1, 0), Offset: -hi[0]},
	}
	for _, m := range marks {
		part := m.outline
		for _, limit := range limits {
			if len(part) >= 3 {
				part = mesh.Clip(nil, part, limit)
			}
		}
		if len(part) < 3 || !fine && !m.bold {
			continue
		}
		for i, point := range part {
			part[i] = st.at(point.X, point.Y)
		}
		s.b.Paint(m.paint).Floor(part...)
	}
}
