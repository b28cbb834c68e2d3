package pages

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/verdict"
)

// showTiming fills in what the circuit class adds to the Results page: sectors, and the grid.
func showTiming(stage lobby.Stage, standings []verdict.Row, own []int) {
	cars, timed := len(standings) > 0 && len(standings[0].BestSectorTicks) == sim.SectorCount, stage.Session.Timed()
	dom.ID("results").SetData("kind", wording.Either(timed, "timed", wording.Either(cars, "cars", "karts")))
	dom.ID("time-heading").SetText(wording.Either(timed, "Gap", "Time"))
	var fastest [sim.SectorCount]int
	for _, s := range standings {
		for sector, ticks := range s.BestSectorTicks {
			if ticks > 0 && (fastest[sector] == 0 || ticks < fastest[sector]) {
				fastest[sector] = ticks
			}
		}
	}
	for i, row := range dom.ID("standings").Rows("standing-row", len(standings)) {
		for sector, cell := range row.FindAll(".sector") {
			if cars {
				ticks := standings[i].BestSectorTicks[sector]
				cell.SetText(wording.Either(ticks > 0, laptime.Short(ticks), "–"))
				cell.SetClass("fastest", ticks > 0 && ticks == fastest[sector])
			}
		}
	}
	showGrid(stage, standings, own)
}

// showGrid shows the places on the grid that qualifying has settled so far.
func showGrid(stage lobby.Stage, standings []verdict.Row, own []int) {
	qualifying := stage.Session.Timed() && stage.Session != sim.Practice
	dom.ID("grid-holder").Show(qualifying)
	open := stage.Through(len(standings))
	if stage.SetsGrid() {
		open = 0
	}
	dom.ID("grid-heading").SetText(wording.Either(open == 0, "The grid", "The grid so far"))
	for i, slot := range dom.ID("grid").Rows("grid-slot", len(standings)) {
		s, settled := standings[i], i >= open
		paint(slot, s.Livery)
		slot.SetClass("open", !settled)
		slot.SetClass("own", settled && slices.Contains(own, s.Racer))
		slot.Find("b").SetText(strconv.Itoa(s.Place))
		slot.Find("bdi").SetText(wording.Either(settled, s.Name, ""))
	}
}
