// Package plot draws a recorded race as SVG: an overview of the whole field, or the telemetry of two laps.
package plot

import (
	"fmt"
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// Overview plays a race and draws each racer's line and speed on their best lap, and their positions lap by lap.
func Overview(player *replay.Player) ([]byte, error) {
	r, err := record(player, nil)
	if err != nil {
		return nil, err
	}
	var laps []lap
	var pens []pen
	for _, result := range slices.Backward(r.results) {
		laps, pens = append(laps, r.laps[LapID{Racer: result.Racer}]), append(pens, r.pen(result.Racer))
	}
	p := newPage(1000, fmt.Sprintf("%s: %d m, laps: %d", r.track.Name, r.track.Length.Round(), r.lapCount()))
	r.drawLines(p, box{30, 90, 640, 520}, "Lines on each racer's best lap", laps, pens)
	r.drawPositions(p, box{740, 90, 230, 500})
	r.drawChannel(p, box{70, 680, 1100, 280}, "Speed on the best lap, km/h, by metres", laps, pens, func(s sample) float64 { return s.kmh })
	return p.close(), nil
}

// lapCount is a race's length, or the most laps that anyone finished in a timed session.
func (r *race) lapCount() (count int) {
	if !r.setup.Session.Timed() {
		return int(r.setup.Laps)
	}
	for _, result := range r.results {
		count = max(count, len(result.Laps))
	}
	return count
}

// pen is in a racer's colour. Thin lines in twenty colours are hard to tell apart, so later racers have dashes too.
func (r *race) pen(racer int) pen {
	paint := sim.Liveries()[r.setup.Driver(racer).Livery].Body
	dashes := [...]string{"none", "7 3", "2 3"}[racer/sim.MaxKarts]
	return pen(fmt.Sprintf(`stroke="#%02x%02x%02x" stroke-width="1.6" stroke-dasharray="%s"`, paint.R, paint.G, paint.B, dashes))
}

func lapTime(ticks int) string {
	if ticks == 0 {
		return "no time"
	}
	return sim.FormatTicks(ticks)
}

// drawLines draws the road from above, with laps on it.
func (r *race) drawLines(p *page, area box, title string, laps []lap, pens []pen) {
	p.text(point{area.x, area.y - 10}, `font-weight="bold"`, title)
	width, height := r.track.Max.Sub(r.track.Min).Float()
	zoom := min(area.width/width, area.height/height)
	middleX, middleY := r.track.Min.X.Float()+width/2, r.track.Min.Y.Float()+height/2
	place := func(x, y float64) point {
		return point{area.x + area.width/2 + (x-middleX)*zoom, area.y + area.height/2 - (y-middleY)*zoom}
	}
	edge := func(station *track.Station, side track.Side) fixed.Vec {
		return station.Point(side.Offset(station.Edges[side].Road))
	}
	for side := track.Left; side <= track.Right; side++ {
		var points []point
		for i := range r.track.Stations {
			points = append(points, place(edge(&r.track.Stations[i], side).Float()))
		}
		p.line(`stroke="#8b8f98"`, append(points, points[0])...)
	}
	for i, driven := range laps {
		points := make([]point, len(driven.samples))
		for j, s := range driven.samples {
			points[j] = place(s.x, s.y)
		}
		p.line(pens[i], points...)
	}
	first := &r.track.Stations[0]
	p.line(`stroke="`+ink+`" stroke-width="4"`, place(edge(first, track.Left).Float()), place(edge(first, track.Right).Float()))
}

// drawPositions draws the order from the grid to the end, with the results beside it.
func (r *race) drawPositions(p *page, area box) {
	c := chart{area, axis{0, float64(r.lapCount()), true}, axis{float64(len(r.results)), 1, true}}
	p.grid(c, "Position by lap, and best lap time")
	for _, result := range r.results {
		points := []point{c.at(0, float64(result.GridPlace))}
		for i, done := range result.Laps {
			points = append(points, c.at(float64(i+1), float64(done.Place)))
		}
		p.line(r.pen(result.Racer), points...)
		end := c.at(c.across.last, float64(result.Place))
		p.line(r.pen(result.Racer), point{end.x + 6, end.y}, point{end.x + 24, end.y})
		p.text(point{end.x + 30, end.y + 4}, "", fmt.Sprintf("%.18s, %s", sim.RacerName(r.names, result.Racer), lapTime(result.BestLapTicks)))
	}
}

// drawChannel charts one measure of some laps against distance.
func (r *race) drawChannel(p *page, area box, title string, laps []lap, pens []pen, measure func(sample) float64) {
	c := chart{box: area, across: axis{last: r.track.Length.Float()}}
	for _, driven := range laps {
		for _, s := range driven.samples {
			c.up.first, c.up.last = min(c.up.first, measure(s)), max(c.up.last, measure(s))
		}
	}
	p.grid(c, title)
	for i, driven := range laps {
		points := make([]point, len(driven.samples))
		for j, s := range driven.samples {
			points[j] = c.at(s.metres, measure(s))
		}
		p.line(pens[i], points...)
	}
}
