package sim

import (
	"math/bits"

	"github.com/retick/retick/core/fixed"
)

// score counts this tick's checkpoints, places and laps. Places come before laps, so that two racers who finish in
// one tick are ranked by how far they got.
func (r *race) score() {
	r.runClocks()
	var lapped uint32
	for i := range r.Racers {
		racer := &r.Racers[i]
		for racer.Distance >= racer.nextCheckpoint && racer.Status == Running {
			if r.passCheckpoint(racer) {
				lapped |= 1 << i
			}
		}
	}
	if !r.Setup.Session.Timed() {
		r.rank()
	}
	for ; lapped != 0; lapped &= lapped - 1 {
		r.finishLap(bits.TrailingZeros32(lapped))
	}
}

func (r *race) runClocks() {
	timed := r.Setup.Session.Timed()
	started := timed
	for i := range r.Racers {
		racer := &r.Racers[i]
		if racer.Checkpoints > 0 || !r.Setup.FlyingStart && !timed {
			started = true
			if racer.Status == Running {
				racer.LapTicks++
				if !racer.Bot {
					racer.ownTicks++
					racer.ownLapTicks++
				}
			}
		}
	}
	if started {
		r.Clock++
	}
}

// passCheckpoint reports whether the checkpoint ends a lap.
func (r *race) passCheckpoint(racer *Racer) bool {
	passed := racer.Checkpoints
	racer.Checkpoints++
	racer.nextCheckpoint = r.checkpointDistance(racer.Checkpoints)
	return passed > 0 && passed%int32(len(r.Track.Checkpoints)) == 0
}

// checkpointDistance returns the race distance of a checkpoint, counted from zero over the whole race.
func (c *Course) checkpointDistance(n int32) fixed.Num {
	perLap := int32(len(c.Track.Checkpoints))
	return c.Track.Length*fixed.Num(n/perLap) + c.Track.Checkpoints[n%perLap]
}

func (r *race) finishLap(i int) {
	racer := &r.Racers[i]
	r.class.timeLap(*r, i)
	record := r.lapUnderWay(i)
	record.Ticks, record.Place = racer.LapTicks, racer.Place
	timed := r.Setup.Session.Timed()
	record.Own, record.Standing = racer.ownLapTicks == racer.LapTicks, racer.Lap == 1 && !timed && !r.Setup.FlyingStart
	racer.LastLap, racer.LapTicks, racer.ownLapTicks = racer.LapTicks, 0, 0
	record.Deleted, racer.LapDeleted = racer.LapDeleted, false
	if !record.Deleted && (racer.BestLap == 0 || racer.LastLap < racer.BestLap) {
		racer.BestLap = racer.LastLap
	}
	r.tell(EventLap, i, int32(racer.Lap), racer.LastLap)
	if timed && !record.Deleted {
		r.rankByLap(i)
		record.Place = racer.Place
	}
	if racer.Lap == r.Setup.Laps || timed && r.SessionLeft == 0 {
		r.flag(i)
		return
	}
	if racer.Lap++; racer.Lap == r.Setup.Laps && !timed {
		r.tell(EventLastLap, i, int32(racer.Place), 0)
	}
}

func (s *State) lapUnderWay(racer int) *LapRecord {
	return &s.laps[racer*s.LapCount()+int(s.Racers[racer].Lap)-1]
}

func (r *race) flag(i int) {
	racer := &r.Racers[i]
	racer.Status, racer.FinishTicks, racer.WrongWay = Flagged, r.Clock, false
	r.tell(EventFinish, i, int32(racer.Place), r.Clock)
	if !racer.Bot && !r.LastMinute && !r.Setup.Session.Timed() {
		// This tick is yet to be taken off.
		r.LastMinute, r.TicksLeft = true, r.rules.lastMinute+1
	}
}

// advance adds to a racer's distance, and watches which way it is going.
func (r *race) advance(racer *Racer, gained fixed.Num) {
	// A racer that stands still may be located a rounding step from where it was.
	const creep = metre / 1000
	racer.Distance += gained
	switch {
	case gained > creep:
		racer.backwardTicks, racer.WrongWay = 0, false
	case gained < -creep:
		racer.losingGround = true
	}
}

// watchDirection raises wrong-way. It is apart from advance, which a class may call more than once a tick.
func (r *race) watchDirection(i int) {
	racer := &r.Racers[i]
	racer.losingGround = false
	if countUp(&racer.backwardTicks); racer.backwardTicks == r.rules.wrongWay && racer.Status == Running {
		racer.WrongWay = true
		r.tell(EventWrongWay, i, 0, 0)
	}
}

// respawn stands a racer at its last checkpoint. The class resets what it keeps itself.
func (r *race) respawn(i int) {
	racer := &r.Racers[i]
	distance := r.Track.Grid[racer.GridSlot].Progress - r.Track.Length
	if racer.Checkpoints > 0 {
		distance = r.checkpointDistance(racer.Checkpoints - 1)
	}
	r.put(racer, min(distance, racer.Distance), 0)
	racer.Respawned, racer.Pit, racer.PitTicks = r.rules.respawnShield, OnTrack, 0
	racer.backwardTicks, racer.WrongWay, racer.OnWall = 0, false, false
	r.tell(EventRespawn, i, 0, 0)
}
