package pages

import (
	"fmt"
	"math"
	"syscall/js"

	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// lookAheadStations is how far up the racing line a probe's bearing is taken: 20 m.
const lookAheadStations = 10

// bindProbe gives the console and the browser tests retick(), which reports and changes nothing.
func (a *app) bindProbe() {
	js.Global().Set("retick", js.FuncOf(func(js.Value, []js.Value) any {
		report := map[string]any{"page": string(a.page), "gamepads": len(a.rig.Gamepads()), "frames": a.frames}
		switch {
		case a.theatre.Screening != nil:
			a.probeShot(report, &a.theatre.Shot, nil)
		case a.visit != nil:
			client := a.visit.Client
			report["link"], report["transport"], report["code"] = client.Status().String(), string(client.Transport()), client.Code()
			report["leads"] = client.Leads()
			a.probeShot(report, a.visit.Shot, a.visit.OwnRacers())
			report["mirrors"] = fmt.Sprint(a.stage.Options.Mirrors)
			if v := a.visit; v.Ghost != nil {
				report["ghostDistance"] = v.Ghost.Racers[v.Rival.Racer].Distance.Float()
			}
			checksums := map[string]any{}
			for _, checksum := range client.Checksums() {
				checksums[fmt.Sprint(checksum.Tick)] = fmt.Sprintf("%016x", checksum.Sum)
			}
			report["checksums"] = checksums
			if session := client.Session(); session != nil {
				report["epoch"], report["desyncs"] = session.Epoch(), session.Stats().Desyncs
				report["roundTripMillis"] = session.Stats().RoundTrip.Milliseconds()
				report["lapsSet"] = lapsSet(session.Sealed())
			}
		}
		return report
	}))
}

func (a *app) probeShot(report map[string]any, shot *smooth.Shot, own []int) {
	if shot.Match == nil {
		return
	}
	report["tick"], report["checksum"] = int(shot.Match.Tick()), fmt.Sprintf("%016x", shot.Match.Checksum())
	report["racing"], report["paused"] = sim.Game.State(shot.Match).Phase == sim.Racing, shot.Paused
	report["session"] = sim.CourseOf(shot.Match).Setup.Session.String()
	racers := []any{}
	for _, index := range own {
		racers = append(racers, probeRacer(shot.Match, index))
	}
	report["racers"], report["watched"] = racers, probeRacer(shot.Match, a.stage.Followed(shot))
}

// lapsSet counts the racers who have a lap time.
func lapsSet(match *core.Match) (count int) {
	for _, racer := range sim.Game.State(match).Racers {
		count += int(min(racer.BestLap, 1))
	}
	return count
}

// probeRacer gives a bearing in radians, which is positive when the racing line lies to the right.
func probeRacer(match *core.Match, index int) map[string]any {
	racer, stations := &sim.Game.State(match).Racers[index], sim.CourseOf(match).Track.Stations
	ahead := stations[(int(racer.Station)+lookAheadStations)%len(stations)].LinePos.Sub(racer.Pos)
	left := math.Atan2(ahead.Y.Float(), ahead.X.Float()) - racer.Heading.Float()
	return map[string]any{
		"racer": index, "bot": racer.Bot, "speed": racer.Speed.Float(), "distance": racer.Distance.Float(), "bearing": -math.Remainder(left, 2*math.Pi),
		"steer": racer.Input.Steer, "throttle": racer.Input.Throttle, "brake": racer.Input.Brake, "gear": racer.Gear, "pit": racer.PitRequested,
	}
}
