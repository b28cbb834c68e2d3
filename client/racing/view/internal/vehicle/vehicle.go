// Package vehicle models the racers and the items. A vehicle faces +X and stands on its origin.
package vehicle

import (
	"image/color"
	"sync"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

// Kind is a kind of vehicle.
type Kind uint8

// The kinds. After the kart come the circuit vehicles, in the order that the rules count them.
const (
	Kart Kind = iota
	Formula
	Truck
	Shifter
	Trike
)

// Of returns the shape of a kind, which is built on first use.
func Of(kind Kind) *Shape { return shapes[kind]() }

var shapes = [...]func() *Shape{
	Kart: sync.OnceValue(kart), Formula: sync.OnceValue(formula), Truck: sync.OnceValue(truck),
	Shifter: sync.OnceValue(shifter), Trike: sync.OnceValue(trike),
}

// The slots of a racer's palette.
const (
	BodySlot mesh.Slot = 1 + iota
	AccentSlot
	// LampSlot is the brake lamp, RimSlot the wheels, and BandSlot the shoulders of the tyres.
	LampSlot
	RimSlot
	BandSlot
	HelmetSlot
	// patternSlot is the first of nine: three rows, by three columns from the middle outwards.
	patternSlot
)

// Colour converts a livery's colour, and lifts the darkest so that its facets still show.
func Colour(c color.RGBA) geom.Colour {
	colour := geom.RGB(uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B))
	return colour.Mix(geom.Slate, geom.Ramp(float32(max(c.R, c.G, c.B)), 70, 10))
}

// Palette paints a vehicle in a livery.
func Palette(livery sim.Livery) mesh.Palette {
	var p mesh.Palette
	p[BodySlot], p[AccentSlot], p[RimSlot] = Colour(livery.Body).Shade(1.12), Colour(livery.Accent), geom.Gold
	p[BandSlot], p[HelmetSlot] = Rubber, p[BodySlot]
	cells := [...]string{
		sim.PatternStripe: "#..#..#..", sim.PatternTwinStripe: ".#..#..#.", sim.PatternChevron: "..#.#.#..",
		sim.PatternChecks: "#.#.#.#.#", sim.PatternHalves: "##.##.##.", sim.PatternHoops: "...###...",
		sim.PatternSpots: ".#.....#.", sim.PatternNose: "...#..###",
	}[livery.Pattern]
	for i, cell := range cells {
		p[patternSlot+mesh.Slot(i)] = p[BodySlot]
		if cell == '#' {
			p[patternSlot+mesh.Slot(i)] = p[AccentSlot]
		}
	}
	return p
}

// CompoundColour is the colour that marks a kind of tyre.
func CompoundColour(c input.Compound) geom.Colour {
	return [...]geom.Colour{
		input.Standard: Rubber, input.Soft: geom.RGB(0xff4048), input.Medium: geom.Gold, input.Hard: geom.White,
		input.Intermediate: geom.Green, input.Wet: geom.RGB(0x3c94ff),
	}[c]
}

// Wheel is where a wheel is.
type Wheel struct {
	Hub           geom.Vec
	Radius, Width float32
	mesh          *mesh.Mesh
}

// Shape is a kind of vehicle, ready to pose.
type Shape struct {
	// Near has sockets for the moving parts. Far is all in one, and Distant is for when it is a few pixels wide.
	Near, Far, Distant *mesh.Mesh
	// Wheels lists the rear pair first. The rest steer.
	Wheels []Wheel
	// Length and Width are of its shadow.
	Length, Width, Height float32
	// Grip is the acceleration, in m/s², at which it sways most.
	Grip float32
	// Eye is the driver's, and Exhaust is the end of the left pipe.
	Eye, Exhaust geom.Vec

	neck, helm                     geom.Vec
	flap, nose                     geom.Vec
	head, hands, flapper, splitter *mesh.Mesh
}

// The sockets.
const (
	headPart = iota
	helmPart
	flapPart
	nosePart
	wheelPart
	// MaxParts is the most parts that a vehicle has.
	MaxParts = wheelPart + 4
)

// Pose is how a vehicle's parts stand.
type Pose struct {
	// Steer and Lean run from -1 to 1, positive to the left.
	Steer, Lean float32
	// Rolled is the distance that the wheels have turned through.
	Rolled float32
	// Flap runs from 0, shut, to 1, open.
	Flap float32
	// Broken runs from 0 to 1. The front wing droops, and then is gone.
	Broken float32
}

// Arrange places the parts. The wheels stay on the chassis while the body sways above it.
// A driver does not see their own head.
func (s *Shape) Arrange(parts *[MaxParts]render.Part, chassis, body geom.Frame, pose Pose, inside bool) {
	parts[headPart] = render.Part{Mesh: s.head, Frame: body.Moved(s.neck).Rolled(-0.38 * pose.Lean).Yawed(0.4 * pose.Steer)}
	if inside {
		parts[headPart].Mesh = nil
	}
	parts[helmPart] = render.Part{Mesh: s.hands, Frame: body.Moved(s.helm).Pitched(-0.35).Rolled(-1.1 * pose.Steer)}
	parts[flapPart] = render.Part{Mesh: s.flapper, Frame: body.Moved(s.flap).Pitched(-0.75 * (1 - pose.Flap))}
	parts[nosePart] = render.Part{Mesh: s.splitter, Frame: body.Moved(s.nose).Rolled(0.15 * pose.Broken).Yawed(0.3 * pose.Broken)}
	if pose.Broken > 0.7 {
		parts[nosePart].Mesh = nil
	}
	for i, w := range s.Wheels {
		f := chassis.Moved(w.Hub)
		if i >= 2 {
			f = f.Yawed(0.42 * pose.Steer)
		}
		parts[wheelPart+i] = render.Part{Mesh: w.mesh, Frame: f.Pitched(-pose.Rolled / w.Radius)}
	}
}
