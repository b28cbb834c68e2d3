package career

import (
	"cmp"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// TeamID counts the teams of all tiers, from the lowest.
type TeamID int

// NoTeam is where a newcomer comes from, and where a driver goes who leaves the sport.
const NoTeam TeamID = -1

// Tier returns the championship that the team races in.
func (id TeamID) Tier() Tier { return Tier(int(id) / TeamsPerTier) }

// Livery returns the paint of both its cars.
func (id TeamID) Livery() uint8 { return uint8(id.Tier().Series().firstLivery + int(id)%TeamsPerTier) }

// Name returns the team's name.
func (id TeamID) Name() string {
	return sim.Liveries()[id.Livery()].Name + " " + id.Tier().Series().teamWord
}

// Team is two cars of one design, in one year.
type Team struct {
	// Power, Grip and Reliability are those of [sim.Ratings].
	Power, Grip, Reliability uint8
	Seats                    [2]DriverID
}

// middlingCar is the rating to which every design tends.
const middlingCar = 72

// redesign builds next year's car. It keeps most of its edge or its lag. The team that finished last may test the most.
func (t *Team) redesign(draws *core.Rand, spread int32, place int) {
	testing := (2*int32(place) - TeamsPerTier - 1) * spread / 90
	for _, rating := range []*uint8{&t.Power, &t.Grip, &t.Reliability} {
		edge := (int32(*rating)-middlingCar)*4/5 + testing + draws.Between(-spread*2/3, spread*2/3)
		*rating = uint8(middlingCar + min(max(edge, -spread), spread))
	}
}

// byCar lists a tier's teams from the quickest car down.
func (c *Career) byCar(tier Tier) []TeamID {
	speed := func(id TeamID) int { return int(c.Teams[id].Power) + int(c.Teams[id].Grip) }
	teams := tier.teams()
	slices.SortStableFunc(teams, func(a, b TeamID) int { return cmp.Compare(speed(b), speed(a)) })
	return teams
}

// CarRank returns how a team's car ranks for speed in its tier, from one.
func (c *Career) CarRank(team TeamID) int { return slices.Index(c.byCar(team.Tier()), team) + 1 }

// Aim returns the place in the drivers' table that a team asks of its drivers, which follows from its car.
func (c *Career) Aim(team TeamID) int { return min(max(2*c.CarRank(team), 3), sim.MaxRacers-3) }

// TeamOf returns the team that a driver has a seat in, or [NoTeam].
func (c *Career) TeamOf(driver DriverID) TeamID {
	return TeamID(slices.IndexFunc(c.Teams[:], func(t Team) bool { return slices.Contains(t.Seats[:], driver) }))
}

// Ratings returns those of a driver in a team's car, this year.
func (c *Career) Ratings(driver DriverID, team TeamID) sim.Ratings {
	car, ratings := c.Teams[team], c.Drivers[driver].skills()
	ratings.Power, ratings.Grip, ratings.Reliability = car.Power, car.Grip, car.Reliability
	return ratings
}
