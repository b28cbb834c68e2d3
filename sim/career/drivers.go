package career

import (
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// DriverID counts everyone who has ever had a seat.
type DriverID int

const (
	// Player is the player's driver, and also their racer in every session.
	Player DriverID = 0
	// vacant marks a seat while the market is open.
	vacant DriverID = -1
)

// The course of a driver's life.
const (
	debutAge = 17
	// A driver's ratings rise by yearlyGain until peakAge. After fadingAge they lose as much pace, and may retire.
	peakAge, fadingAge, yearlyGain = 25, 32, 3
)

// Driver is a person in the sport, or one who has left it.
type Driver struct {
	Name string
	Age  int
	// These are the ratings at their best.
	pace, consistency, racecraft int
	// reputation is what teams make of their results.
	reputation int
}

func (d *Driver) skills() sim.Ratings {
	rating := func(best int) uint8 {
		return uint8(min(max(best-yearlyGain*max(peakAge-d.Age, 0), 1), sim.MaxRating))
	}
	return sim.Ratings{Pace: rating(d.pace - yearlyGain*max(d.Age-fadingAge, 0)), Consistency: rating(d.consistency), Racecraft: rating(d.racecraft)}
}

// retires decides whether a bot stops this winter. Those who never reached the top stop sooner.
func (d *Driver) retires(draws *core.Rand, tier Tier) bool {
	return draws.Chance(int32(d.Age-fadingAge+3*int(TopTier-tier)), 8)
}

// The lists' lengths have no common factor, so no name comes twice in a career.
var (
	givenNames = strings.Fields(`Ada Bo Cleo Dev Edda Finn Gia Hugo Ines Juno Kit Lio Mina Nils Oona Pia Quin Rafa Suki Teo Uma Vik Wren Yara Zeb
		Asha Bram Cato Dara Emil Freya Gus Hana Ivo Jude Kofi Lena Mateo Nia Otto Priya Remy Sana Tomas Veda Xia Yusuf`)
	surnames = strings.Fields(`Larkspur Camshaw Tamarind Oxbow Pinion Vellum Sorrel Dovetail Marlin Thistle Gimbal Halcyon Tinder
		Capstan Yarrow Bellwether Ratchet Saltmarsh Kestrel Nettle Flywheel Isinglass Cinder Mallow Trunnion Arbor Skerry Lodestar
		Burdock Grommet Whimbrel Tolliver Quince Spindle Fathom Ormolu Plover Damson Keel Sextant Bracken Jessamy Ferrule Umber
		Windlass Caraway Dunlin Mandrel Heddle Rushlight Petrel Almandine Vane Tansy Eyot Gantry Noggin Samphire Inkwell Cleat Zircon`)
)

// addDriver brings a newcomer into the sport, without a seat.
func (c *Career) addDriver(draws *core.Rand) DriverID {
	n := len(c.Drivers) + int(c.Seed%1000)
	talent := draws.Between(50, 92)
	near := func() int { return int(talent + draws.Between(-8, 8)) }
	c.Drivers = append(c.Drivers, Driver{
		Name: givenNames[n%len(givenNames)] + " " + surnames[n%len(surnames)], Age: debutAge + int(draws.Below(3)),
		pace: near(), consistency: near(), racecraft: near(), reputation: newcomerReputation,
	})
	return DriverID(len(c.Drivers) - 1)
}
