package scenery

import (
	"strconv"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Size is the box that a model fits.
type Size struct{ Length, Width, Height float32 }

// footing is how far walls go below the origin, so that a building on a slope does not float.
const footing = 1

var (
	glass   = geom.RGB(0x2c5c94)
	pastels = [...]uint32{0xffd9a0, 0xff9f88, 0xfff4de, 0xffc84f, 0x9fd8e8, 0xf7b6c4}
	brights = [...]geom.Colour{geom.Red, geom.Gold, geom.Blue, geom.RGB(0x18b878), geom.RGB(0xff5fa8), geom.Orange, geom.Violet}
)

// Bright is one of a set of festive colours.
func Bright(i int) geom.Colour { return brights[i%len(brights)] }

// walls calls paint for each wall of a box: with the middle of its foot, its direction to the right as seen from outside, and its length.
func walls(length, width float32, paint func(foot, right geom.Vec, span float32)) {
	mesh.Sides(func(side float32) {
		paint(v(0, side*width/2, 0), v(-side, 0, 0), length)
		paint(v(side*length/2, 0, 0), v(0, side, 0), width)
	})
}

// windows adds rows of windows to the latest solid, a box.
func windows(b *mesh.Builder, length, width, height float32, shutters geom.Colour, fine bool) {
	floors := min(max(int(height/3), 1), 8)
	walls(length, width, func(foot, right geom.Vec, span float32) {
		columns := min(max(int(span/3), 1), 7)
		for column := range columns {
			for floor := range floors {
				at := foot.Along(right, span*((float32(column)+0.5)/float32(columns)-0.5)).Add(up(height * (float32(floor) + 0.55) / float32(floors)))
				if fine {
					b.Colour(shutters).Decal(mesh.Rectangle(at, right.Scale(0.85), up(0.75))...)
				}
				b.Colour(glass).Decal(mesh.Rectangle(at, right.Scale(0.45), up(0.75))...)
			}
		}
	})
}

// Building is a town house with shutters and a tiled roof.
func Building(s Size, variant int) Model {
	roof := min(s.Height*0.22, 2.6)
	eaves := s.Height - roof
	shell := func(b *mesh.Builder, glaze func()) {
		b.Hex(pastels[variant%len(pastels)]).Box(up(-footing), s.Length, s.Width, eaves+footing)
		glaze()
		b.Colour(geom.RGB(0xe0603a).Shade(0.9+0.06*float32(variant%3))).Taper(up(eaves), s.Length+0.9, s.Width+0.9, roof, s.Length*0.5, 0)
	}
	house := Both(func(b *mesh.Builder, fine bool) {
		shell(b, func() { windows(b, s.Length, s.Width, eaves, Bright(variant+2).Mix(geom.White, 0.25), fine) })
		if !fine {
			return
		}
		b.Hex(0xfff4de).Box(v(s.Length*0.2, s.Width*0.2, eaves), 0.8, 0.8, roof+0.5)
		for i := range 6 {
			b.Colour([...]geom.Colour{Bright(variant), geom.White}[i%2])
			from, to := s.Length*0.8*(float32(i)/6-0.5), s.Length*0.8*(float32(i+1)/6-0.5)
			b.Sheet(v(from, s.Width/2, 3.2), v(to, s.Width/2, 3.2), v(to, s.Width/2+1.3, 2.5), v(from, s.Width/2+1.3, 2.5))
		}
	})
	house.Distant = Single(func(b *mesh.Builder) {
		shell(b, func() {
			walls(s.Length, s.Width, func(foot, right geom.Vec, span float32) {
				b.Colour(glass.Fade(0.3)).Decal(mesh.Rectangle(foot.Add(up(eaves*0.7)), right.Scale(span*0.36), up(0.7))...)
			})
		})
	}).Near
	return house
}

// Chalet is a timber house or barn with its gable to the road.
func Chalet(s Size, variant int, snowy bool) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		eaves, half := s.Height*0.55, s.Length/2
		timber := [...]uint32{0xc8382e, 0x9c6238, 0xf0b838}[variant%3]
		back := -s.Width / 2
		b.Hex(timber).Extrude(v(0, s.Width, 0),
			v(-half, back, -footing), v(half, back, -footing), v(half, back, eaves), v(0, back, s.Height-0.3), v(-half, back, eaves))
		windows(b, s.Length, s.Width, eaves, geom.White, fine)
		roof := geom.Slate
		if snowy {
			roof = geom.White
		}
		mesh.Sides(func(side float32) {
			drop := (s.Height - 0.3 - eaves) * 1.15
			b.Colour(roof).Extrude(v(0, s.Width+1.2, 0),
				v(0, back-0.6, s.Height-0.3), v(side*half*1.15, back-0.6, s.Height-0.3-drop),
				v(side*half*1.15, back-0.6, s.Height-drop+0.1), v(0, back-0.6, s.Height+0.1))
		})
	})
}

// Garage is a team's open bay, with its colour over the door.
func Garage(s Size, number int, team mesh.Paint) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		front, right := v(0, s.Width/2, 0), v(-1, 0, 0)
		door := s.Height * 0.31
		b.Hex(0xf2f2f0).Box(up(-footing), s.Length, s.Width, s.Height+footing-0.3)
		b.Glow(geom.RGB(0x262a3e)).Decal(mesh.Rectangle(front.Add(up(door)), right.Scale(s.Length*0.4), up(door))...)
		b.Paint(team).Decal(mesh.Rectangle(front.Add(up(s.Height*0.78)), right.Scale(s.Length/2), up(s.Height*0.13))...)
		if fine {
			b.Paint(mesh.Paint{Colour: team.Colour.Shade(0.6), Slot: team.Slot, Finish: mesh.Glow})
			b.Decal(mesh.Rectangle(front.Add(v(s.Length*0.2, 0, 0.55)), right.Scale(s.Length*0.12), up(0.55))...)
			b.Glow(geom.RGB(0xfff4c8)).Decal(mesh.Rectangle(front.Add(up(door*1.8)), right.Scale(s.Length*0.25), up(0.05))...)
			b.Glow(geom.White).Text(front.Add(up(s.Height*0.78)), right, up(s.Height*0.16), strconv.Itoa(number+1))
		}
		b.Colour(geom.Slate).Box(v(0, 0.3, s.Height-0.3), s.Length, s.Width+0.6, 0.3)
	})
}

// Shed is a closed hangar with a round roof.
func Shed(s Size, variant int) Model {
	return Single(func(b *mesh.Builder) {
		var arch []geom.Vec
		for i := range 8 {
			angle := float32(i) * geom.Turn / 14
			arch = append(arch, v(s.Length/2*geom.Cos(angle), -s.Width/2, (s.Height+0.5)*geom.Sin(angle)-0.5))
		}
		b.Hex([...]uint32{0x7c9a6a, 0xc4ccd4, 0xd86a48}[variant%3]).Extrude(v(0, s.Width, 0), arch...)
		mesh.Sides(func(side float32) {
			face, right := v(0, side*s.Width/2, 0), v(-side, 0, 0)
			b.Colour(geom.Slate).Decal(mesh.Rectangle(face.Add(up(s.Height*0.28)), right.Scale(s.Length*0.3), up(s.Height*0.28))...)
			b.Colour(geom.White).Text(face.Add(up(s.Height*0.73)), right, up(s.Height*0.16), "0"+strconv.Itoa(variant%9+1))
		})
	})
}

// Tent is a striped round tent with a pennant.
func Tent(s Size, variant int) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		radius, sides := min(s.Length, s.Width)/2, 8
		if fine {
			sides = 14
		}
		stripes := func(_, side int) { b.Colour([...]geom.Colour{Bright(variant), geom.RGB(0xfff8ec)}[side%2]) }
		eaves, crown := up(s.Height*0.36), up(s.Height*0.66)
		b.Lathe(up(-0.5), eaves, sides, []mesh.Ring{{Radius: radius * 0.92}, {Along: 1, Radius: radius * 0.92}}, stripes)
		b.Lathe(eaves, crown, sides, []mesh.Ring{{Radius: radius}, {Along: 0.2, Radius: radius}, {Along: 1, Radius: radius * 0.3}}, stripes)
		b.Lathe(crown, up(s.Height*0.9), sides, []mesh.Ring{{Radius: radius * 0.3}, {Along: 1}}, stripes)
		b.Colour(Bright(variant+1)).Sheet(up(s.Height*0.88), up(s.Height), v(s.Height*0.2, 0, s.Height*0.95))
	}).orCutout(func(b *mesh.Builder) {
		radius := min(s.Length, s.Width) / 2
		for i := range 4 {
			from, to := radius*(float32(i)/2-1), radius*(float32(i+1)/2-1)
			b.Colour([...]geom.Colour{Bright(variant), geom.RGB(0xfff8ec)}[i%2]).Face(v(1, 0, 0), v(0, from, 0), v(0, to, 0), v(0, to, s.Height*0.4), v(0, from, s.Height*0.4))
			b.Face(v(1, 0, 0), v(0, from, s.Height*0.4), v(0, to, s.Height*0.4), v(-radius, 0, s.Height*0.85))
		}
	})
}

// Stand is one bay of a grandstand with its crowd. The two poses differ in who has jumped up.
func Stand(s Size, variant, pose int) Model {
	m := Both(func(b *mesh.Builder, fine bool) {
		rows := min(max(int(s.Width/1.4), 2), 6)
		tread, rise := s.Width/float32(rows), (s.Height*0.62-1)/float32(rows)
		for row := range rows {
			y, seat := s.Width/2-tread*(float32(row)+0.5), 1.3+rise*float32(row)
			b.Colour(geom.RGB(0xdfe4ee).Shade(1-0.05*float32(row))).Box(v(0, y, -footing), s.Length, tread, seat+footing)
			if row == 0 {
				b.Colour(Bright(variant)).Decal(mesh.Rectangle(v(0, s.Width/2, 0.8), v(s.Length/2, 0, 0), up(0.4))...)
			}
			crowd(b, v(0, y, seat), s.Length, variant*64+row, pose, fine)
		}
		back := -s.Width / 2
		b.Colour(geom.Steel).Box(v(0, back-0.1, -footing), s.Length, 0.2, s.Height*0.9+footing)
		for i := range 2 {
			x := s.Length / 2 * float32(i-1)
			b.Colour([...]geom.Colour{Bright(variant), geom.White}[i]).Extrude(v(s.Length/2, 0, 0),
				v(x, back-0.3, s.Height*0.9), v(x, s.Width*0.42, s.Height-0.35), v(x, s.Width*0.42, s.Height), v(x, back-0.3, s.Height*0.94))
		}
	})
	m.Distant = slopeOfSeats(s, variant, 2, 3)
	return m
}

// Terrace is a tall grandstand, too long to have each spectator modelled.
func Terrace(s Size, variant int) Model {
	return Model{Near: slopeOfSeats(s, variant, 8, 12), Far: slopeOfSeats(s, variant, 4, 6), Distant: slopeOfSeats(s, variant, 3, 3)}
}

// slopeOfSeats has patches of colour for a crowd, under a roof.
func slopeOfSeats(s Size, variant, rows, columns int) *mesh.Mesh {
	b, dice := mesh.New(), geom.Dice(variant*1000)
	run, end, back := v(s.Length, 0, 0), -s.Length/2, -s.Width/2
	low, high := v(end, -back, 1.3), v(end, back, s.Height*0.62+0.6)
	b.Hex(0xdfe4ee).Extrude(run, v(end, -back, -footing), low, high, v(end, back, -footing))
	for i := range rows * columns {
		seat := low.Lerp(high, (float32(i/columns)+0.5)/float32(rows)).Along(run, (float32(i%columns)+0.5)/float32(columns))
		b.Glow(Bright(dice.Pick(7)).Mix(geom.White, dice.Between(0, 0.35)).Shade(0.9))
		b.Decal(mesh.Rectangle(seat, run.Scale(0.48/float32(columns)), high.Sub(low).Scale(0.48/float32(rows)))...)
	}
	b.Colour(geom.Steel).Sheet(high, high.Add(run), v(-end, back, s.Height*0.9), v(end, back, s.Height*0.9))
	for i, colour := range [...]geom.Colour{Bright(variant), geom.White} {
		rear, front := v(end, back, s.Height*0.9).Along(run, float32(i)/2), v(end, s.Width*0.42, s.Height).Along(run, float32(i)/2)
		b.Colour(colour).Sheet(rear, front, front.Along(run, 0.5), rear.Along(run, 0.5))
	}
	return b.Mesh()
}

// crowd fills a row. A spectator is a wedge, which has a side to show to a driver who looks along the stand.
func crowd(b *mesh.Builder, middle geom.Vec, length float32, seed, pose int, fine bool) {
	skins := [...]uint32{0xffd2a8, 0xe0a070, 0x9c6440, 0x6a4028}
	seats := int(length / 1.15)
	if !fine {
		seats = (seats + 1) / 2
	}
	dice := geom.Dice(seed * 1000)
	for seat := range seats {
		at := middle.Add(v(length*((float32(seat)+dice.Between(0.35, 0.65))/float32(seats)-0.5), 0, 0))
		shirt, skin, tall := Bright(dice.Pick(7)).Mix(geom.White, dice.Between(0, 0.35)), skins[dice.Pick(4)], float32(0.75)
		if dice.Pick(3) == pose && fine {
			tall += 0.25
		}
		wedge := func(base geom.Vec, half, height float32) {
			nose := base.Add(v(0, half, 0))
			mesh.Sides(func(side float32) {
				ear := base.Add(v(side*half, -half/2, 0))
				b.Face(v(side, 1, 0), nose, ear, ear.Add(up(height)), nose.Add(up(height)))
			})
		}
		b.Glow(shirt.Shade(0.9))
		if !fine {
			b.Face(v(0, 1, 0), mesh.Rectangle(at.Add(up(0.5)), v(0.7, 0, 0), up(0.5))...)
			continue
		}
		wedge(at, 0.34, tall)
		b.Glow(geom.RGB(skin).Shade(0.9))
		wedge(at.Add(up(tall)), 0.19, 0.36)
	}
}
