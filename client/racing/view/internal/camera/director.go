package camera

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
)

const shotSeconds = 5

// Director chooses whom to film, and how. The zero value is ready.
type Director struct {
	racer, shot int
	chosen      bool
}

// Choose returns the shot for this moment. It cuts every few seconds, to whoever has most going on.
func (d *Director) Choose(f *field.Field) (racer int, angle Angle) {
	shot := max(geom.Floor(f.Seconds/shotSeconds), 0)
	if !d.chosen || shot != d.shot {
		best := float32(-1)
		for rank, index := range f.State.Order {
			if score := interest(f, rank); score > best {
				best, d.racer = score, int(index)
			}
		}
		d.shot, d.chosen = shot, true
	}
	angles := [...]Angle{Chase, Trackside, Portrait, Trackside, Chase, Trackside, Trackside, Overhead}
	return d.racer, angles[shot%len(angles)]
}

// interest scores a racer: being about to win counts most, then a crash, leading behind the safety car, a close
// fight, being near the front and being human.
func interest(f *field.Field, rank int) float32 {
	r := &f.Racers[f.State.Order[rank]]
	if (r.Why == sim.Crashed || r.Why == sim.BrokeDown) && f.State.Clock-r.FinishTicks < shotSeconds*sim.TickRate {
		return 4
	}
	if r.Status != sim.Running {
		return 0
	}
	score := 1 / float32(rank+1)
	if rank > 0 {
		score += 1.6 * geom.Ramp(world.Float(f.Racers[f.State.Order[rank-1]].Distance-r.Distance), 25, 3)
	}
	if r.Human {
		score += 0.7
	}
	if r.Kart.Star > 0 || r.Kart.Warned {
		score++
	}
	if rank == 0 && f.State.Control.SafetyCar.Phase > sim.SafetyCarWaiting {
		score += 2
	}
	toGo := world.Float(f.Course.Track.Length)*float32(f.Course.Setup.Laps) - world.Float(r.Distance)
	if rank == 0 && toGo < r.Pace()*shotSeconds*1.5 {
		score += 5
	}
	return score
}
