package plot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// Telemetry plays a race and compares two of its laps, metre by metre.
func Telemetry(player *replay.Player, first, second LapID) ([]byte, error) {
	r, err := record(player, []LapID{first, second})
	if err != nil {
		return nil, err
	}
	pens := []pen{`stroke="#0072b2" stroke-width="1.8"`, `stroke="#d55e00" stroke-width="1.8"`}
	p := newPage(1330, r.track.Name+": two laps compared")
	laps := make([]lap, 2)
	for i, id := range []LapID{first, second} {
		if laps[i], err = r.lap(id); err != nil {
			return nil, err
		}
		y := 110 + 28*float64(i)
		p.line(pens[i], point{740, y}, point{775, y})
		p.text(point{785, y + 5}, `font-size="16"`,
			fmt.Sprintf("%.24s, lap %d: %s", sim.RacerName(r.names, id.Racer), laps[i].Lap, lapTime(int(laps[i].ticks))))
	}
	r.drawLines(p, box{30, 90, 640, 320}, "Lines", laps, pens)

	y := 460.0
	for _, channel := range []struct {
		title   string
		height  float64
		from    int
		measure func(sample) float64
	}{
		{"Speed, km/h, by metres", 200, 0, func(s sample) float64 { return s.kmh }},
		{"Seconds that the second lap is behind the first", 90, 1, laps[0].behind()},
		{"Throttle, %", 70, 0, func(s sample) float64 { return s.throttle }},
		{"Brake, %", 70, 0, func(s sample) float64 { return s.brake }},
		{"Steering, % to the right", 90, 0, func(s sample) float64 { return s.steer }},
		{"Gear", 70, 0, func(s sample) float64 { return s.gear }},
	} {
		r.drawChannel(p, box{70, y, 1100, channel.height}, channel.title, laps[channel.from:], pens[channel.from:], channel.measure)
		y += channel.height + 50
	}
	return p.close(), nil
}

func (r *race) lap(id LapID) (lap, error) {
	if id.Racer >= len(r.results) {
		return lap{}, fmt.Errorf("there is no racer %d: they are from 0 to %d", id.Racer, len(r.results)-1)
	}
	driven := r.laps[id]
	if len(driven.samples) == 0 {
		return lap{}, fmt.Errorf("racer %d did not drive lap %d", id.Racer, max(id.Lap, 1))
	}
	return driven, nil
}

// behind returns how much later than this lap another reached the same distance.
func (l lap) behind() func(sample) float64 {
	// Only new ground counts, so that a spin or a reverse leaves the distances in order.
	onward := l.samples[:1:1]
	for _, s := range l.samples {
		if s.metres > onward[len(onward)-1].metres {
			onward = append(onward, s)
		}
	}
	return func(s sample) float64 {
		next, _ := slices.BinarySearchFunc(onward, s.metres, func(o sample, metres float64) int { return cmp.Compare(o.metres, metres) })
		next = min(max(next, 1), len(onward)-1)
		before, after := onward[max(next-1, 0)], onward[next]
		share := axis{first: before.metres, last: after.metres}.share(s.metres)
		return s.seconds - (before.seconds + share*(after.seconds-before.seconds))
	}
}
