package lobby

import (
	"math"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/transport/room"
)

const (
	earshotMetres = 30
	// hardestImpact is the strength, in centimetres a second, that a phone plays at its loudest.
	hardestImpact = 1500
)

// feeder keeps each seat's counts between feeds, and reads the rest from the state.
type feeder struct {
	state  *sim.State
	course *sim.Course
	feeds  [sim.MaxSeats]feed.Feed
}

// NewFeed implements room.Lobby.
func (Rules) NewFeed(match *core.Match) room.Feed {
	return &feeder{state: sim.Game.State(match), course: sim.CourseOf(match)}
}

func (f *feeder) Observe(match *core.Match) {
	f.state = sim.Game.State(match)
	for _, event := range match.Events() {
		racer := int(event.Subject)
		switch event.Kind {
		case sim.EventWall, sim.EventLand:
			f.hit(racer, event.Values[0])
		case sim.EventBump:
			f.hit(racer, event.Values[1])
			f.hit(int(event.Values[0]), event.Values[1])
		case sim.EventTyreStack:
			f.hit(racer, event.Values[1])
		case sim.EventDebrisHit:
			f.hit(racer, hardestImpact/3)
		case sim.EventSpin, sim.EventWreck:
			f.hit(racer, hardestImpact)
		case sim.EventCoin, sim.EventBox:
			if racer < len(f.feeds) {
				f.feeds[racer].Pickups++
			}
		}
	}
}

func (f *feeder) hit(racer int, strength int32) {
	if racer < len(f.feeds) {
		f.feeds[racer].Impacts++
		f.feeds[racer].Impact = share(float64(strength) / hardestImpact)
	}
}

// share scales a number from zero to one to a byte.
func share(x float64) uint8 { return uint8(math.MaxUint8 * min(max(x, 0), 1)) }

func (f *feeder) Append(dst []byte, seat int) []byte {
	describe(&f.feeds[seat], f.state, f.course, seat)
	return f.feeds[seat].Append(dst)
}

// FeedOf returns a racer as a phone would be told of it, but for the counts of what has happened to it.
func FeedOf(match *core.Match, racer int) (out feed.Feed) {
	describe(&out, sim.Game.State(match), sim.CourseOf(match), racer)
	return out
}

func describe(out *feed.Feed, state *sim.State, course *sim.Course, seat int) {
	racer := &state.Racers[seat]
	out.Extras = when(course.Track.HasPit(), feed.HasPitLane) | when(state.Phase == sim.Countdown, feed.Parked)
	out.Phase, out.Lights = feed.Phase(state.Phase), uint8(state.Lights())
	out.Place, out.Racers, out.Lap, out.Laps = racer.Place, uint8(len(state.Racers)), racer.Lap, uint8(state.LapCount())
	out.Speed = uint8(min(math.Abs(racer.Speed.Float()), math.MaxUint8))
	out.Revs, out.Slip, out.Gear, out.Surface = racer.Revs, racer.Slip, racer.Gear, feed.Surface(racer.Surface)

	out.Flags = when(racer.Air > 0, feed.Airborne) | when(racer.OnWall, feed.OnWall) | when(racer.WrongWay, feed.WrongWay) |
		when(racer.Pit != sim.OnTrack, feed.InPit) | when(racer.Status != sim.Running, feed.Done) | when(racer.Bot, feed.BotDriving)
	if seat < len(state.Karts) {
		kart := &state.Karts[seat]
		out.Item, out.Coins = feed.Item(kart.Item), kart.Coins
		out.Flags |= when(kart.Item != sim.NoItem && kart.ItemWait == 0, feed.ItemReady) | when(kart.Boost > 0, feed.Boosting) |
			when(kart.Drift != 0, feed.Drifting) | when(kart.Spin > 0, feed.Spinning) | when(kart.Warned, feed.Warned)
		out.Extras |= when(kart.Stall > 0, feed.Stalled)
	}
	if seat < len(state.Cars) {
		car := &state.Cars[seat]
		out.Battery, out.SecondsLeft = share(car.Battery.Float()), uint16((state.SessionLeft+sim.TickRate-1)/sim.TickRate)
		out.Flags |= feed.Car | when(course.Setup.Session.Timed(), feed.Timed) | when(car.Boosting, feed.Boosting) | when(car.Wrecked, feed.Spinning) |
			when(car.WingReady, feed.WingReady) | when(car.WingOpen, feed.WingOpen) | when(car.MayReset, feed.MayReset)
		info := car.Vehicle.Info()
		out.Extras |= when(info.HasWing, feed.HasWing) | when(info.HasBattery, feed.HasBattery) |
			when(car.InGarage, feed.Parked) | when(car.Assisting, feed.Assisting)
		out.Wetness = share(state.Wetness.Float())
		tellSystems(out, &course.Setup, racer, car)
	}
	hearRival(out, state.Racers, seat)
}

func tellSystems(out *feed.Feed, setup *sim.Setup, racer *sim.Racer, car *sim.Car) {
	out.Systems = when(setup.Compounds, feed.Compounds) | when(setup.ManualGears, feed.ManualGears) |
		when(setup.BatteryModes && car.Vehicle.Info().HasBattery, feed.BatteryModes) |
		when(racer.PitRequested, feed.PitRequested) | when(racer.RadioCall, feed.RadioCall) | when(car.Limiting, feed.Limiting) |
		when(car.Punctured(), feed.Punctured) | when(racer.LapDeleted, feed.LapDeleted)
	out.Shown, out.Warnings, out.PenaltySeconds = feed.Flag(car.Flag), car.Warnings, uint8(min(racer.Penalty/sim.TickRate, math.MaxUint8))
	out.GiveBackSeconds = uint8((car.OweTicks + sim.TickRate - 1) / sim.TickRate)
	out.Compound, out.NextCompound, out.BatteryMode = car.Compound, car.NextCompound, car.BatteryMode
	out.TyreLife = share(racer.TyreLife.Float())
}

func when[Bits feed.Flags | feed.Systems | feed.Extras](holds bool, flag Bits) Bits {
	if holds {
		return flag
	}
	return 0
}

func hearRival(out *feed.Feed, racers []sim.Racer, seat int) {
	out.RivalNearness, out.RivalSide, out.RivalRevs = 0, 0, 0
	own, nearest := &racers[seat], float64(earshotMetres)
	ahead := own.Heading.Unit()
	for i := range racers {
		east, north := (racers[i].Pos.X - own.Pos.X).Float(), (racers[i].Pos.Y - own.Pos.Y).Float()
		if distance := math.Sqrt(east*east + north*north); i != seat && distance < nearest {
			nearest = distance
			right := east*ahead.Y.Float() - north*ahead.X.Float()
			out.RivalNearness, out.RivalRevs = share(1-distance/earshotMetres), racers[i].Revs
			out.RivalSide = int8(math.MaxInt8 * right / (distance + 1))
		}
	}
}
