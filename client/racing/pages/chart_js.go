package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/lobby/verdict"
)

// The position chart's layout, in the units of its viewBox.
const (
	chartWidth, chartLeft, chartRight = 440, 26, 310
	chartRow                          = 20
	maxLapLabels                      = 12
)

// showChart draws each racer's place, from the grid through the end of every lap.
func showChart(standings []verdict.Row, own []int) {
	chart := dom.ID("chart")
	chart.Clear()
	laps := 1
	for _, s := range standings {
		laps = max(laps, len(s.PlaceByLap))
	}
	across := func(lap int) int { return chartLeft + (chartRight-chartLeft)*lap/laps }
	down := func(place int) int { return place*chartRow - chartRow/2 }
	label := func(text, class string, x, y int) dom.Element {
		made := chart.AddSVG("text", "x", strconv.Itoa(x), "y", strconv.Itoa(y+4), "class", class)
		made.SetText(text)
		return made
	}
	chart.SetAttribute("viewBox", fmt.Sprintf("0 0 %d %d", chartWidth, (len(standings)+1)*chartRow))
	for lap := 0; lap <= laps; lap += (laps + maxLapLabels - 1) / maxLapLabels {
		chart.AddSVG("path", "class", "grid", "d", fmt.Sprintf("M%d 0V%d", across(lap), len(standings)*chartRow))
		label(wording.Either(lap == 0, "Grid", strconv.Itoa(lap)), "lap", across(lap), down(len(standings)+1))
	}
	for _, s := range slices.Backward(standings) {
		places := []int{s.GridPlace}
		for _, place := range s.PlaceByLap {
			places = append(places, int(place))
		}
		// Whoever did not finish is drawn on to where they were ranked.
		places = append(places[:min(len(places), laps)], s.Place)
		var path strings.Builder
		fmt.Fprintf(&path, "M%d %d", across(0), down(places[0]))
		for i := 1; i < len(places); i++ {
			from, to := across(i-1), across(i)
			if i == len(places)-1 {
				to = across(laps)
			}
			fmt.Fprintf(&path, "C%d %d %[1]d %[3]d %d %[3]d", (from+to)/2, down(places[i-1]), down(places[i]), to)
		}
		chart.AddSVG("path", "class", "casing", "d", path.String())
		paint(chart.AddSVG("path", "class", wording.Either(slices.Contains(own, s.Racer), "trace own", "trace"), "d", path.String()), s.Livery)
		label(s.Position, "lap", chartLeft/3, down(s.Place))
		name := label(wording.Isolated(s.Name), "name", chartRight+8, down(s.Place))
		if room, length := chartWidth-chartRight-16, name.Call("getComputedTextLength").Int(); length > room {
			name.SetStyle("font-size", strconv.Itoa(100*room/length)+"%")
		}
	}
}
