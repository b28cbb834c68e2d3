package main

import (
	"image/color"
	"strconv"

	"github.com/ByteArena/box2d"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/examples/crates/rules"
)

const (
	pixelsPerMetre = 20
	belowFloor     = 3 // metres
	width, height  = 2 * rules.HalfWidth * pixelsPerMetre, (rules.Height + belowFloor) * pixelsPerMetre
	spriteSize     = 64
)

var (
	white = color.NRGBA{255, 255, 255, 255}
	steel = color.NRGBA{150, 164, 186, 255}
	slate = color.NRGBA{58, 64, 88, 255}
	flame = color.NRGBA{255, 190, 70, 255}
	teams = [2]color.NRGBA{{255, 110, 80, 255}, {70, 190, 255, 255}}

	square  = sprite(func(s *ebiten.Image) { s.Fill(white) })
	disc    = sprite(func(s *ebiten.Image) { vector.FillCircle(s, 32, 32, 31, white, true) })
	cargoes = [...]*ebiten.Image{
		rules.Crate:  crate(color.NRGBA{200, 146, 84, 255}, color.NRGBA{122, 80, 42, 255}),
		rules.Gold:   crate(color.NRGBA{255, 226, 80, 255}, color.NRGBA{226, 160, 20, 255}),
		rules.Barrel: barrel(color.NRGBA{84, 176, 132, 255}, color.NRGBA{36, 100, 76, 255}),
		rules.Bomb:   barrel(color.NRGBA{24, 24, 32, 255}, color.NRGBA{230, 50, 60, 255}),
	}
)

func sprite(paint func(*ebiten.Image)) *ebiten.Image {
	s := ebiten.NewImage(spriteSize, spriteSize)
	paint(s)
	return s
}

func crate(fill, frame color.Color) *ebiten.Image {
	return sprite(func(s *ebiten.Image) {
		s.Fill(fill)
		vector.StrokeLine(s, 4, 4, 60, 60, 8, frame, true)
		vector.StrokeRect(s, 4, 4, 56, 56, 8, frame, false)
	})
}

func barrel(fill, rim color.Color) *ebiten.Image {
	return sprite(func(s *ebiten.Image) {
		vector.FillCircle(s, 32, 32, 31, rim, true)
		vector.FillCircle(s, 32, 32, 24, fill, true)
		vector.FillCircle(s, 42, 32, 7, rim, true)
	})
}

// canvas draws in the rules' metres.
type canvas struct {
	screen *ebiten.Image
	poses  *smooth.Tracker
}

func (c canvas) put(s *ebiten.Image, x, y, halfWidth, halfHeight, angle float64, tint color.Color) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	options.GeoM.Translate(-spriteSize/2, -spriteSize/2)
	options.GeoM.Scale(2*halfWidth/spriteSize, 2*halfHeight/spriteSize)
	options.GeoM.Rotate(angle)
	options.GeoM.Translate(x+rules.HalfWidth, y-rules.Height)
	options.GeoM.Scale(pixelsPerMetre, -pixelsPerMetre)
	options.ColorScale.ScaleWithColor(tint)
	c.screen.DrawImage(s, &options)
}

// A body's address changes with each rewind, so the tracker knows it by a number.
const millID core.ID = 1

func cargoID(cargo *rules.Cargo) core.ID { return core.ID(cargo.Number) << 8 }
func partID(seat, part int) core.ID      { return core.ID(2 + seat<<4 + part) }

func listBodies(s *rules.State, put func(core.ID, smooth.Pose)) {
	add := func(id core.ID, body *box2d.B2Body) {
		put(id, smooth.Pose{X: body.GetPosition().X, Y: body.GetPosition().Y, Angle: body.GetAngle()})
	}
	add(millID, s.Mill)
	for _, cargo := range s.Cargo {
		add(cargoID(cargo), cargo.Body)
	}
	for seat, crane := range s.Cranes {
		for part, body := range crane.Parts {
			add(partID(seat, part), body)
		}
	}
}

func (c canvas) body(s *ebiten.Image, id core.ID, halfWidth, halfHeight float64, tint color.Color) {
	pose := c.poses.At(id)
	c.put(s, pose.X, pose.Y, halfWidth, halfHeight, pose.Angle, tint)
}

func faded(tint color.NRGBA, opacity float64) color.NRGBA {
	tint.A = uint8(255 * opacity)
	return tint
}

func (c canvas) yard() {
	c.screen.Fill(color.NRGBA{20, 24, 48, 255})
	for i := range 16 {
		tall := 5 + float64(i*i*7%9)
		c.put(square, float64(i)*3-22.5, tall/2, 1.4, tall/2, 0, color.NRGBA{28, 33, 62, 255})
	}
	for team, side := range []float64{-1, 1} {
		for glow := 1.0; glow < 9; glow++ {
			c.put(square, side*(rules.PitEdge+rules.HalfWidth)/2, -belowFloor, (rules.HalfWidth-rules.PitEdge)/2, glow, 0, faded(teams[team], 0.13))
		}
		c.put(square, side*(rules.PitEdge-0.4), rules.RimHeight/2, 0.4, rules.RimHeight/2, 0, slate)
	}
	c.put(square, 0, -2, rules.PitEdge, 2, 0, slate)
}

func (c canvas) state(s *rules.State, ownSeat int) {
	axle := s.Mill.GetPosition()
	c.put(square, axle.X, axle.Y/2, 0.3, axle.Y/2, 0, slate)
	c.body(square, millID, rules.MillRadius, 0.25, steel)
	c.body(square, millID, 0.25, rules.MillRadius, steel)
	c.body(disc, millID, 0.6, 0.6, white)
	for _, cargo := range s.Cargo {
		c.body(cargoes[cargo.Kind], cargoID(cargo), cargo.Size, cargo.Size, white)
		if cargo.Kind == rules.Bomb && cargo.Fuse < 2*rules.TickRate && cargo.Fuse/4%2 == 0 {
			c.body(disc, cargoID(cargo), 1.4*cargo.Size, 1.4*cargo.Size, faded(flame, 0.8))
		}
	}
	for seat := range rules.Seats {
		if crane := s.Cranes[seat]; crane != nil {
			c.crane(crane, seat, seat == ownSeat, s.TicksLeft)
		}
	}
	c.number(s.Scores[0], -8, 1, teams[0])
	c.number(s.TicksLeft/rules.TickRate, 0, 0.6, steel)
	c.number(s.Scores[1], 8, 1, teams[1])
}

func (c canvas) crane(crane *rules.Crane, seat int, own bool, tick int) {
	team, magnet := teams[seat%2], partID(seat, len(crane.Parts)-1)
	for link := 1; link < len(crane.Parts)-1; link++ {
		c.body(disc, partID(seat, link), 0.14, 0.48, steel)
	}
	if crane.Grabbing {
		c.body(disc, magnet, 1.7*rules.MagnetRadius, 1.7*rules.MagnetRadius, faded(team, 0.35))
	}
	c.body(disc, magnet, rules.MagnetRadius, rules.MagnetRadius, steel)
	c.body(disc, magnet, 0.5, 0.5, team)
	at, lean := c.poses.At(partID(seat, 0)), -crane.Drone().GetLinearVelocity().X/50
	c.put(square, at.X, at.Y, 1, 0.35, lean, team)
	for _, side := range []float64{-1, 1} {
		c.put(disc, at.X+side*0.9, at.Y+0.55+side*lean, 0.4+0.15*float64(tick%3), 0.08, lean, white)
	}
	if own {
		c.put(disc, at.X, at.Y+1.3, 0.22, 0.22, 0, white)
	}
}

// glyphs are the digits and the minus sign, as five rows of three bits.
var glyphs = map[rune]int{
	'0': 0o75557, '1': 0o26227, '2': 0o71747, '3': 0o71717, '4': 0o55711, '5': 0o74717, '6': 0o74757, '7': 0o71111, '8': 0o75757, '9': 0o75717, '-': 0o00700,
}

// number writes in the floor, centred on x.
func (c canvas) number(value int, x, scale float64, tint color.Color) {
	text, dot := strconv.Itoa(value), 0.4*scale
	for i, digit := range text {
		for bit := range 15 {
			if glyphs[digit]>>bit&1 == 1 {
				c.put(square, x+dot*float64(4*i+3-bit%3-2*len(text)), dot*float64(bit/3-2)-belowFloor/2.0, dot/2, dot/2, 0, tint)
			}
		}
	}
}
