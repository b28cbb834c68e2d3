// Package rules is Crates: two teams fly magnets on chains, and fling a heap of cargo into their own pit.
//
// The state is a Box2D world and the game's pointers into it, just as a game with no network would have them. There is
// no save or load code. Lengths are in metres, with the origin at the middle of the floor and y up.
package rules

import (
	"cmp"
	"fmt"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/core"
)

const (
	Seats = 4
	// TickRate is low because a step takes about 3 ms in a browser, and a rewind takes several.
	TickRate = 30

	HalfWidth = 24.0
	Height    = 24.0
	// PitEdge is where the floor ends on each side. Team 0 has the left pit.
	PitEdge    = 18.0
	RimHeight  = 8.0
	MillRadius = 3.0

	defaultCargo   = 200
	maxCargo       = 400
	defaultSeconds = 120
)

// Setup has zero for the usual game.
type Setup struct {
	Cargo   uint16
	Seconds uint16
}

type Input struct {
	X, Y int8 // each counts by its sign
	Grab bool `retick:"press"`
}

type State struct {
	World *box2d.B2World
	Mill  *box2d.B2Body
	Cargo []*Cargo
	// Cranes has one for each seat that is taken.
	Cranes    map[int]*Crane
	Scores    [2]int
	TicksLeft int

	made uint32 // counts cargo
	luck core.Rand
}

// The events. Their values are the place, in centimetres.
const (
	Scored core.EventKind = iota // its subject is the team
	Exploded
)

// Vet reads Box2D too. Its counters change no match, but they race when two matches step at once, so under -race the
// tests must step one at a time.
//
//retick:allow kind=outside-state package=github.com/ByteArena/box2d counters that nothing reads, and a table that init has filled
//retick:allow kind=clock package=github.com/ByteArena/box2d it only times itself, into a field that is left out
//retick:allow kind=memory-layout package=github.com/ByteArena/box2d a contact's key is only compared for equality
//retick:allow kind=unstable-sort package=github.com/ByteArena/box2d pairs that tie are equal

var Game = core.Must(core.NewLoadedGame(core.Info{Name: "crates", TickRate: TickRate, MaxSeats: Seats}, load, start, step, over, box2dOptions...))

// box2dOptions are all that Retick has to be told about the library.
var box2dOptions = []core.Option{
	core.Holds(
		new(box2d.B2CircleShape), new(box2d.B2PolygonShape),
		new(box2d.B2CircleContact), new(box2d.B2PolygonContact), new(box2d.B2PolygonAndCircleContact),
		new(box2d.B2RevoluteJoint), new(box2d.B2RopeJoint), new(box2d.B2WeldJoint),
	),
	core.LeaveOut("box2d.B2World.M_profile"), // how long the last step took
}

func load(_ core.Revision, setup Setup, _ core.Assets) (*Setup, error) {
	if setup.Cargo > maxCargo {
		return nil, fmt.Errorf("there is room for %d pieces of cargo, not %d", maxCargo, setup.Cargo)
	}
	return &Setup{Cargo: cmp.Or(setup.Cargo, defaultCargo), Seconds: cmp.Or(setup.Seconds, defaultSeconds)}, nil
}

func start(setup *Setup, opening core.Opening) State {
	s := State{World: newWorld(), Cranes: map[int]*Crane{}, TicksLeft: int(setup.Seconds) * TickRate, luck: core.NewRand(opening.Seed, 0)}
	s.Mill = buildYard(s.World)
	const columns = 24
	for i := range int(setup.Cargo) {
		s.addCargo(vec((float64(i%columns)-columns/2+0.5)*1.3, 7+float64(i/columns)*1.3))
	}
	return s
}

func step(s *State, setup *Setup, frame *core.Frame[Input]) {
	for seat, input := range frame.Inputs {
		switch crane, taken := s.Cranes[seat], frame.Marks.Of(seat) != core.Empty; {
		case crane == nil && taken:
			s.Cranes[seat] = newCrane(s.World, seat)
		case crane != nil && !taken:
			crane.remove(s.World)
			delete(s.Cranes, seat)
		case crane != nil:
			crane.fly(s.World, input)
		}
	}
	s.World.Step(1.0/TickRate, 8, 3)
	s.moveCargo(frame)
	if len(s.Cargo) < int(setup.Cargo) && frame.Tick%3 == 0 {
		s.addCargo(vec(float64(s.luck.Between(-1000, 1000))/100, Height+1))
	}
	s.TicksLeft--
}

func over(s *State) bool { return s.TicksLeft <= 0 }
