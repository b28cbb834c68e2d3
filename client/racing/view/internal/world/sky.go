package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/theme"
)

const (
	domeSides = 16
	ridgeSize = 44
)

// puff is a flat-bottomed lump of cloud. Its measures are slopes from the eye. It forms once the sky has some cloud.
type puff struct{ heading, height, width, tall, shade, forms float32 }

// sky is everything too far away to move as the camera does.
type sky struct {
	theme *theme.Theme
	dome  [domeSides + 1]geom.Vec
	// ridges holds the skyline, the far range first. Saddles and summits alternate.
	ridges [2][ridgeSize + 1]geom.Vec
	puffs  []puff
}

func newSky(t *theme.Theme, seaward geom.Vec) sky {
	k := sky{theme: t}
	for i := range k.dome {
		k.dome[i] = geom.Heading(float32(i%domeSides) * geom.Turn / domeSides)
	}
	dice := geom.Dice(t.Hills * 1000)
	for layer := range k.ridges {
		for i := range ridgeSize {
			out := geom.Heading((float32(i) + dice.Between(-0.3, 0.3) + float32(layer)) * geom.Turn / ridgeSize)
			tall := dice.Between(0.3, 0.5)
			if i%2 == 1 {
				tall = dice.Between(0.55, 1)
			}
			tall *= t.Peaks * (1 - 0.42*float32(layer)) * geom.Ease(out.Dot(seaward), 0.55, 0)
			k.ridges[layer][i] = out.Add(geom.Up(tall))
		}
		k.ridges[layer][ridgeSize] = k.ridges[layer][0]
	}
	// Fair weather has a few small clouds by day. The large ones gather before rain.
	const fair, clouds = 17, 40
	for i := range clouds {
		heading, height := (float32(i)+dice.Between(0, 0.7))*geom.Turn/fair, 0.07+0.36*geom.Fract(float32(i)*0.382)
		size, forms := dice.Between(0.035, 0.06)+0.12*height, t.Night-0.7
		if i >= fair {
			size, forms = 1.9*size, dice.Between(0.05, 0.6)
		}
		k.puffs = append(k.puffs,
			puff{heading + size*dice.Between(0.6, 1), height, size * 0.8, size * dice.Between(0.35, 0.55), 0.35, forms},
			puff{heading, height, size, size * dice.Between(0.65, 0.9), 0, forms},
			puff{heading - size*dice.Between(0.7, 1.1), height, size * 0.85, size * dice.Between(0.3, 0.5), 0.15, forms})
	}
	return k
}

func (k *sky) paint(s *render.Scene, seconds float32) {
	cover, haze := s.Light.Cloud, s.Light.Haze
	zenith := k.theme.Zenith.Mix(k.theme.Storm(0x66748e), 0.92*cover)
	// Land covers nearly all that is below the horizon; its colour there hides any pinhole.
	land := k.theme.Land[0].Mix(k.theme.Asphalt, 0.6).Shade(0.8)
	bands := [...]struct {
		height float32
		colour geom.Colour
	}{{-0.5, land}, {-0.12, haze}, {0.015, haze}, {0.17, haze.Mix(zenith, 0.55)}, {0.55, zenith}}
	for i := range domeSides {
		a, b := k.dome[i], k.dome[i+1]
		// Only a camera that looks well up or down sees the sky behind it.
		if a.Add(b).Dot(s.Forward) < -0.5 && geom.Abs(s.Forward.Z) < 0.3 {
			continue
		}
		for j := range bands[1:] {
			low, high := geom.Up(bands[j].height), geom.Up(bands[j+1].height)
			s.Backdrop(bands[j].colour, bands[j+1].colour, a.Add(low), b.Add(low), b.Add(high), a.Add(high))
		}
		s.Backdrop(zenith, zenith, a.Add(geom.Up(0.55)), b.Add(geom.Up(0.55)), geom.Up(0.55))
		s.Backdrop(land, land, a.Add(geom.Up(-0.5)), b.Add(geom.Up(-0.5)), geom.Up(-0.5))
	}
	if s.Mirrored && s.Detail < 0.1 {
		return // a slow device's mirror has a bare sky
	}
	if k.theme.Night > 0.5 {
		k.paintStars(s)
	}
	if k.theme.Venue == theme.Arctic {
		k.paintAurora(s, seconds)
	}
	k.paintSun(s)
	k.paintClouds(s, haze.Mix(zenith, 0.3), seconds)
	if k.theme.Venue == theme.City {
		k.paintSkyline(s)
	} else {
		k.paintRidges(s)
	}
}

func (k *sky) paintClouds(s *render.Scene, behind geom.Colour, seconds float32) {
	cover, ahead := s.Light.Cloud, s.Forward.Angle()
	cloud, belly := k.theme.Cloud.Mix(k.theme.Storm(0x8c98ac), cover), behind.Mix(k.theme.Storm(0x3c465c), cover)
	for _, p := range k.puffs {
		heading, formed := p.heading+seconds*(0.002+0.008*p.height), geom.Ease(cover, p.forms, p.forms+0.3)
		if formed == 0 || geom.Abs(geom.Wrap(heading-ahead)) > geom.Turn/4 {
			continue
		}
		out := geom.Heading(heading)
		base, along, up := out.Add(geom.Up(p.height)), geom.Up(p.width*(1+0.6*cover)).Cross(out), geom.Up(p.tall*formed)
		at := func(x, y float32) geom.Vec { return base.Along(along, x).Along(up, y) }
		top := cloud.Mix(s.Light.Haze, p.shade)
		s.Backdrop(top.Mix(belly, 0.55).Fade(formed), top.Fade(formed), at(-1, 0), at(-0.85, 0.45), at(-0.4, 0.92), at(0.2, 1), at(0.75, 0.58), at(1, 0))
	}
}

func (k *sky) paintSun(s *render.Scene) {
	// It is drawn lower than it shines from, where a driver can see it.
	centre := s.Light.Sun.Level().Unit().Add(geom.Up(k.theme.SunHeight * 0.3))
	along := geom.Up(1).Cross(centre)
	for _, ring := range [...]struct{ radius, opacity float32 }{{0.17, 0.12}, {0.1, 0.22}, {0.055, 1}} {
		ring.radius *= 1 - 0.5*k.theme.Night // by night it is the moon
		var disc [domeSides]geom.Vec
		for i := range disc {
			disc[i] = centre.Along(along, k.dome[i].X*ring.radius).Add(geom.Up(k.dome[i].Y * ring.radius))
		}
		c := geom.RGB(0xfffbe0).Fade(ring.opacity * geom.Ramp(s.Light.Cloud, 0.8, 0.1))
		s.Backdrop(c, c, disc[:]...)
	}
}

func (k *sky) paintRidges(s *render.Scene) {
	haze := s.Light.Haze
	for layer := range k.ridges {
		rock := k.theme.Skyline.Mix(haze, 0.38-0.28*float32(layer)).Mix(haze, 0.7*s.Light.Cloud)
		ridge := &k.ridges[layer]
		for i := 1; i < ridgeSize; i += 2 {
			summit := ridge[i]
			// The spur that parts a mountain's lit side from its dark one runs down at a slant.
			spur := summit.Lerp(ridge[i+1], geom.Hash(i, layer)*0.8).Level()
			for side, saddle := range [...]geom.Vec{ridge[i-1], ridge[i+1]} {
				shade := 1.05 - 0.13*float32(side)
				s.Backdrop(haze, rock.Shade(shade), saddle.Level(), spur, summit, saddle)
				if k.theme.Snowy && layer == 0 {
					snow := geom.White.Mix(rock, max(0.7*s.Light.Cloud, 0.7*k.theme.Night)+0.3*float32(side))
					s.Backdrop(snow, snow, summit, summit.Lerp(saddle, 0.5), summit.Lerp(spur, 0.34))
				}
			}
		}
	}
}
