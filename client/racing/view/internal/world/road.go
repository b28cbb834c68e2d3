package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/sim/track"
)

// strip is a band of a span. Each edge is given by its offsets at the span's two ends.
type strip struct {
	*span
	inner, outer [2]float32
}

func (sp *span) strip(inner, outer func(*Section) float32) strip {
	return strip{sp, [2]float32{inner(sp.from), inner(sp.to)}, [2]float32{outer(sp.from), outer(sp.to)}}
}

// part gives the corners of the strip between two shares of its length.
func (st strip) part(from, to float32) []geom.Vec {
	at := func(edge [2]float32, share float32) geom.Vec {
		return st.from.At(edge[0]).Lerp(st.to.At(edge[1]), share)
	}
	return []geom.Vec{at(st.inner, from), at(st.outer, from), at(st.outer, to), at(st.inner, to)}
}

func (st strip) corners() []geom.Vec { return st.part(0, 1) }

// edge gives the offset of a line some way outside the asphalt, on one side.
func edge(side track.Side, beyond float32) func(*Section) float32 {
	return func(s *Section) float32 { return sign(side) * (Float(s.Edges[side].Road) + beyond) }
}

func (s *site) tarmac(c geom.Colour) *mesh.Builder {
	return s.b.Paint(mesh.Paint{Colour: c, Finish: mesh.Tarmac})
}

// buildRoad lays each span as three pieces: the asphalt, and the ground from it to each wall.
func (s *site) buildRoad() {
	marks := s.markings()
	s.each(len(s.spans), func(i int) {
		sp := &s.spans[i]
		lay := func(st strip, paint func(fine bool)) {
			paint(false)
			if s.b.Empty() {
				return
			}
			s.paintMarks(st, marks[i], false)
			far := s.b.Layers()
			paint(true)
			s.paintMarks(st, marks[i], true)
			if !sp.from.Covered() {
				s.shade(st.corners()...)
			}
			s.raiseFeatures(st)
			p := s.lay(s.b.Layers(), far, 0, st.corners()...)
			p.Gloom, p.layer, p.deck = sp.from.Gloom, sp.layer(roadLayer), sp.from.Flags&track.Bridge != 0
		}
		road := sp.strip(edge(track.Right, 0), edge(track.Left, 0))
		lay(road, func(fine bool) { s.paintAsphalt(road, fine) })
		for _, side := range sides {
			verge := sp.strip(edge(side, 0), func(sec *Section) float32 { return sec.WallAt(side, 0.05) })
			lay(verge, func(fine bool) { s.paintVerge(verge, side, fine) })
		}
	})
}

func (s *site) paintAsphalt(road strip, fine bool) {
	asphalt := s.Theme.Asphalt.Shade(1 + 0.035*float32(road.index/4%2))
	s.tarmac(asphalt).Floor(road.corners()...)
	if !fine {
		return
	}
	// Rubber lies along the racing line.
	line := func(shift float32) func(*Section) float32 {
		return func(sec *Section) float32 {
			return geom.Clamp(Float(sec.Line)+shift, edge(track.Right, 0)(sec), edge(track.Left, 0)(sec))
		}
	}
	s.b.Paint(mesh.Paint{Colour: asphalt.Shade(0.93), Finish: mesh.RacingLine}).Floor(road.strip(line(-1.2), line(1.2)).corners()...)
	for _, side := range sides {
		s.b.Hex(0xf4f4f0).Floor(road.strip(edge(side, -0.42), edge(side, -0.18)).corners()...)
	}
	if s.Track.Class == track.Kart && road.index/2%3 == 0 {
		middle := road.strip(func(*Section) float32 { return -0.09 }, func(*Section) float32 { return 0.09 })
		s.tarmac(asphalt.Mix(geom.White, 0.55)).Floor(middle.corners()...)
	}
}

func (s *site) paintVerge(verge strip, side track.Side, fine bool) {
	t, e := s.Theme, verge.from.Edges[side]
	stripe := float32(verge.index / 4 % 2)
	switch {
	case e.Runoff == track.Asphalt || verge.from.Flags&track.PitLane != 0 && side == s.Track.Pit.Side:
		s.tarmac(t.Asphalt.Mix(geom.White, 0.14+0.02*stripe))
	case e.Runoff == track.Grass:
		s.b.Colour(t.Verge.Shade(0.95 + 0.08*stripe))
	default:
		s.b.Colour(t.Sand.Shade(0.97 + 0.04*geom.Hash(verge.index, 1)))
	}
	s.b.Floor(verge.corners()...)
	if e.Kerb == e.Road {
		return
	}
	kerb := verge.strip(edge(side, 0), func(sec *Section) float32 { return sign(side) * Float(sec.Edges[side].Kerb) })
	if !fine {
		s.b.Colour(t.Kerb.Mix(geom.White, 0.4)).Floor(kerb.corners()...)
		return
	}
	s.b.Colour(geom.White).Floor(kerb.corners()...)
	share := spacing / verge.length
	for from := float32(0); from < 1; from += share {
		s.b.Colour(t.Kerb).Floor(kerb.part(from, from+share/2)...)
	}
}

// raiseFeatures adds the slices of ramps and raised kerbs that lie on a strip.
// As part of the ground they are always painted before whoever drives over them.
func (s *site) raiseFeatures(st strip) {
	lap := Float(s.Track.Length)
	for _, features := range [][]track.Feature{s.Track.Ramps, s.Track.RaisedKerbs} {
		for _, f := range features {
			offset, half, length := Float(f.Offset), Float(f.HalfWidth), 2*Float(f.HalfLength)
			if (offset-st.inner[0])*(offset-st.outer[0]) > 0 {
				continue
			}
			start := geom.Wrap((Float(f.Progress-f.HalfLength)-st.start)/lap*geom.Turn) / geom.Turn * lap
			// The slices are a metre long, counted from the feature's start.
			for metre := float32(0); metre < length; metre++ {
				from, to := max(start+metre, 0), min(start+min(metre+1, length), st.length)
				if from >= to {
					continue
				}
				rib := func(at float32) []geom.Vec {
					left, right := st.at(at/st.length, offset+half), st.at(at/st.length, offset-half)
					if f.Kind == track.RaisedKerb {
						return []geom.Vec{left, right, left.Lerp(right, 0.7).Add(geom.Up(0.22)), left.Lerp(right, 0.3).Add(geom.Up(0.22))}
					}
					rise := geom.Up(Float(f.Rise) * (at - start) / length)
					return []geom.Vec{left, right, right.Add(rise), left.Add(rise)}
				}
				s.raiseSlice(f.Kind, int(metre), rib(from), rib(to), from == start, to == start+length)
			}
		}
	}
}

func (s *site) raiseSlice(kind track.FeatureKind, metre int, from, to []geom.Vec, first, last bool) {
	ahead, left := to[0].Sub(from[0]), from[0].Sub(from[1])
	top := [...]geom.Colour{geom.Gold, geom.Ink}[metre%2]
	flank := top
	if kind == track.Ramp {
		top, flank = geom.Blue.Shade(1+0.12*float32(metre%2)), geom.Gold
	}
	s.b.Colour(flank).Face(left, from[0], to[0], to[3], from[3])
	s.b.Face(left.Scale(-1), from[1], to[1], to[2], from[2])
	if first {
		s.b.Face(ahead.Scale(-1), from...)
	}
	if last {
		s.b.Face(ahead, to...)
	}
	s.b.Colour(top).Floor(from[2], to[2], to[3], from[3])
	if kind == track.Ramp {
		s.b.Paint(mesh.Paint{Colour: geom.White, Slot: chaseSlot + mesh.Slot(metre%3), Finish: mesh.Glow})
		s.b.Floor(from[2].Lerp(from[3], 0.2), to[2].Lerp(to[3], 0.5), from[2].Lerp(from[3], 0.8))
	}
}
