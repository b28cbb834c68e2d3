// Package field keeps the view's copy of a race, and turns its ticks into smooth motion.
package field

import (
	"slices"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
)

// longestStep is long enough for all that eases to arrive, so a jump in time needs no other handling.
const longestStep = 1

// Field is a race as it is seen.
type Field struct {
	Course *sim.Course
	World  *world.World
	// State is a copy of the latest state. Its unexported parts are not to be used.
	State  sim.State
	Racers []Racer
	// Ghost is a racer from another match, if Haunted.
	Ghost   Racer
	Haunted bool
	Wheel   sim.Wheel
	// SafetyCar means something only while the state has it visible.
	SafetyCar geom.Frame

	// Seconds is the race's own time, which every animation follows, so pausing and slow motion need no more work.
	// Step is how far it moved, either way, for this frame.
	Seconds, Step float32
	render.Weather
	// Backwards is set while time runs backwards.
	Backwards bool

	tick, ticks int
	fraction    float32
	// settled is false until the first frame after a jump.
	settled     bool
	runaway     trace
	items       *vehicle.Items
	crew, flags scenery.Model
	props       props
	forecast    render.Weather
	control     control
}

// New makes the field of a course in its world, for a match's first state and its seats' names.
func New(course *sim.Course, w *world.World, state *sim.State, names []string) *Field {
	f := &Field{
		Course: course, World: w, Racers: make([]Racer, len(state.Racers)),
		Seconds: -longestStep, items: vehicle.ItemModels(), crew: scenery.Person(false), flags: scenery.Person(true),
	}
	teams := make([]geom.Colour, len(f.Racers))
	for i := range f.Racers {
		f.Racers[i] = newRacer(i, sim.RacerName(names, i), kindOf(state, i), sim.Liveries()[course.Setup.Driver(i).Livery])
		teams[i] = f.Racers[i].Colour
		if slices.Contains(teams[:i], teams[i]) {
			f.Racers[i].livery.markSecondCar()
		}
	}
	w.PaintGarages(teams)
	if course.Setup.RaceControl && len(state.Cars) > 0 {
		f.control = newControl(w.Course)
	}
	f.Show(state, int(state.Tick), false)
	return f
}

func kindOf(state *sim.State, racer int) vehicle.Kind {
	if racer < len(state.Cars) {
		return vehicle.Formula + vehicle.Kind(state.Cars[racer].Vehicle)
	}
	return vehicle.Kart
}

// Jump makes the next state appear at once, with nothing smoothed.
func (f *Field) Jump() { f.settled = false }

// Show takes a state. Rewound says that it does not follow from the last one.
func (f *Field) Show(state *sim.State, tick int, rewound bool) {
	old := f.State
	f.State = *state
	s := &f.State
	s.Racers, s.Order, s.Karts = append(old.Racers[:0], s.Racers...), append(old.Order[:0], s.Order...), append(old.Karts[:0], s.Karts...)
	s.Cars, s.Control.Debris = append(old.Cars[:0], s.Cars...), append(old.Control.Debris[:0], s.Control.Debris...)
	s.Hazards, s.Homings = append(old.Hazards[:0], s.Hazards...), append(old.Homings[:0], s.Homings...)
	s.CoinsBack, s.BoxesBack = append(old.CoinsBack[:0], s.CoinsBack...), append(old.BoxesBack[:0], s.BoxesBack...)

	f.ticks, f.tick = tick-f.tick, tick
	for i := range f.Racers {
		f.Racers[i].take(state, i, f.ticks, rewound, !f.settled)
	}
	wasRolling := f.Wheel.Rolling
	f.Wheel = f.Course.Wheel(state)
	f.runaway.follow(pose{pos: world.Point(f.Wheel.Pos, f.Wheel.Z)}, geom.Vec{}, f.ticks, false, !f.settled || !wasRolling)
	f.followSafetyCar(old.Control.SafetyCar.Phase, rewound)
	f.forecast = forecast(state, f.Course.Track)
}

// ShowGhost takes the state of the ghost's match, after Show. Nil hides the ghost.
func (f *Field) ShowGhost(state *sim.State, racer int) {
	was := f.Haunted
	if f.Haunted = state != nil && racer >= 0 && racer < len(state.Racers); f.Haunted {
		if kind := kindOf(state, racer); !was || kind != f.Ghost.Kind {
			f.Ghost = newRacer(0, "", kind, sim.Liveries()[0])
			f.Ghost.livery.haunt()
		}
		f.Ghost.take(state, racer, f.ticks, false, !f.settled || !was)
	}
}

// Advance poses everything a fraction of the way from the tick before to the latest.
func (f *Field) Advance(fraction float32) {
	f.fraction = fraction
	seconds := (float32(f.tick) - 1 + fraction) / sim.TickRate
	f.Backwards = seconds < f.Seconds
	f.Step, f.Seconds = min(geom.Abs(seconds-f.Seconds), longestStep), seconds
	f.changeWeather()
	for i := range f.Racers {
		f.Racers[i].animate(f)
	}
	if f.Haunted {
		f.Ghost.animate(f)
	}
	f.SafetyCar = f.poseSafetyCar()
	f.settled = true
	s := &f.State
	f.World.Pose(f.Seconds, f.Cloud, s.Lights(), s.Phase == sim.Racing && s.PhaseTicks < 3*sim.TickRate)
}

// Draw queues the racers and the items. The camera follows one racer, perhaps from inside.
func (f *Field) Draw(s *render.Scene, followed int, inside bool) {
	// Only the nearest few are drawn in full, which bounds the cost of a full grid.
	var depths [sim.MaxRacers]float32
	seen := depths[:0]
	for i := range f.Racers {
		if r := &f.Racers[i]; !r.Car.Recovered && s.Sees(r.At, r.Shape.Length) {
			seen = append(seen, s.Origin.To(r.At))
		}
	}
	fineWithin := f.Racers[followed].fineReach(s)
	if most := int(1.2 + 4*geom.Sqrt(s.Detail)); len(seen) > most {
		slices.Sort(seen)
		fineWithin = min(fineWithin, seen[most])
	}
	for i := range f.Racers {
		f.Racers[i].draw(s, f, fineWithin, inside, i == followed)
	}
	if f.Haunted {
		f.Ghost.draw(s, f, fineWithin, inside, false)
	}
	f.drawCrews(s)
	if f.control.posts != nil {
		f.drawControl(s, &f.Racers[followed])
	}
	if len(f.State.Karts) > 0 {
		f.drawPickups(s)
		f.drawItems(s)
		f.drawRunaway(s)
	}
}

// LastLap reports whether a racer is on the last lap of a race of several.
func (f *Field) LastLap(r *Racer) bool {
	return !f.Course.Setup.Session.Timed() && r.Lap > 1 && r.Lap == f.Course.Setup.Laps && r.Status == sim.Running
}
