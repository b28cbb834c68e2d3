package lobby

import (
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// gridStream is the seed's random stream for the draw of the grid.
const gridStream = 0x67726964

// Plan seats the players in order of arrival, and draws lots for their places at the front of the grid. A later
// session of a weekend keeps their seats, and starts in the order that the one before ended in.
func (Rules) Plan(draft room.Draft) (room.Plan, error) {
	var plan room.Plan
	race, err := picks.Decode[picks.Race](draft.Picks)
	if err != nil {
		return plan, err
	}
	race, setup, err := resolve(race, draft.Assets)
	if err != nil {
		return plan, err
	}
	seats, newcomers := seatPlayers(draft)
	if err := dress(&setup, seats, draft.Players); err != nil {
		return plan, err
	}
	if len(draft.Earlier) == 0 {
		setup.Grid = drawLots(draft.Seed, len(seats))
	} else if setup.Grid, err = carryOrder(draft.Earlier[len(draft.Earlier)-1], newcomers); err != nil {
		return plan, err
	}

	if w, ok := WeekendOf(race, setup); ok {
		stages, at := StagesOf(w), len(draft.Earlier)
		if draft.Skip || at >= len(stages) {
			at = len(stages) - 1
		}
		// A session that is passed over leaves the order as it is.
		setup, _ = w.Next(slices.Repeat([]weekend.Order{setup.Grid}, at))
		plan.Label, plan.More = stages[at].Label, at+1 < len(stages)
	} else if setup.Class.HasSessions() && race.Format == picks.FreePractice {
		setup.Session, setup.Minutes, plan.Label = sim.Practice, uint8(race.Minutes), sim.Practice.Title()
	}

	// Bots get empty seats, so that any of them can be taken over in the replay.
	plan.Seats = seats
	plan.Spec, err = sim.Game.Spec(draft.Seed, min(setup.RacerCount(max(len(seats), len(setup.Grid))), sim.MaxSeats), setup, draft.Assets...)
	return plan, err
}

// seatPlayers gives each player the seat that they last had in the weekend. Those who had none, or whose seat has
// since gone to another, take the first that are free, and those seats are the newcomers.
func seatPlayers(draft room.Draft) (seats []message.PlayerID, newcomers []uint8) {
	seats = make([]message.PlayerID, sim.MaxSeats)
	for _, result := range slices.Backward(draft.Earlier) {
		for _, player := range draft.Players {
			if seat := slices.Index(result.Players, player.ID); seat >= 0 && seats[seat] == 0 && !slices.Contains(seats, player.ID) {
				seats[seat] = player.ID
			}
		}
	}
	for _, player := range draft.Players {
		if free := slices.Index(seats, 0); free >= 0 && !slices.Contains(seats, player.ID) {
			seats[free], newcomers = player.ID, append(newcomers, uint8(free))
		}
	}
	for len(seats) > 0 && seats[len(seats)-1] == 0 {
		seats = seats[:len(seats)-1]
	}
	return seats, newcomers
}

// dress gives the setup its drivers. Bots drive the first player's vehicle, in the liveries that are left.
func dress(setup *sim.Setup, seats []message.PlayerID, players []message.Player) error {
	var chosen sim.Setup
	for _, player := range players {
		driver, err := picks.Decode[picks.Driver](player.Picks)
		if err != nil {
			return err
		}
		if !setup.Class.HasVehicles() {
			driver = picks.Driver{Livery: driver.Livery}
		}
		chosen.Drivers = append(chosen.Drivers, carOf(driver))
	}
	chosen.Vehicle = sim.Vehicle(chosen.Driver(0).Vehicle)
	setup.Vehicle = chosen.Vehicle
	nextBot := len(players)
	for _, id := range seats {
		index := slices.IndexFunc(players, func(p message.Player) bool { return p.ID == id })
		if index < 0 {
			index, nextBot = nextBot, nextBot+1
		}
		setup.Drivers = append(setup.Drivers, chosen.Driver(index))
	}
	return nil
}

func carOf(driver picks.Driver) sim.Driver {
	return sim.Driver{Livery: driver.Livery, Vehicle: driver.Vehicle, Trim: driver.Trim, Compound: input.Compound(driver.Compound)}
}

func drawLots(seed uint64, seats int) (grid []uint8) {
	lots := core.NewRand(seed, gridStream)
	for seat := range seats {
		grid = slices.Insert(grid, int(lots.Below(int32(seat)+1)), uint8(seat))
	}
	return grid
}

// carryOrder returns the order of a result. Newcomers go to the back, as the places of their cars are not theirs.
func carryOrder(last message.Result, newcomers []uint8) ([]uint8, error) {
	standings, err := picks.Decode[picks.Standings](last.Data)
	var order []uint8
	for _, standing := range standings {
		if racer := uint8(standing.Racer); !slices.Contains(newcomers, racer) {
			order = append(order, racer)
		}
	}
	return append(order, newcomers...), err
}
