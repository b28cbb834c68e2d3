package controls

import (
	"time"

	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
)

// orderTime is how long an order is taken to be on its way. Commands are never predicted, so the next press within it
// builds on that order, and not on a race that has yet to show it.
const orderTime = time.Second

// Radio makes commands of one driver's orders. The zero value has given none.
type Radio struct {
	asked   feed.Feed
	askedAt time.Time
}

// Expecting returns the racer as it will be once the orders on their way have arrived.
func (r *Radio) Expecting(racer feed.Feed) feed.Feed {
	if time.Since(r.askedAt) < orderTime {
		racer.Systems = racer.Systems&^feed.PitRequested | r.asked.Systems&feed.PitRequested
		racer.Compound, racer.NextCompound, racer.BatteryMode = r.asked.Compound, r.asked.NextCompound, r.asked.BatteryMode
	}
	return racer
}

// Works reports whether an action does anything for a racer.
func Works(action Action, racer feed.Feed) bool {
	car, parked, pitLane := racer.Flags.Has(feed.Car), racer.Extras.Has(feed.Parked), racer.Extras.Has(feed.HasPitLane)
	switch {
	case action == Hop:
		return !car || racer.Extras.Has(feed.HasWing)
	case action == Item:
		return !car || racer.Extras.Has(feed.HasBattery)
	case action == Reset:
		return racer.Flags.Has(feed.MayReset)
	case action == Mode:
		return racer.Systems.Has(feed.BatteryModes)
	case action == Pit:
		return racer.Systems.Has(feed.Compounds) && pitLane && !parked
	case action == Tyres:
		return racer.Systems.Has(feed.Compounds) && (pitLane || parked)
	case action == GearUp || action == GearDown || action.gear() > 0:
		return racer.Systems.Has(feed.ManualGears)
	default:
		return true
	}
}

// Command returns the command for an order, or nil if it would do nothing.
func (r *Radio) Command(action Action, racer feed.Feed) (command []byte) {
	switch racer = r.Expecting(racer); {
	case !action.IsOrder() || !Works(action, racer):
		return nil
	case action.gear() > 0:
		return input.GearCommand(action.gear())
	case action == Mode:
		racer.BatteryMode = (racer.BatteryMode + input.BatteryModeCount - 1) % input.BatteryModeCount
		command = input.BatteryCommand(racer.BatteryMode)
	case action == Tyres && racer.Extras.Has(feed.Parked):
		racer.Compound = racer.Compound%input.Wet + 1
		command = input.PitCommand(racer.Compound)
	case action == Pit && racer.Systems.Has(feed.PitRequested):
		racer.Systems, racer.NextCompound = racer.Systems&^feed.PitRequested, input.Standard
		command = input.StayOutCommand()
	default:
		if action == Tyres {
			racer.NextCompound = (racer.NextCompound + 1) % input.CompoundCount
		}
		racer.Systems |= feed.PitRequested
		command = input.PitCommand(racer.NextCompound)
	}
	r.asked, r.askedAt = racer, time.Now()
	return command
}
