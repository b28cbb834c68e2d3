package effects

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
)

// foremost is a lead that puts something in front of everything else.
const foremost = 60

// DrawRain fills the air round the camera, which moves at a velocity, with streaks.
// The drops are fixed in the world and repeat in a box, so they need no memory.
func (e *Effects) DrawRain(s *render.Scene, velocity geom.Vec) {
	const drops, box, fall = 320, 16, 15
	centre := s.Origin.Along(s.Forward, box*0.55)
	streak := geom.Up(fall).Along(velocity, 0.5).Scale(0.04)
	for i := range int(drops * e.field.Rain * e.Density) {
		wrap := func(axis int, shift float32) float32 { return (geom.Fract(geom.Hash(i, axis)-shift/box) - 0.5) * box }
		at := centre.Add(geom.V(wrap(0, centre.X), wrap(1, centre.Y), wrap(2, centre.Z+e.field.Seconds*fall)))
		s.Streak(geom.RGB(0xe4f0ff).Fade(0.45), render.BodyLead, at, at.Add(streak), 0.028)
	}
}

// DrawWind draws lines that rush past the edges of the picture.
func (e *Effects) DrawWind(s *render.Scene, rush float32) {
	const lines = 26
	if rush < 0.05 {
		return
	}
	wide := s.Spread * float32(s.Bounds.Dx()) / float32(s.Bounds.Dy())
	for i := range lines {
		life := e.field.Seconds*3.2 + geom.Hash(i, 3)
		angle := geom.Hash(i, geom.Floor(life)) * geom.Turn
		out := s.Left.Scale(wide*geom.Cos(angle)).Along(s.Up, s.Spread*geom.Sin(angle))
		middle, t := s.Origin.Add(s.Forward), geom.Fract(life)
		s.Streak(geom.White.Fade(0.55*min(rush, 1)*geom.Ramp(t, 0, 0.3)), foremost, middle.Along(out, 1.1+0.7*t), middle.Along(out, 0.62+0.6*t), 0.011)
	}
}
