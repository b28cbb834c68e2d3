package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// class is a kind of racing: how its racers move, and how its bots drive them. The race around it keeps the phases,
// seats, laps, standings, pit stops and rain. A class holds constants alone; what changes goes in a slice of its
// own in the State.
type class interface {
	// start adds the class's part to the first state. The grid is formed again in the first tick.
	start(s *State, c *Course)
	// botInput answers for any racer, whoever drives it, and changes nothing. A bot that needs a memory keeps it
	// up in step, for humans too.
	botInput(s *State, c *Course, racer int) input.Input
	// step runs one tick in any phase but the last, with each Racer.Input already chosen. It moves a racer by
	// changing Pos and calling settle, keeps it under pitSpeedLimit, and wears its tyres.
	step(r race)
	// obey carries out a running racer's command, if it is one of the class's own.
	obey(r race, racer int, command []byte)
	// service does the class's own work as a pit stop begins, and returns the ticks that this adds to it.
	service(r race, racer int) int16
	// timeLap is called as a racer ends a lap, before its clock restarts, and keepTime after each tick's scoring.
	timeLap(r race, racer int)
	keepTime(r race)
	// solvedLap is [Course.SolvedLap].
	solvedLap(c *Course, racer int) fixed.Num
}

// classTraits is what is known of a class before a race is loaded.
type classTraits struct {
	gridSize           int
	vehicles, sessions bool
	load               func(*tuning, *Course) class
}

func (c Class) traits() classTraits {
	if c == KartClass {
		return classTraits{gridSize: MaxKarts, load: func(t *tuning, c *Course) class { return loadKarts(t.karts, c) }}
	}
	return classTraits{
		gridSize: MaxRacers, vehicles: true, sessions: true, load: func(t *tuning, c *Course) class { return loadCars(t.cars, c) },
	}
}

// SolvedLap returns the seconds that a racer's vehicle would take over a flying lap of the racing line, at its limit
// everywhere. It may walk the whole lap.
func (c *Course) SolvedLap(racer int) fixed.Num { return c.class.solvedLap(c, racer) }

// botLevel returns the level of the bots that drive, stand-ins included.
func (c *Course) botLevel() BotLevel {
	if c.Setup.Bots == NoBots {
		return Pro
	}
	return c.Setup.Bots
}
