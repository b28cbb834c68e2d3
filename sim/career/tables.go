package career

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

// Tables is how one tier stands in one year.
type Tables struct {
	Tier Tier
	// Drivers and Teams are leader first. A team's line names no driver, and has the places of both its cars.
	Drivers, Teams []Line
}

// Line is a row of a table.
type Line struct {
	Entry
	weekend.Standing
	// Place counts from one, and Aim is the place that the team asks of a driver.
	Place, Aim int
}

// Tables returns those of the player's championship so far. Call it once they have signed.
func (c *Career) Tables() Tables {
	tier := c.Team().Tier()
	season := c.championship(tier)
	return c.tables(tier, season.Standings(c.Results))
}

func (c *Career) tables(tier Tier, standings []weekend.Standing) Tables {
	t, field := Tables{Tier: tier}, c.Field(tier)
	if len(standings) == 0 {
		// Before the first race the order is the one that the cars promise.
		for racer := range field {
			standings = append(standings, weekend.Standing{Racer: racer})
		}
		slices.SortStableFunc(standings, func(a, b weekend.Standing) int {
			return c.CarRank(field[a.Racer].Team) - c.CarRank(field[b.Racer].Team)
		})
	}
	for i, standing := range standings {
		entry := field[standing.Racer]
		t.Drivers = append(t.Drivers, Line{entry, standing, i + 1, c.Aim(entry.Team)})
	}
	for i, standing := range weekend.TeamStandings(standings) {
		t.Teams = append(t.Teams, Line{Entry: Entry{vacant, field[standing.Racer].Team}, Standing: standing, Place: i + 1})
	}
	return t
}

// Report is a driver's season beside that of their team-mate.
type Report struct {
	Line
	Mate Line
	// Ahead and Behind count the races that they ended ahead of their team-mate, and behind.
	Ahead, Behind int
}

// Report returns that of a driver, or false if they are not in the table.
func (t *Tables) Report(driver DriverID) (Report, bool) {
	at := slices.IndexFunc(t.Drivers, func(l Line) bool { return l.Driver == driver })
	if at < 0 {
		return Report{}, false
	}
	r := Report{Line: t.Drivers[at]}
	r.Mate = t.Drivers[slices.IndexFunc(t.Drivers, func(l Line) bool { return l.Team == r.Team && l.Driver != driver })]
	const retired = sim.MaxRacers + 1
	for round, place := range r.Places {
		switch cmp.Compare(cmp.Or(place, retired), cmp.Or(r.Mate.Places[round], retired)) {
		case -1:
			r.Ahead++
		case 1:
			r.Behind++
		}
	}
	return r, true
}

// MetAim reports whether the driver stands where the team asks, or higher.
func (r Report) MetAim() bool { return r.Place <= r.Aim }

// BeatMate reports whether the driver stands above their team-mate.
func (r Report) BeatMate() bool { return r.Place < r.Mate.Place }

// closeSeason fixes the year's tables.
func (c *Career) closeSeason() {
	c.final = new([TierCount]Tables)
	for tier := range TierCount {
		if c.Year > 0 && tier == c.Team().Tier() {
			c.final[tier] = c.Tables()
			continue
		}
		races := make([][]sim.Result, len(tier.Series().Calendar))
		for round := range races {
			races[round] = c.onForm(tier, round)
		}
		c.final[tier] = c.tables(tier, weekend.Standings(races))
	}
}

// onForm draws the order of a race in a tier that the player is not in, from ratings and luck. To drive those too would
// triple the wait for a season.
func (c *Career) onForm(tier Tier, round int) []sim.Result {
	const luck, failures = 90, 700
	draws := c.draws(formStream, int(tier)*weekend.MaxRounds+round)
	var form [sim.MaxRacers]int32
	results := make([]sim.Result, sim.MaxRacers)
	for racer, entry := range c.Field(tier) {
		r := c.Ratings(entry.Driver, entry.Team)
		form[racer] = 3*int32(r.Power) + 3*int32(r.Grip) + 4*int32(r.Pace) + int32(r.Racecraft) + 2*luck -
			draws.Below(luck) - draws.Below(luck+sim.MaxRating-int32(r.Consistency))
		results[racer] = sim.Result{Racer: racer, Retired: draws.Chance(sim.MaxRating-int32(r.Reliability), failures)}
		if results[racer].Retired {
			form[racer] = -luck
		}
	}
	slices.SortStableFunc(results, func(a, b sim.Result) int { return cmp.Compare(form[b.Racer], form[a.Racer]) })
	for rank := range results {
		results[rank].Place = rank + 1
	}
	return results
}
