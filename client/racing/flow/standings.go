package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/lobby/verdict"
)

// Table returns the standings, as the Results page shows them.
func (o *Outcome) Table() ui.Node {
	heading := func(selector, text string) ui.Node { return ui.Text("th"+selector, text).With("scope", "col") }
	head := ui.New("tr",
		ui.New("th", ui.Text("span.unseen", "Place")), heading("", "Driver"),
		heading("", wording.Either(o.Stage.Session.Timed(), "Gap", "Time")), heading("", "Best lap"),
	)
	var fastest []int
	if len(o.Rows) > 0 && len(o.Rows[0].BestSectorTicks) == sim.SectorCount {
		head.Children = append(head.Children, heading(".sector", "S1"), heading(".sector", "S2"), heading(".sector", "S3"))
		fastest = make([]int, sim.SectorCount)
	}
	for _, row := range o.Rows {
		for sector, ticks := range row.BestSectorTicks[:min(len(fastest), len(row.BestSectorTicks))] {
			fastest[sector] = min(cmp.Or(fastest[sector], ticks), cmp.Or(ticks, fastest[sector]))
		}
	}
	body := ui.New("tbody#standings")
	for _, row := range o.Rows {
		body.Children = append(body.Children, o.line(row, fastest))
	}
	return ui.New("table", ui.New("thead", head), body)
}

func (o *Outcome) line(row verdict.Row, fastestSectors []int) ui.Node {
	class := func(name string, on bool) string { return wording.Either(on, "."+name, "") }
	points := wording.Either(o.scores && row.Points > 0, wording.Counted(row.Points, "point"), "")
	notes := wording.JoinPresent(wording.Either(row.Out, "out", row.Note), row.Penalty, points)
	line := ui.New("tr"+class("own", slices.Contains(o.OwnRacers, row.Racer))+class("out", row.Out)+class("sat-out", row.SatOut),
		ui.Text("td.place", row.Position),
		ui.New("th", ui.New("div.driver", parts.Livery(row.Livery), ui.Text("bdi", row.Name), ui.Text("small", notes), stints(row.Stints))).With("scope", "row"),
		ui.Text("td.time", cmp.Or(row.Gap, wording.Either(row.Timed && row.Ranked, "–", row.Time))),
		ui.Text("td.best"+class("fastest", row.Fastest), cmp.Or(row.BestLap, "–")),
	)
	for sector, ticks := range row.BestSectorTicks[:min(len(fastestSectors), len(row.BestSectorTicks))] {
		cell := "td.sector" + class("fastest", ticks > 0 && ticks == fastestSectors[sector])
		line.Children = append(line.Children, ui.Text(cell, wording.Either(ticks > 0, laptime.Short(ticks), "–")))
	}
	return line
}

// stints shows each set of tyres by its first letter.
func stints(compounds []string) ui.Node {
	names := "Tyres: " + strings.Join(compounds, ", then ")
	sets := ui.New("span.stints").With("role", "img").With("aria-label", names).With("title", names)
	for _, compound := range compounds {
		sets.Children = append(sets.Children, ui.Text("i", strings.ToUpper(compound[:min(len(compound), 1)])).With("data-compound", compound))
	}
	return ui.If(len(compounds) > 0, sets)
}
