package panel

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/sim"
)

const itemSize = 80

// layer is one colour of an icon, which spans from -1 to 1.
type layer struct {
	colour  geom.Colour
	outline []overlay.Point
}

func shape(colour geom.Colour, xy ...float32) layer {
	l := layer{colour: colour}
	for i := 0; i < len(xy); i += 2 {
		l.outline = append(l.outline, at(xy[i], xy[i+1]))
	}
	return l
}

var icons = [...][]layer{
	sim.ItemBoost: {shape(geom.Gold, 0.08, -0.25, 0.7, -0.25, -0.3, 1, -0.08, 0.22, -0.7, 0.22, 0.3, -1)},
	sim.ItemHazard: {
		shape(geom.RGB(0xff7418), -0.12, -0.9, 0.12, -0.9, 0.58, 0.65, -0.58, 0.65),
		shape(geom.White, -0.27, -0.3, 0.27, -0.3, 0.39, 0.1, -0.39, 0.1),
		shape(geom.RGB(0xe05408), -0.82, 0.68, 0.82, 0.68, 0.82, 0.84, -0.82, 0.84),
	},
	sim.ItemHoming: {
		shape(geom.Gold, -0.35, 0.35, -0.5, 0.8, -0.92, 0.92, -0.8, 0.5),
		shape(geom.Red, -0.25, 0.25, -0.85, 0.05, -0.4, -0.3, 0.3, 0.4, -0.05, 0.85),
		shape(geom.White, -0.55, 0.2, 0.1, -0.62, 0.62, -0.1, -0.2, 0.55),
		shape(geom.Red, 0.14, -0.64, 0.85, -0.85, 0.64, -0.14),
		shape(geom.Blue, 0.04, -0.22, 0.22, -0.04, 0.04, 0.14, -0.14, -0.04),
	},
	sim.ItemStar: {shape(geom.Gold, 0, 0.55, -0.59, 0.88, -0.46, 0.22, -0.95, -0.24, -0.28, -0.33, 0, -0.93, 0.28, -0.33, 0.95, -0.24, 0.46, 0.22, 0.59, 0.88)},
	sim.ItemHorn: {
		shape(geom.Red, -0.95, -0.16, -0.78, -0.32, -0.52, -0.2, -0.52, 0.2, -0.78, 0.32, -0.95, 0.16),
		shape(geom.Gold, 0.1, 0.2, -0.45, 0.1, -0.45, -0.1, 0.1, -0.2, 0.7, -0.7, 0.7, 0.7),
		shape(geom.White, 0.72, -0.72, 0.85, -0.72, 0.85, 0.72, 0.72, 0.72),
	},
}

func (p *Panel) drawIcon(item sim.Item, centre overlay.Point, size float32) {
	for _, l := range icons[item] {
		p.Shape(centre, size, size*0.17, geom.Ink, l.outline)
	}
	for _, l := range icons[item] {
		p.Shape(centre, size, size*0.05, l.colour, l.outline)
	}
}

// ReelStep counts the turns of the item reel that are left, which come slower as the wait runs out.
func ReelStep(wait uint8) float32 {
	left := float32(wait)
	return left/22 + left*left/2600
}

// drawItem draws the item slot and the coins.
func (p *Panel) drawItem(r *field.Racer, x, y float32) {
	k, centre := &r.Kart, at(x+itemSize/2, y+itemSize/2)
	item, rim := k.Item, geom.White
	if k.Trailing {
		item = sim.ItemHazard
	}
	ready := item != sim.NoItem && k.ItemWait == 0
	if ready {
		rim = geom.Gold.Mix(geom.White, 0.5*(1-p.pulse(1.5)))
	}
	p.Box(x-2, y-2, itemSize+4, itemSize+5, 20, geom.Ink)
	p.Box(x+1, y+1, itemSize-2, itemSize-2, 17, rim)
	p.Box(x+5, y+5, itemSize-10, itemSize-10, 13, geom.RGB(0x28346c))
	switch {
	case ready:
		p.Disc(centre, 31, geom.Blue)
		p.drawIcon(item, centre, 25)
	case item == sim.NoItem || p.Calm:
		colour := geom.RGB(0x3c4a8c)
		if item != sim.NoItem {
			colour = geom.White
		}
		p.Text(centre.X, centre.Y, pen(36, colour, overlay.Centre), "?")
	default:
		// The reel is a drum: icons shrink as they roll over its edges. It stops on the item.
		step := ReelStep(k.ItemWait)
		for i := range 2 {
			roll := float32(i) - geom.Fract(step)
			shown := sim.ItemBoost + sim.Item((int(item-sim.ItemBoost)+int(step)+i)%(len(icons)-1))
			p.drawIcon(shown, at(centre.X, centre.Y-33*geom.Sin(roll*geom.Turn/4)), 25*(1-geom.Abs(roll)))
		}
	}

	const fullPurse = 10
	x += itemSize + 12
	p.Plate(x+8, y+4, 66, 30, plate)
	p.Disc(at(x+14, y+19), 16, geom.Ink)
	p.Disc(at(x+14, y+19), 13.5, geom.Gold)
	p.Disc(at(x+14, y+19), 9.5, geom.RGB(0xf4a818))
	p.Line(at(x+14, y+15), at(x+14, y+23), 3.5, geom.RGB(0xfff4b0))
	colour := geom.White
	if k.Coins >= fullPurse {
		colour = geom.Gold
	}
	p.Text(x+66, y+19, pen(18, colour, overlay.Right), p.words.start().number(int(k.Coins), 2).String())
}
