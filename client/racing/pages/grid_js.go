package pages

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/verdict"
)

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
