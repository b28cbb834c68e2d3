package sim

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// Wheel is the runaway wheel at one moment.
type Wheel struct {
	// Warning is set while the marshal waves, and Rolling while the wheel crosses. With neither, nothing else is set.
	Warning, Rolling bool
	// From is the side that it starts on.
	From track.Side
	// Position is of the wheel's lowest point.
	Position
}

// Wheel returns the runaway wheel of a kart race, which follows from the seed and the tick.
func (c *Course) Wheel(s *State) Wheel {
	karts, ok := c.class.(*kartClass)
	if !ok {
		return Wheel{}
	}
	return karts.wheel(s, c)
}

// wheelTime returns the number of the wheel's cycle, and the ticks since it set off, which are negative before.
func (kc *kartClass) wheelTime(s *State) (cycle int32, rolled core.Tick) {
	return int32(s.Tick / kc.wheelCycle), s.Tick%kc.wheelCycle - (kc.wheelCycle - kc.wheelCrossing)
}

func (kc *kartClass) wheel(s *State, c *Course) Wheel {
	cycle, rolled := kc.wheelTime(s)
	if len(c.Track.WheelZones) == 0 || cycle == 0 || rolled < -kc.wheelWarning {
		return Wheel{}
	}
	zone := &c.Track.WheelZones[0]
	draws := wheelStream.draws(s.Seed, 0, cycle)
	share := func(low, high fixed.Num) fixed.Num { return fixed.Num(draws.Between(int32(low), int32(high))) }
	wheel := Wheel{Warning: rolled < 0, Rolling: rolled >= 0, From: track.Side(draws.Below(2))}

	// The crossing is three straight legs, parted by the two bounces.
	bounces := [...]fixed.Num{0, share(percent(20), percent(42)), share(percent(58), percent(80)), whole}
	across := fixed.Ratio(max(rolled, 0), kc.wheelCrossing)
	leg, from, to := 0, share(-whole, whole), share(-whole, whole)
	for ; across >= bounces[leg+1]; leg++ {
		from, to = to, share(-whole, whole)
	}
	along := (across - bounces[leg]).Div(bounces[leg+1] - bounces[leg])
	wheel.Position = c.positionAt(c.Track.Spot(
		zone.Progress+zone.HalfLength.Mul(fixed.Lerp(from, to, along)),
		zone.Offset+wheel.From.Offset(zone.HalfWidth.Mul(whole-2*across))))
	wheel.Z += arc(along).Mul(kc.wheelBounce)
	return wheel
}

func (r *kartRace) signalWheel() {
	if len(r.Track.WheelZones) == 0 {
		return
	}
	if cycle, rolled := r.wheelTime(r.State); cycle > 0 && rolled == -r.wheelWarning {
		r.announce(EventMarshal, uint32(cycle), 0)
	}
}

func (r *kartRace) meetWheel(k kart) {
	wheel := r.wheel(r.State, r.Course)
	if wheel.Rolling && closer(k.Pos, wheel.Pos, r.radius+r.wheelRadius) && k.Z-wheel.Z < r.headroom {
		r.spinOut(k, SpunByWheel, Nobody)
	}
}
