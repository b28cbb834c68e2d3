package career

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

const (
	// MaxSeasons is when the player retires, aged 41.
	MaxSeasons = 25
	// yearsBefore is how long the sport has run when the player comes to it, so that its best drivers have the best seats.
	yearsBefore = 12
	// wetRounds is in rounds of a hundred.
	wetRounds = 25
)

// Terms is what the player chooses as a career begins.
type Terms struct {
	// Revision is that of the rules of every session.
	Revision core.Revision `msgpack:"revision"`
	Seed     uint64        `msgpack:"seed"`
	Name     string        `msgpack:"name"`
	// Talent is the player's ratings at their best, from 1 to [sim.MaxRating]. It counts when a bot drives their car.
	Talent uint8 `msgpack:"talent"`
	// Weekend has the picks of every round. It names no track, vehicle or driver, and with Rain some rounds are wet.
	Weekend weekend.Weekend `msgpack:"weekend"`
}

// Career is the sport at one moment. It never changes: each session and each contract gives a new one.
type Career struct {
	Terms
	// Year counts the player's seasons from one, and is zero until they first sign.
	Year    int
	Drivers []Driver
	Teams   [teamCount]Team
	// Results holds those of this year's sessions.
	Results [][]sim.Result
	// Past holds each of the player's finished seasons, with the tables of every tier.
	Past [][TierCount]Tables
	// Moves is what the market did before this year.
	Moves []Move

	// final is this year's tables, and is nil while its season is under way.
	final *[TierCount]Tables
}

// stream keeps the draws for one purpose apart from the rest.
type stream uint64

const (
	foundingStream stream = iota
	seasonStream
	weatherStream
	formStream
	designStream
	retirementStream
	newcomerStream
)

func (c *Career) draws(purpose stream, index int) *core.Rand {
	return new(core.NewRand(c.Seed, uint64(purpose)<<32|uint64(c.Year+yearsBefore)<<16|uint64(index)))
}

// New returns a career in which the player has yet to sign for a team.
func New(terms Terms) (*Career, error) {
	if err := terms.check(); err != nil {
		return nil, err
	}
	talent := int(terms.Talent)
	c := &Career{Terms: terms, Year: -yearsBefore}
	c.Drivers = []Driver{{Name: terms.Name, Age: debutAge - 1, pace: talent, consistency: talent, racecraft: talent}}
	draws := c.draws(foundingStream, 0)
	for id := range c.Teams {
		c.Teams[id] = Team{middlingCar, middlingCar, middlingCar, [2]DriverID{c.addDriver(draws), c.addDriver(draws)}}
		for _, driver := range c.Teams[id].Seats {
			c.Drivers[driver].Age += int(draws.Below(10))
		}
	}
	for c.closeSeason(); c.Year < 0; c.closeSeason() {
		c = c.winter(NoTeam).Career
	}
	season := c.championship(0)
	return c, season.Validate()
}

func (t *Terms) check() error {
	switch race := &t.Weekend.Race; {
	case t.Name == "" || len(t.Name) > core.MaxNameBytes:
		return fmt.Errorf("a driver's name has 1 to %d bytes", core.MaxNameBytes)
	case t.Talent < 1 || t.Talent > sim.MaxRating:
		return fmt.Errorf("talent runs from 1 to %d, not %d", sim.MaxRating, t.Talent)
	case race.Bots == sim.NoBots || race.Field != 0 || len(race.Drivers) > 0 || len(race.Grid) > 0:
		return errors.New("a career chooses its own field")
	}
	return (&sim.Setup{Drivers: []sim.Driver{{Name: t.Name}}}).Validate()
}

// Racing reports whether a season is under way. If not, the player has [Career.Offers], or has retired.
func (c *Career) Racing() bool { return c.final == nil }

// Team returns the player's team, which is [NoTeam] until they first sign.
func (c *Career) Team() TeamID { return c.TeamOf(Player) }

// Entry is a driver in a team's car.
type Entry struct {
	Driver DriverID
	Team   TeamID
}

// Field lists who races in a tier this year, by racer. Team-mates are side by side, and the player is first.
func (c *Career) Field(tier Tier) []Entry {
	field := make([]Entry, 0, sim.MaxRacers)
	for _, team := range tier.teams() {
		seats, at := c.Teams[team].Seats, len(field)
		if slices.Contains(seats[:], Player) {
			seats, at = [2]DriverID{Player, max(seats[0], seats[1])}, 0
		}
		field = slices.Insert(field, at, Entry{seats[0], team}, Entry{seats[1], team})
	}
	return field
}

func (c *Career) championship(tier Tier) weekend.Championship {
	series := tier.Series()
	season := weekend.Championship{Revision: c.Revision, Seed: c.draws(seasonStream, 0).Uint64(), Calendar: series.Calendar, Weekend: c.Weekend}
	race := &season.Weekend.Race
	race.Vehicle = series.Vehicle
	for _, entry := range c.Field(tier) {
		race.Drivers = append(race.Drivers, sim.Driver{
			Name: c.Drivers[entry.Driver].Name, Livery: entry.Team.Livery(), Vehicle: uint8(series.Vehicle), Ratings: c.Ratings(entry.Driver, entry.Team),
		})
	}
	return season
}

// Wet reports whether it rains in a round of this year.
func (c *Career) Wet(round int) bool {
	return c.Weekend.Race.Rain && c.draws(weatherStream, round).Chance(wetRounds, 100)
}

// Match returns the session of this year that follows so many others, or false if it is not yet due or there is none.
func (c *Career) Match(earlier int) (weekend.Match, bool) {
	if c.Year == 0 || earlier > len(c.Results) {
		return weekend.Match{}, false
	}
	season := c.championship(c.Team().Tier())
	match, due := season.Next(c.Results[:earlier])
	match.Setup.Rain = c.Wet(match.Round)
	return match, due
}

// With returns the career after the session that is due, whose results list every racer once. The last one ends the season.
func (c *Career) With(results []sim.Result) *Career {
	next := *c
	next.Results = append(slices.Clip(c.Results), results)
	if len(next.Results) == len(c.Team().Tier().Series().Calendar)*len(c.Weekend.Sessions()) {
		next.closeSeason()
		next.Past = append(slices.Clip(c.Past), *next.final)
	}
	return &next
}
