package weekend

import (
	"errors"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// MaxRounds is the longest calendar.
const MaxRounds = 30

// Championship is a weekend at each track of a calendar, against the field that [sim.RacerName] names.
type Championship struct {
	// Revision is that of the rules that it began under, and so of every match. Zero means 1.
	Revision core.Revision `msgpack:"revision" json:"revision,omitempty"`
	// Seed gives each match its own.
	Seed uint64 `msgpack:"seed" json:"seed"`
	// Calendar lists the ids of built-in tracks.
	Calendar []string `msgpack:"calendar" json:"calendar"`
	// Weekend is every round's, but for its track.
	Weekend Weekend `msgpack:"weekend" json:"weekend"`
}

// DefaultCalendar is the five rounds that a championship is first offered.
func DefaultCalendar() []string { return FullCalendar()[:5] }

// FullCalendar lists every built-in circuit.
func FullCalendar() []string {
	var calendar []string
	for _, info := range track.Builtins() {
		if info.Class == track.Circuit {
			calendar = append(calendar, info.ID)
		}
	}
	return calendar
}

// Validate reports the first thing that would keep a match of the championship from starting.
func (c *Championship) Validate() error {
	if err := sim.Game.CanRun(sim.Game.Name, max(c.Revision, 1)); err != nil {
		return err
	}
	switch {
	case len(c.Calendar) == 0 || len(c.Calendar) > MaxRounds:
		return fmt.Errorf("a championship has 1 to %d rounds, not %d", MaxRounds, len(c.Calendar))
	case c.Weekend.Race.CustomTrack != core.AssetID{}:
		return errors.New("a championship is run on built-in tracks")
	}
	if first := c.Weekend.Race.FirstRevision(); first > max(c.Revision, 1) {
		return fmt.Errorf("its picks came with revision %d of the rules", first)
	}
	for n := range c.Matches() {
		match, _ := c.Next(make([][]sim.Result, n))
		if err := match.Setup.Validate(); err != nil {
			return fmt.Errorf("round %d: %w", match.Round+1, err)
		}
	}
	return nil
}

// Matches returns how many matches the whole championship has.
func (c *Championship) Matches() int { return len(c.Calendar) * len(c.Weekend.Sessions()) }

// Match is one session of one round.
type Match struct {
	// Round is an index into the calendar.
	Round    int
	Revision core.Revision
	Seed     uint64
	Setup    sim.Setup
}

// Spec describes the match, with so many seats, under the championship's revision.
func (m Match) Spec(seats int) (core.Spec, error) {
	spec, err := sim.Game.Spec(m.Seed, seats, m.Setup)
	spec.Revision = m.Revision
	return spec, err
}

// Next returns the match that follows those whose results are given, or false once the last race has been run.
func (c *Championship) Next(earlier [][]sim.Result) (Match, bool) {
	if len(earlier) >= c.Matches() {
		return Match{}, false
	}
	weekend, sessions := c.Weekend, len(c.Weekend.Sessions())
	round := len(earlier) / sessions
	weekend.Race.Track = c.Calendar[round]
	var orders []Order
	for _, results := range earlier[round*sessions:] {
		orders = append(orders, OrderOf(results))
	}
	setup, _ := weekend.Next(orders)
	seeds := core.NewRand(c.Seed, uint64(len(earlier)))
	return Match{Round: round, Revision: max(c.Revision, 1), Seed: seeds.Uint64(), Setup: setup}, true
}

// Standings returns the table from the results of every match so far. It is empty until a race has been run.
func (c *Championship) Standings(earlier [][]sim.Result) []Standing {
	var races [][]sim.Result
	sessions := len(c.Weekend.Sessions())
	for round := range min(len(earlier), c.Matches()) / sessions {
		races = append(races, earlier[(round+1)*sessions-1])
	}
	return Standings(races)
}
