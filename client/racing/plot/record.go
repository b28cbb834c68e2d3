package plot

import (
	"slices"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// LapID is one lap of one racer. Racers count from 0, as seats do, and laps from 1. Lap 0 is the racer's best.
type LapID struct {
	Racer, Lap int
}

// sample is a racer at one moment of a lap.
type sample struct {
	x, y, metres, seconds, kmh   float64
	throttle, brake, steer, gear float64
}

type lap struct {
	LapID
	// ticks is zero for a lap that was not finished.
	ticks   int32
	samples []sample
}

// race is what the plots need of a replay. It keeps few laps, so a long race takes no more memory than a short one.
type race struct {
	track   *track.Track
	setup   sim.Setup
	names   []string
	results []sim.Result
	laps    map[LapID]lap
}

const sampleTicks = 3

// record plays a replay to its end, and keeps each racer's best lap and the wanted ones.
func record(player *replay.Player, wanted []LapID) (*race, error) {
	course, state := sim.CourseOf(player.Match()), sim.Game.State(player.Match())
	r := &race{track: course.Track, setup: course.Setup, names: sim.Names(player.Match()), laps: map[LapID]lap{}}
	driving := make([]lap, len(state.Racers))
	for i := range driving {
		driving[i].LapID = LapID{i, 1}
	}
	for !player.Done() {
		if err := player.Step(); err != nil {
			return nil, err
		}
		for i := range driving {
			now, racer := &driving[i], &state.Racers[i]
			if done := state.LapsDone(i); len(done) >= now.Lap {
				now.ticks = done[now.Lap-1].Ticks
				r.keep(*now, wanted)
				*now = lap{LapID: LapID{i, now.Lap + 1}}
			}
			outLap := r.setup.Session.Timed() && racer.Checkpoints == 0
			if !outLap && racer.Status == sim.Running && state.Phase == sim.Racing && racer.LapTicks%sampleTicks == 0 {
				now.samples = append(now.samples, r.sample(racer, now.Lap))
			}
		}
	}
	for _, unfinished := range driving {
		if len(unfinished.samples) > 0 {
			r.keep(unfinished, wanted)
		}
	}
	r.results = state.Results()
	return r, nil
}

func (r *race) sample(racer *sim.Racer, lap int) sample {
	x, y := racer.Pos.Float()
	return sample{
		x: x, y: y,
		metres:   racer.Distance.Float() - float64(lap-1)*r.track.Length.Float(),
		seconds:  float64(racer.LapTicks) / sim.TickRate,
		kmh:      racer.Speed.Float() * 3.6,
		throttle: float64(racer.Input.Throttle) / 2.55,
		brake:    float64(racer.Input.Brake) / 2.55,
		steer:    float64(racer.Input.Steer) / 1.28,
		gear:     float64(racer.Gear),
	}
}

func (r *race) keep(driven lap, wanted []LapID) {
	if slices.Contains(wanted, driven.LapID) {
		r.laps[driven.LapID] = driven
	}
	bestID := LapID{Racer: driven.Racer}
	if best, ok := r.laps[bestID]; !ok || driven.ticks > 0 && driven.ticks < best.ticks {
		r.laps[bestID] = driven
	}
}
