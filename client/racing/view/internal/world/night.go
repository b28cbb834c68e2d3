package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
)

func (k *sky) paintStars(s *render.Scene) {
	const each = 5
	for i, out := range k.dome[:domeSides] {
		along := geom.Up(1).Cross(out)
		for j := 0; j < each && out.Dot(s.Forward) > 0.5; j++ {
			at := out.Along(along, 0.4*geom.Hash(i, j)-0.2).Add(geom.Up(0.12 + 0.45*geom.Hash(j, i+40)))
			size, c := 0.003+0.003*geom.Hash(i+80, j), geom.White.Fade(0.85*(1-s.Light.Cloud))
			s.Backdrop(c, c, at.Along(along, -size), at.Along(along, size), at.Add(geom.Up(1.7*size)))
		}
	}
}

// paintAurora hangs a curtain of light round the sky, whose hem sways.
func (k *sky) paintAurora(s *render.Scene, seconds float32) {
	const pleats = 3 * domeSides
	hem := func(i int) geom.Vec {
		angle := float32(i) * geom.Turn / pleats
		sway := 0.06*geom.Sin(5*angle+seconds*0.25) + 0.025*geom.Sin(11*angle-seconds*0.4)
		return k.dome[i/3%domeSides].Lerp(k.dome[i/3%domeSides+1], float32(i%3)/3).Add(geom.Up(0.19 + sway))
	}
	for i := range pleats {
		if k.dome[i/3].Dot(s.Forward) < 0.3 {
			continue
		}
		from, to, rise, fringe := hem(i), hem(i+1), geom.Up(0.3), geom.Up(0.025)
		green := geom.RGB(0x40ffa8).Fade((0.5 + 0.06*geom.Sin(float32(i)*2.1+seconds)) * (1 - s.Light.Cloud))
		s.Curtain(green, geom.Violet.Fade(0), from, to, rise)
		s.Curtain(green, green.Fade(0), from, to, fringe.Scale(-1))
	}
}

// paintSkyline puts far towers where another theme has mountains.
func (k *sky) paintSkyline(s *render.Scene) {
	for layer := range k.ridges {
		wall := k.theme.Skyline.Mix(s.Light.Haze, 0.55-0.4*float32(layer))
		for i, top := range k.ridges[layer][:ridgeSize] {
			if top.Z < 0.01 || top.Dot(s.Forward) < 0.3 {
				continue
			}
			foot := top.Level()
			half := geom.Up(0.02 + 0.025*geom.Hash(i, layer)).Cross(foot)
			s.Curtain(s.Light.Haze, wall, foot.Sub(half), foot.Add(half), geom.Up(top.Z))
			lit := geom.RGB(0xffd890).Fade(0.4)
			s.Curtain(lit, lit.Fade(0), top.Along(half, -0.7).Sub(geom.Up(0.008)), top.Along(half, 0.7).Sub(geom.Up(0.008)), geom.Up(-0.012))
		}
	}
}
