package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// settledSpeed drives the first kart straight, at an offset, for long enough to reach its cap.
func settledSpeed(r *rig, offset float64) fixed.Num {
	k := r.place(0, 0, offset, 30)
	r.run(2*second, flatOut)
	return k.Speed
}

func TestSurfacesCapSpeed(t *testing.T) {
	r := underWay(t, 1, Setup{})
	for offset, want := range map[float64]float64{0: 30, 42: 28.5, 50: 17.4, -50: 12.6} {
		about(t, fmt.Sprint("speed at offset ", offset), settledSpeed(r, offset), want, 0.01)
	}
}

func TestHillsSlowAndSpeed(t *testing.T) {
	for slope, want := range map[float64]float64{0.1: 27.6, -0.1: 32.4} {
		r := underWay(t, 1, Setup{}, func(ground *track.Track) {
			for i := range 200 {
				ground.Stations[i].Height = num(slope * 2 * float64(min(i, 200-i)))
			}
		})
		about(t, fmt.Sprint("speed on a slope of ", slope), settledSpeed(r, 0), want, 0.05)
		about(t, "height", r.Racers[0].Z, slope*r.Racers[0].Progress.Float(), 0.01)
	}
}

func TestBrakingFromRestReverses(t *testing.T) {
	r := underWay(t, 1, Setup{})
	k, brake := r.place(0, 100, 0, 24), input.Input{Brake: input.Full}
	about(t, "seconds to stop", fixed.Ratio(r.until(func() bool { return k.Speed == 0 }, brake), second), 1, 0.02)
	r.run(second, brake)
	about(t, "speed", k.Speed, -8, 0.01)
	equal(t, "gear", k.Gear, -1)
}

func TestATapOfAKeyIsASmallTurn(t *testing.T) {
	r := underWay(t, 1, Setup{})
	k := r.place(0, 0, 0, 30)
	r.run(4, input.Input{Throttle: input.Full, Steer: input.FullRight})
	r.run(10, flatOut)
	about(t, "heading", k.Heading.Radians(), -0.025, 0.01)
	equal(t, "wheel", k.Steer, 0)
}

// Holding the throttle and nothing else is enough to get off a wall, however it was hit.
func TestWallsHoldWithoutABounceOrAPin(t *testing.T) {
	r := underWay(t, 1, Setup{})
	for degrees := 5; degrees <= 175; degrees += 5 {
		k := r.place(0, 200, 54, 57)
		k.Heading, k.Boost, k.BoostGain = fixed.Angle(degrees)*fixed.Degree, 90, percent(40)
		r.until(func() bool { return k.OnWall }, flatOut)
		hitAt := k.Pos
		for range 2 * second {
			r.run(1, flatOut)
			about(t, fmt.Sprint("distance out at ", degrees), k.Pos.Y, 55.2, 0.02)
		}
		below(t, fmt.Sprint("way made at ", degrees), 15*metre, k.Pos.Sub(hitAt).Len())
	}
	equal(t, "respawns", r.count(EventRespawn), 0)
}
