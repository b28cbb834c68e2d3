package main

import (
	"errors"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// runUp is how many ticks are drawn before a shot, so that marks and particles have built up.
const runUp = 60

// moment is one racer at one tick.
type moment struct {
	*sim.Racer
	kart   sim.Kart
	car    sim.Car
	index  int
	state  *sim.State
	course *sim.Course
	events []core.Event
}

// shot is a picture of the first moment, in any of some races, at which something is so.
type shot struct {
	name  string
	races []race
	when  func(m moment) bool
	// after is how many ticks later the picture is taken.
	after   int
	options view.Options
	// views is how many racers are followed, if more than one.
	views int
	ghost bool
	// size replaces the usual size, unless it is zero.
	size image.Point
}

func (s *shot) find() (r race, tick, racer int, err error) {
	for _, r := range s.races {
		match, step, err := r()
		for more := true; err == nil && more; more, err = step() {
			m := moment{state: sim.Game.State(match), course: sim.CourseOf(match), events: match.Events()}
			for m.index = range m.state.Racers {
				if m.Racer = &m.state.Racers[m.index]; len(m.state.Karts) > 0 {
					m.kart = m.state.Karts[m.index]
				} else {
					m.car = m.state.Cars[m.index]
				}
				if s.when(m) {
					return r, int(match.Tick()) + s.after, m.index, nil
				}
			}
		}
		if err != nil {
			return nil, 0, 0, err
		}
	}
	return nil, 0, 0, errors.New("it happens in none of the races")
}

func (s *shot) take(size image.Point) (*image.RGBA, error) {
	r, tick, racer, err := s.find()
	if err != nil {
		return nil, err
	}
	match, step, err := r()
	if err != nil {
		return nil, err
	}
	v, err := view.New(view.Config{Match: match})
	if err != nil {
		return nil, err
	}
	defer v.Close()
	v.Options = s.options
	for i := range max(s.views, 1) {
		v.Options.Follow = append(v.Options.Follow, (racer+i)%len(sim.Game.State(match).Racers))
	}

	if s.size != (image.Point{}) {
		size = s.size
	}
	screen, thumbnail := ebiten.NewImage(size.X, size.Y), ebiten.NewImage(16, max(16*size.Y/size.X, 1))
	defer screen.Deallocate()
	v.Options.Scale, v.Options.Unhurried = 1, true
	for more := true; more && int(match.Tick()) < tick; {
		if more, err = step(); err != nil {
			return nil, err
		}
		if int(match.Tick()) < tick-runUp {
			continue
		}
		state := sim.Game.State(match)
		v.Show(state, int(match.Tick()), false)
		if s.ghost {
			v.ShowGhost(ghostAhead(state, racer), 0)
		}
		for _, event := range match.Events() {
			v.Event(event)
		}
		v.Draw(thumbnail, 1)
	}
	v.Options.Scale = 2
	v.Draw(screen, 1)
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	return picture, nil
}

// ghostAhead stands in for a faster run: the same racer, a tenth of a second on and to one side.
func ghostAhead(state *sim.State, racer int) *sim.State {
	ghost := state.Racers[racer]
	ghost.Pos.X, ghost.Pos.Y = ghost.Pos.X+ghost.Vel.X/8-ghost.Vel.Y/16, ghost.Pos.Y+ghost.Vel.Y/8+ghost.Vel.X/16
	return &sim.State{Racers: []sim.Racer{ghost}}
}
