// Package rules is Conquest, a strategy game: planets build ships, and players send fleets between them. All play is
// by commands, and the state holds slices that grow and shrink.
package rules

import (
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
)

const (
	// Radius is that of the galaxy, in pixels.
	Radius = 200
	// Neutral owns the planets that no seat does.
	Neutral = -1
	// MaxShips is where a planet stops building.
	MaxShips = 100

	tickRate       = 20
	planetsPerSeat = 5
	fleetSpeed     = 3 * fixed.One
	matchTicks     = 5 * 60 * tickRate
)

// Setup has nothing to choose.
type Setup struct{}

// Input is empty, because an order must be neither guessed nor lost. See [Order].
type Input struct{}

// State is the galaxy. Retick derives its deep copy, snapshot and checksum.
type State struct {
	Planets   []Planet
	Fleets    []Fleet
	TicksLeft int32
}

// Planet builds a ship every half second for its owner.
type Planet struct {
	At           fixed.Vec
	Owner, Ships int32
}

// Fleet is on its way to a planet.
type Fleet struct {
	At               fixed.Vec
	Owner, Ships, To int32
}

// Game steps 20 times a second, which is plenty for orders.
var Game = core.Must(core.NewGame(core.Info{Name: "conquest", MinSeats: 2, MaxSeats: 2, TickRate: tickRate}, start, step, over))

// Order returns the command that sends half of one planet's ships to another.
func Order(from, to int) []byte { return []byte{byte(from), byte(to)} }

// start draws one seat's share of the galaxy and turns it for each of the others, so that the map is fair.
func start(_ *Setup, opening core.Opening) State {
	s := State{TicksLeft: matchTicks}
	luck := core.NewRand(opening.Seed, 0)
	share := uint64(1<<32) / uint64(opening.Seats)
	for ring := range int32(planetsPerSeat) {
		distance, ships := fixed.FromInt(Radius-40*ring), luck.Between(4, 20)
		bearing := luck.Uint64() % share
		for seat := range uint64(opening.Seats) {
			planet := Planet{At: fixed.Angle(bearing + seat*share).Unit().Scale(distance), Owner: Neutral, Ships: ships}
			if ring == 0 {
				planet.Owner, planet.Ships = int32(seat), 40
			}
			s.Planets = append(s.Planets, planet)
		}
	}
	return s
}

func step(s *State, _ *Setup, frame *core.Frame[Input]) {
	s.TicksLeft--
	for _, command := range frame.Commands {
		s.launch(command)
	}
	for i := range s.Planets {
		if planet := &s.Planets[i]; planet.Owner != Neutral && planet.Ships < MaxShips && frame.Tick%(tickRate/2) == 0 {
			planet.Ships++
		}
	}
	for i := range s.Fleets {
		s.Fleets[i].fly(&s.Planets[s.Fleets[i].To])
	}
	s.Fleets = slices.DeleteFunc(s.Fleets, func(fleet Fleet) bool { return fleet.Ships == 0 })
}

// launch ignores all but a lawful order, since a command's bytes are whatever its sender likes.
func (s *State) launch(command core.Command) {
	if len(command.Data) != 2 {
		return
	}
	from, to := int(command.Data[0]), int(command.Data[1])
	if from == to || max(from, to) >= len(s.Planets) || s.Planets[from].Owner != int32(command.Seat) {
		return
	}
	home := &s.Planets[from]
	fleet := Fleet{At: home.At, Owner: home.Owner, Ships: home.Ships / 2, To: int32(to)}
	home.Ships -= fleet.Ships
	s.Fleets = append(s.Fleets, fleet)
}

func (f *Fleet) fly(target *Planet) {
	if way := target.At.Sub(f.At); way.Len() > fleetSpeed {
		f.At = f.At.Add(way.Unit().Scale(fleetSpeed))
		return
	}
	switch {
	case target.Owner == f.Owner:
		target.Ships += f.Ships
	case target.Ships >= f.Ships:
		target.Ships -= f.Ships
	default:
		target.Owner, target.Ships = f.Owner, f.Ships-target.Ships
	}
	f.Ships = 0
}

// over is true when time is up, or when one seat has every fleet and every planet that is not neutral.
func over(s *State) bool {
	var seats uint32
	for _, planet := range s.Planets {
		if planet.Owner != Neutral {
			seats |= 1 << planet.Owner
		}
	}
	for _, fleet := range s.Fleets {
		seats |= 1 << fleet.Owner
	}
	return s.TicksLeft <= 0 || seats&(seats-1) == 0
}
