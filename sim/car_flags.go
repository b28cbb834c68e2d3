package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// Control is what race control has out on the track. It stays zero without that pick.
type Control struct {
	// Yellow and Green have a bit for each marshal sector that shows that flag. Sector n runs from the track's
	// checkpoint n, where its marshals stand, to the next.
	Yellow, Green uint32
	// Debris has a fixed number of slots. Those with no Ticks are empty.
	Debris    []Debris
	SafetyCar SafetyCar
	// SafetyCars is how often it has been called out.
	SafetyCars uint8

	greenLooks [maxMarshalSectors]uint8
	// ailing has a bit for each car that may be passed under any flag.
	ailing uint32
}

const maxMarshalSectors = 16

// Flag is what a driver is being shown. Each outranks those before it.
type Flag uint8

// The flags. Passing is forbidden under the last two.
const (
	NoFlag Flag = iota
	GreenFlag
	BlueFlag
	YellowFlag
	SafetyCarFlag
)

// controlTuning holds race control's figures. Marshals look ten times a second, and some times are counts of looks.
type controlTuning struct {
	// A car under stillSpeed for stillLooks is a hazard, but not in the getaway after Go. After strandedLooks it is out.
	stillSpeed                fixed.Num
	getaway                   int32
	stillLooks, strandedLooks uint16
	// recovery is how long marshals take over a retired car. One within nearRoad of the kerb takes roadRecovery.
	recovery, roadRecovery uint16
	nearRoad               fixed.Num
	// A yellow also covers the sector that lies warning before its hazard.
	warning    fixed.Num
	greenLooks uint8
	blueWithin fixed.Num
	// cautious is the share of its usual grip that a bot uses under any flag but green.
	cautious fixed.Num

	// A blow over shedding drops debris, which lies for debrisTicks and is harmless for the first settling of them.
	shedding, debrisRadius, debrisSpeed, debrisHarm fixed.Num
	debrisTicks, settling                           uint16
	// punctures is a percentage. deflating is how far a tyre goes down in a look, and punctureLoss the grip of a flat one.
	punctures               int32
	deflating, punctureLoss fixed.Num

	warnings, shovedLooks uint8
	penalty               int32
	giveBackTicks         uint16

	safetyCar safetyCarTuning
}

// marshalSectors returns the sector of each station.
func marshalSectors(t *track.Track) []uint8 {
	sectors, sector := make([]uint8, len(t.Stations)), 0
	for i := range sectors {
		if next := sector + 1; next < min(len(t.Checkpoints), maxMarshalSectors) && fixed.Num(i)*track.Spacing >= t.Checkpoints[next] {
			sector = next
		}
		sectors[i] = uint8(sector)
	}
	return sectors
}

// runControl is race control's tick, once the laps have been scored.
func (r *carRace) runControl() {
	turn := int(uint32(r.Tick) % slowTicks)
	r.runDebris()
	if turn == 0 {
		r.postFlags()
	}
	r.runSafetyCar()
	for i := turn; i < len(r.Cars); i += slowTicks {
		k := r.car(i)
		r.showFlag(k)
		r.watchLimits(k)
		r.watchPassing(k)
		r.standAside(k)
	}
	r.settleAtFlag()
}

// postFlags finds every hazard, and puts out the yellows, the greens that follow them, and the safety car.
func (r *carRace) postFlags() {
	control := &r.Control
	var yellow uint32
	var blocked bool
	for i := range r.Cars {
		if k := r.car(i); r.attend(k) {
			yellow |= r.sectorsBefore(k.Progress)
			blocked = blocked || r.blocksRoad(k)
		}
	}
	for i := range control.Debris {
		if piece := &control.Debris[i]; piece.Ticks > 0 {
			yellow |= r.sectorsBefore(piece.Progress)
		}
	}
	r.directSafetyCar(blocked)

	neutral := control.SafetyCar.Phase != SafetyCarIn
	control.Yellow, control.Green, control.ailing = yellow, 0, 0
	for sector := range min(len(r.Track.Checkpoints), maxMarshalSectors) {
		if looks := &control.greenLooks[sector]; neutral || yellow>>sector&1 != 0 {
			*looks = r.control.greenLooks
		} else if *looks > 0 {
			*looks--
			control.Green |= 1 << sector
		}
	}
	for i := 0; i < len(r.Cars) && (neutral || yellow != 0); i++ {
		if r.ails(r.car(i)) {
			control.ailing |= 1 << i
		}
	}
}

func (r *carRace) sectorsBefore(progress fixed.Num) uint32 {
	bit := func(at fixed.Num) uint32 { return 1 << r.sectors[r.Track.Spot(at, 0).Station] }
	return bit(progress) | bit(progress-r.control.warning)
}

// attend counts how long a car has stood, has the marshals recover it in the end, and reports whether it is a hazard.
func (r *carRace) attend(k car) bool {
	t := &r.control
	still := k.Speed.Abs() < t.stillSpeed && k.sideways.Abs() < t.stillSpeed && k.Pit == OnTrack
	switch {
	case k.InGarage || k.Recovered || k.Status == Flagged:
		return false
	case k.Status == Retired:
		k.stillLooks++
		if k.Recovered = k.stillLooks >= t.roadRecovery || k.stillLooks >= t.recovery && !r.blocksRoad(k); k.Recovered {
			r.tell(EventRecovered, k.index, 0, 0)
		}
		return !k.Recovered && k.Pit == OnTrack
	case !still || int32(r.Tick) < r.rules.countdown+t.getaway:
		k.stillLooks = 0
		return k.Wrecked
	}
	if k.stillLooks++; k.stillLooks >= t.strandedLooks {
		k.stillLooks = 0
		r.retire(k.index, Stranded)
		return true
	}
	return k.Wrecked || k.stillLooks >= t.stillLooks
}

// blocksRoad reports whether a car has come to rest for good on or near the road, and not by its driver's choice.
func (r *carRace) blocksRoad(k car) bool {
	return k.Status == Retired && k.Why != Quit && k.Speed.Abs() < r.control.stillSpeed && r.beyondKerb(k) < r.control.nearRoad
}

// beyondKerb returns how far a car's inner wheels are past the outside of the kerb. It is negative on the road.
func (r *carRace) beyondKerb(k car) fixed.Num {
	return k.Offset.Abs() - k.model.Width/2 - r.Track.Stations[k.Station].Edges[track.SideOf(k.Offset)].Kerb
}

// ails reports whether a car is in trouble or out of the race's way.
func (r *carRace) ails(k car) bool {
	return !k.touchable() || k.WrongWay || r.beyondKerb(k) > -k.model.Width/2 || k.Punctured() ||
		2*k.Speed < r.safetyCarPace(k.model, k.Station)
}

func (r *carRace) showFlag(k car) {
	flag, sector := NoFlag, uint32(1)<<r.sectors[k.Station]
	switch {
	case k.Status != Running || k.InGarage:
	case r.Control.SafetyCar.Phase != SafetyCarIn:
		flag = SafetyCarFlag
	case k.Pit != OnTrack:
	case r.Control.Yellow&sector != 0:
		flag = YellowFlag
	case r.aboutToBeLapped(k):
		flag = BlueFlag
	case r.Control.Green&sector != 0:
		flag = GreenFlag
	}
	if flag != k.Flag {
		k.Flag = flag
		r.tell(EventFlag, k.index, int32(flag), 0)
	}
}

func (r *carRace) aboutToBeLapped(k car) bool {
	if r.Setup.Session.Timed() || r.Setup.Ghost {
		return false
	}
	for _, i := range r.Order {
		other := r.car(int(i))
		if other.Status == Running && other.Distance-k.Distance < r.Track.Length-r.control.blueWithin {
			break
		}
		if gap := r.Track.Gap(other.Progress, k.Progress); other.touchable() && gap > 0 && gap < r.control.blueWithin {
			return true
		}
	}
	return false
}

// standAside has a bot drop back from a car alongside that is lapping it, or that is ahead of it under the same blue flag.
// Only to lift would leave the two abreast, and the road blocked for as long as the flag was out.
func (r *carRace) standAside(k car) {
	if k.bot.asideFor = 0; k.Flag > BlueFlag || r.Setup.Session.Timed() {
		return
	}
	for _, i := range [...]uint8{k.bot.onLeft, k.bot.onRight} {
		if i == Nobody {
			continue
		}
		other := r.car(int(i))
		lapping := other.Distance-k.Distance > r.Track.Length/2 && (k.Flag == BlueFlag || other.bot.pace > k.bot.pace)
		filing := k.Flag == BlueFlag && other.Flag == BlueFlag && r.Track.Gap(k.Progress, other.Progress) > 0
		if (lapping || filing) && !r.ails(other) {
			k.bot.asideFor = i + 1
		}
	}
}
