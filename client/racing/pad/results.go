package pad

import (
	"cmp"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
)

func (a *app) results() ui.Node {
	result, me := a.Result(), a.me()
	standings, _ := picks.Decode[picks.Standings](result.Data) // Without them the screen still has the order.
	table, place := ui.New("ol#standings.drivers"), ""
	for _, row := range verdict.Of(standings, verdict.Session{}, verdict.Viewer{}).Rows {
		own, tag := row.Racer < len(result.Players) && result.Players[row.Racer] == me.ID, row.Note
		position := row.Position
		if row.Timed {
			position = strconv.Itoa(row.Place) // It may be a place on the grid.
		}
		if own {
			if place, tag = "P"+strconv.Itoa(row.Place), cmp.Or(tag, row.Penalty, "you"); !row.Ranked {
				place, tag = "–", row.Time
			}
		}
		table.Children = append(table.Children, a.row(row.Name, row.Livery, tag, own).With("data-place", position))
	}
	share := button("#copy-replay", "Copy the replay's link", func() { a.Say("The replay's link is copied.") }, a.icon("link"), ui.Text("span", "Copy the replay's link"))
	share.Copies = a.publicLink("/w/" + result.Replay)
	onward := a.mainButton("rematch", "again", "Rematch", a.Start)
	if result.More {
		onward = a.mainButton("next-race", "flag", "Next session", a.Start)
	}
	return ui.New("section#results.sheet",
		ui.New("header", ui.Text("h1#results-label", cmp.Or(result.Label, "Result")).With("dir", "auto"), a.settingsButton()),
		ui.New("div.cards",
			ui.New("div.card.trophy", ui.Text("b#results-place", place), ui.Text("bdi.my-name", me.Name), ui.Text("p#results-cut", result.Cut), ui.If(result.Replay != "", share)),
			ui.New("div.card", table)),
		ui.New("footer", ui.Text("p#results-status", a.waitingText()).With("role", "status"), ui.New("div",
			ui.Button("#back-to-room", "Lobby", a.CloseResult),
			ui.If(a.Leads() && result.More, once(ui.Button("#skip-ahead", "Skip to the race", a.SkipAhead))),
			ui.If(a.Leads(), onward))),
	)
}
