package sim

import (
	"cmp"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// Game is the racing game.
var Game = core.Must(core.NewLoadedGame(
	core.Info{Name: "retick-racing", Revision: Revision, TickRate: TickRate, MaxSeats: MaxSeats}, load, start, step, over))

// Course is everything about a race that does not change.
type Course struct {
	// Setup has its number of laps filled in, and for a timed session its minutes and the most laps that they could hold.
	Setup Setup
	Track *track.Track

	rules raceTuning
	class class
}

// CourseOf returns the course of a match of [Game].
func CourseOf(match *core.Match) *Course { return match.Data().(*Course) }

// Names returns the names that a match gives its racers, for [RacerName]: a seat's, or else that in the setup.
func Names(match *core.Match) []string {
	names := make([]string, MaxRacers)
	copy(names, match.Spec().Names)
	for racer, driver := range CourseOf(match).Setup.Drivers {
		names[racer] = cmp.Or(names[racer], driver.Name)
	}
	return names
}

// BotInput returns what a bot would do in the next tick in a racer's place, whoever drives it. It changes nothing.
func (c *Course) BotInput(s *State, racer int) input.Input { return c.class.botInput(s, c, racer) }

// race is one tick's view of a match.
type race struct {
	*State
	*Course
	frame *core.Frame[input.Input]
}

func load(revision core.Revision, setup Setup, assets core.Assets) (*Course, error) {
	if err := setup.Validate(); err != nil {
		return nil, err
	}
	if first := setup.FirstRevision(); revision < first {
		return nil, fmt.Errorf("its picks came with revision %d of the rules, and it names revision %d", first, revision)
	}
	setup.Laps = cmp.Or(setup.Laps, DefaultLaps)
	setup.Compounds = setup.Compounds && setup.Class.HasVehicles()
	setup.Tyres = setup.Tyres || setup.Compounds
	tables := tuningFor(revision)
	course := &Course{Setup: setup, rules: tables.race}
	var err error
	if course.Track, err = setup.loadTrack(assets); err != nil {
		return nil, err
	}
	course.class = setup.Class.traits().load(tables, course)
	return course, nil
}

func start(c *Course, opening core.Opening) State {
	count := min(c.Setup.RacerCount(opening.Seats), len(c.Track.Grid))
	s := State{
		Seed:      opening.Seed,
		TicksLeft: c.raceCap(),
		Racers:    make([]Racer, count),
		Order:     make([]uint8, count),
		laps:      make([]LapRecord, count*int(c.Setup.Laps)),
	}
	for i := range s.Racers {
		s.Racers[i] = Racer{Lap: 1, TyreLife: fixed.One, Gear: 1}
	}
	c.planRain(&s)
	c.formGrid(&s)
	c.class.start(&s, c)
	return s
}

func step(s *State, c *Course, frame *core.Frame[input.Input]) {
	if s.Phase == Finished {
		return
	}
	r := race{s, c, frame}
	r.readSeats()
	if s.Tick == 0 {
		// Only the first frame says which seats hold humans.
		c.formGrid(s)
	}
	r.takeCommands()
	r.takeInputs()
	c.class.step(r)
	if s.Phase != Countdown {
		r.followRacers()
		r.rain()
	}
	if r.scoring() {
		r.score()
		c.class.keepTime(r)
	}
	r.advancePhase()
	s.Tick++
}

// followRacers applies the rules that every class shares to where its racers have got to.
func (r *race) followRacers() {
	pits := r.Track.HasPit()
	for i := range r.Racers {
		racer := &r.Racers[i]
		runDown(&racer.Respawned)
		if racer.losingGround {
			r.watchDirection(i)
		}
		if pits && r.concernsPit(racer) {
			r.runPit(i)
		}
	}
}

func over(s *State) bool { return s.Phase == Finished }
