package career

import (
	"strings"

	"github.com/retick/retick/sim"
)

// Tier is a championship. The lowest is zero.
type Tier int

// The sizes of the sport.
const (
	TierCount    Tier = 3
	TopTier           = TierCount - 1
	TeamsPerTier      = sim.MaxRacers / 2
	teamCount         = int(TierCount) * TeamsPerTier
)

// Series describes a tier.
type Series struct {
	Name    string
	Vehicle sim.Vehicle
	// Calendar lists the ids of its circuits.
	Calendar []string

	// Its teams wear the liveries from firstLivery on, and are named by the livery and this word.
	teamWord    string
	firstLivery int
	// carSpread is how far a car's ratings stray from the middle. In a junior series the driver counts for more.
	carSpread int32
}

var allSeries = [TierCount]Series{
	{"Three-wheeler Cup", sim.ThreeWheeler, strings.Fields("esses speedway causeway streets fjord"), "Garage", 10, 12},
	{"Truck Trophy", sim.Truck, strings.Fields("speedway alpine eight fjord forest aerodrome horseshoe esses"), "Haulage", 5, 18},
	{"World Championship", sim.Formula, strings.Fields("alpine causeway esses streets aerodrome eight forest speedway fjord horseshoe mountain"), "Racing", 0, 25},
}

// Series describes the tier. Its calendar is shared, and must not be changed.
func (t Tier) Series() Series { return allSeries[t] }

// teams lists the tier's teams.
func (t Tier) teams() []TeamID {
	teams := make([]TeamID, TeamsPerTier)
	for i := range teams {
		teams[i] = TeamID(int(t)*TeamsPerTier + i)
	}
	return teams
}
