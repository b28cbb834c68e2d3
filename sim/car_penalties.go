package sim

import (
	"math/bits"

	"github.com/retick/retick/sim/track"
)

// Offence is what a penalty is for.
type Offence uint8

// The offences.
const (
	LeftTheTrack Offence = iota
	PassedUnderCaution
)

func (r *carRace) penalise(k car, offence Offence, times int) {
	ticks := r.control.penalty * int32(times)
	k.Penalty += ticks
	r.tell(EventPenalty, k.index, int32(offence), ticks)
}

// watchLimits counts each time that a car has all four wheels beyond the kerb. The pit lane is no offence, and a car
// that has just been hit loses its lap but gets no warning.
func (r *carRace) watchLimits(k car) {
	runDown(&k.shovedLooks)
	beyond, was := r.beyondKerb(k), k.OffLimits
	if r.Track.Stations[k.Station].Flags&track.PitLane != 0 && track.SideOf(k.Offset) == r.Track.Pit.Side {
		beyond = -metre
	}
	k.OffLimits = k.Status == Running && (beyond > 0 || was && beyond > -metre/2)
	timed := r.Setup.Session.Timed()
	if !k.OffLimits || k.Checkpoints == 0 && (timed || r.Setup.FlyingStart) {
		return
	}
	if !k.LapDeleted {
		k.LapDeleted = true
		r.tell(EventLapDeleted, k.index, int32(k.Lap), 0)
	}
	switch {
	case was || timed || k.shovedLooks > 0:
	case k.Warnings < r.control.warnings:
		k.Warnings++
		r.tell(EventTrackLimits, k.index, int32(k.Warnings), 0)
	default:
		r.penalise(k, LeftTheTrack, 1)
	}
}

// watchPassing finds the cars that a car may not pass. To go from clearly behind one of them to clearly ahead is to
// owe it the place. So two cars that were side by side when the flag came out may sort themselves out.
func (r *carRace) watchPassing(k car) {
	const sight = 200 * metre
	held, forbidden := k.heldBehind, k.Flag >= YellowFlag && k.Pit == OnTrack && !r.Setup.Session.Timed()
	k.heldBehind, k.bot.heldBy = 0, 0
	r.collectDebts(k)
	for i, nearest := 0, sight; forbidden && i < len(r.Racers); i++ {
		gap, bit := r.Track.Gap(k.Progress, r.Racers[i].Progress), uint32(1)<<i
		if gap.Abs() > sight || r.Control.ailing&bit != 0 || r.Cars[i].Owes>>k.index&1 != 0 {
			continue
		}
		switch length := (k.model.Length + r.models[i].Length) / 2; {
		case gap > length || held&bit != 0 && gap > -length:
			if k.heldBehind |= bit; gap < nearest {
				nearest, k.bot.heldBy = gap, uint8(i+1)
			}
		case held&bit != 0:
			if k.Owes == 0 {
				k.OweTicks = r.control.giveBackTicks
			}
			k.Owes |= bit
			r.tell(EventGiveBack, k.index, int32(i), 0)
		}
	}
}

// collectDebts forgives each place that has been given back or cannot be, and penalises the rest when time is up.
func (r *carRace) collectDebts(k car) {
	for owed := k.Owes; owed != 0; owed &= owed - 1 {
		other := r.car(bits.TrailingZeros32(owed))
		if r.Track.Gap(k.Progress, other.Progress) > 0 || !other.touchable() || k.Status == Retired {
			k.Owes &^= 1 << other.index
		}
	}
	if k.OweTicks -= min(k.OweTicks, slowTicks); k.OweTicks == 0 || k.Owes == 0 {
		r.payDebts(k)
	}
}

func (r *carRace) payDebts(k car) {
	if k.Owes != 0 {
		r.penalise(k, PassedUnderCaution, bits.OnesCount32(k.Owes))
	}
	k.Owes, k.OweTicks = 0, 0
}

// settleAtFlag ranks each car that has just finished by its time with penalties, those for places still owed among them.
func (r *carRace) settleAtFlag() {
	for i := range r.Racers {
		if racer := &r.Racers[i]; racer.Status == Flagged && racer.FinishTicks == r.Clock && !r.Setup.Session.Timed() {
			r.payDebts(r.car(i))
			r.rank()
		}
	}
}
