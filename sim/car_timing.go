package sim

import (
	"github.com/retick/retick/core/fixed"
)

// split is the Clock at which the first car, and the latest, reached a checkpoint.
type split struct{ first, latest int32 }

// planSession fixes the length of a timed session, and makes room for as many laps as could be driven in it.
func (cc *carClass) planSession(c *Course) {
	quickest, slowest := cc.lapRange(c)
	laps := fixed.Num(3)
	if c.Setup.Session == Practice {
		laps = 5
	}
	if c.Setup.Minutes == 0 {
		c.Setup.Minutes = uint8(min((slowest*laps).Floor()/60+1, MaxMinutes))
	}
	// The last bot out must have time to start a lap, even in the rain.
	c.Setup.Minutes = max(c.Setup.Minutes, uint8(min((2*slowest.Floor()+25)/60+1, MaxMinutes)))
	cc.sessionTicks = int32(c.Setup.Minutes) * 60 * second
	c.Setup.Laps = uint8(min(fixed.FromInt(c.Setup.Minutes)*60/quickest+2, MaxLaps))
}

// lapRange returns the solved laps of the quickest and the slowest vehicle, in seconds.
func (cc *carClass) lapRange(c *Course) (quickest, slowest fixed.Num) {
	for i, m := range cc.models {
		if i > 0 && m == cc.models[i-1] {
			continue
		}
		lap := c.Track.Solve(cc.limits(m)).LapTime
		if slowest = max(slowest, lap); i == 0 || lap < quickest {
			quickest = lap
		}
	}
	return quickest, slowest
}

// lastLapTicks is how long cars have to finish their laps once a timed session's flag is out.
func (c *Course) lastLapTicks(cc *carClass) int32 {
	_, slowest := cc.lapRange(c)
	return int32((slowest * 3 * second).Floor())
}

// park stands a car where it starts a timed session. Its first lap starts at the line, after a whole out lap.
func (c *Course) park(racer *Racer) {
	if !c.Track.HasPit() {
		racer.Distance -= c.Track.Length
		return
	}
	box := c.Box(racer)
	racer.Position, racer.Heading = c.positionAt(c.Track.Spot(box.Progress, box.Offset)), box.Heading
	racer.Distance, racer.Pit = c.Track.Gap(0, box.Progress)-c.Track.Length, PitLeaving
}

func (r *carRace) leavesGarage(k car) bool {
	k.InGarage = k.Status != Running || k.Input.Throttle == 0
	return !k.InGarage
}

// keepTime takes sector times and gaps once the tick has been scored, and runs race control and a timed session's clock.
func (cc *carClass) keepTime(r race) {
	if r.Setup.RaceControl {
		(&carRace{r, cc}).runControl()
	}
	timed := r.Setup.Session.Timed()
	if timed && r.SessionLeft > 0 {
		if r.SessionLeft--; r.SessionLeft == 0 {
			r.announce(EventTimeUp, 0, 0)
		}
	}
	for rank, i := range r.Order {
		racer, car := &r.Racers[i], &r.Cars[i]
		if racer.Status == Running && racer.Checkpoints > 0 && car.Sector < SectorCount-1 &&
			racer.Distance >= r.Track.Length*fixed.Num(racer.Lap-1)+r.Track.Sectors[car.Sector] {
			r.endSector(int(i), racer.LapTicks)
		}
		if timed {
			r.timeSession(rank, int(i))
		} else if car.splitsTaken < racer.Checkpoints {
			car.splitsTaken = racer.Checkpoints
			at := &r.splits[min(int(racer.Checkpoints), len(r.splits))-1]
			if at.first == 0 {
				at.first, at.latest = r.Clock, r.Clock
			}
			car.Gap, car.Interval, at.latest = r.Clock-at.first, r.Clock-at.latest, r.Clock
		}
	}
}

// timeSession ends the session of a car with no lap to finish: one that is in the pits or on its out lap when time is up.
func (r *race) timeSession(rank, i int) {
	racer, car := &r.Racers[i], &r.Cars[i]
	if racer.BestLap > 0 {
		car.Gap = racer.BestLap - r.Racers[r.Order[0]].BestLap
		car.Interval = racer.BestLap - r.Racers[r.Order[max(rank-1, 0)]].BestLap
	}
	inPits := racer.Pit != OnTrack || car.InGarage
	if racer.Status == Running && r.SessionLeft == 0 && (inPits || racer.Checkpoints == 0) {
		r.flag(i)
	}
}

// endSector records the sector that ends so many ticks into the lap.
func (r *race) endSector(i int, lapTicks int32) {
	car := &r.Cars[i]
	sector, ticks := car.Sector, lapTicks
	for _, earlier := range car.Sectors[:sector] {
		ticks -= earlier
	}
	car.Sectors[sector], car.Sector = ticks, (sector+1)%SectorCount
	for _, best := range [...]*int32{&car.BestSectors[sector], &r.BestSectors[sector]} {
		if (*best == 0 || ticks < *best) && !r.Racers[i].LapDeleted {
			*best = ticks
		}
	}
	r.tell(EventSector, i, int32(sector), ticks)
}

// timeLap ends a car's last sector. It is called before the lap counts towards the car's best.
func (*carClass) timeLap(r race, i int) {
	ticks := r.Racers[i].LapTicks
	r.endSector(i, ticks)
	r.Cars[i].Sector = 0
	r.lapUnderWay(i).Compound = r.Cars[i].Compound
	for j := range r.Racers {
		if best := r.Racers[j].BestLap; best != 0 && best <= ticks || r.Racers[i].LapDeleted {
			return
		}
	}
	r.tell(EventBestLap, i, ticks, 0)
}

// rankByLap keeps a timed session's Order: by best lap, the earlier of two equal ones first, and then those without
// a lap as they stood before.
func (r *race) rankByLap(i int) {
	racer := &r.Racers[i]
	for at := int(racer.Place) - 1; at > 0; at-- {
		ahead := &r.Racers[r.Order[at-1]]
		if ahead.BestLap != 0 && ahead.BestLap <= racer.BestLap {
			return
		}
		r.Order[at-1], r.Order[at] = r.Order[at], r.Order[at-1]
		racer.Place, ahead.Place = ahead.Place, racer.Place
	}
}

// anyRunning reports whether any racer can still set a time.
func (s *State) anyRunning() bool {
	for i := range s.Racers {
		if s.Racers[i].Status == Running {
			return true
		}
	}
	return false
}
