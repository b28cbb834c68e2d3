package pages

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
)

// showTiming fills in what the circuit class adds to the Results page: sectors and gaps, who is out, and the grid.
func showTiming(stage lobby.Stage, standings picks.Standings, own []int) {
	cars, timed := len(standings) > 0 && len(standings[0].BestSectorTicks) == sim.SectorCount, stage.Session.Timed()
	dom.ID("results").SetData("kind", either(timed, "timed", either(cars, "cars", "karts")))
	dom.ID("time-heading").SetText(either(timed, "Gap", "Time"))
	var fastest [sim.SectorCount]int
	for _, s := range standings {
		for sector, ticks := range s.BestSectorTicks {
			if ticks > 0 && (fastest[sector] == 0 || ticks < fastest[sector]) {
				fastest[sector] = ticks
			}
		}
	}
	through := stage.Through(len(standings))
	for i, row := range dom.ID("standings").Rows("standing-row", len(standings)) {
		s := standings[i]
		dropped := timed && !s.SatOut && s.Place > through
		row.SetClass("out", dropped)
		row.SetClass("sat-out", s.SatOut)
		if !cars {
			continue
		}
		for sector, cell := range row.FindAll(".sector") {
			ticks := s.BestSectorTicks[sector]
			cell.SetText(either(ticks > 0, seconds(ticks), "–"))
			cell.SetClass("fastest", ticks > 0 && ticks == fastest[sector])
		}
		if timed {
			row.Find(".time").SetText(lapGap(s, standings[0]))
		} else if s.Finished && i > 0 {
			row.Find(".time").SetText("+" + seconds(s.Ticks-standings[0].Ticks))
		}
		if dropped {
			row.Find("small").SetText("out")
		}
	}
	showGrid(stage, standings, own)
}

func seconds(ticks int) string {
	hundredths := ticks * 100 / sim.TickRate
	return fmt.Sprintf("%d.%02d", hundredths/100, hundredths%100)
}

func lapGap(s, leader picks.Standing) string {
	switch {
	case s.SatOut:
		return "out earlier"
	case s.BestLapTicks == 0:
		return "no time"
	case s.Racer == leader.Racer:
		return "–"
	default:
		return "+" + seconds(s.BestLapTicks-leader.BestLapTicks)
	}
}

// showGrid shows the places on the grid that qualifying has settled so far.
func showGrid(stage lobby.Stage, standings picks.Standings, own []int) {
	qualifying := stage.Session.Timed() && stage.Session != sim.Practice
	dom.ID("grid-holder").Show(qualifying)
	open := stage.Through(len(standings))
	if stage.SetsGrid() {
		open = 0
	}
	dom.ID("grid-heading").SetText(either(open == 0, "The grid", "The grid so far"))
	for i, slot := range dom.ID("grid").Rows("grid-slot", len(standings)) {
		s, settled := standings[i], i >= open
		paint(slot, s.Livery)
		slot.SetClass("open", !settled)
		slot.SetClass("own", settled && slices.Contains(own, s.Racer))
		slot.Find("b").SetText(strconv.Itoa(s.Place))
		slot.Find("bdi").SetText(either(settled, s.Name, ""))
	}
}

// timedHeading sums up practice or a part of qualifying, for the one driver at this screen if there is just one.
func timedHeading(stage lobby.Stage, standings picks.Standings, own []int) string {
	mine := slices.IndexFunc(standings, func(s picks.Standing) bool { return len(own) == 1 && s.Racer == own[0] })
	if mine < 0 {
		if len(standings) == 0 || standings[0].BestLapTicks == 0 {
			return "No times set"
		}
		return isolated(standings[0].Name) + either(stage.SetsGrid() && stage.Session != sim.Practice, " takes pole", " is fastest")
	}
	switch s := standings[mine]; {
	case stage.Session == sim.Practice:
		return either(s.BestLapTicks > 0, ordinal(s.Place)+" in practice", "Practice is over")
	case stage.SetsGrid() || s.SatOut:
		return either(s.Place == 1, "Pole position!", "You start "+ordinal(s.Place))
	case s.Place > stage.Through(len(standings)):
		return "Out: you start " + ordinal(s.Place)
	default:
		return "Through in " + ordinal(s.Place)
	}
}
