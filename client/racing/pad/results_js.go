package pad

import (
	"cmp"
	"strconv"

	"github.com/retick/retick/client/browser/address"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
)

func (a *app) bindResults() {
	dom.ID("back-to-room").OnClick(func() {
		a.dismissed = a.phone.View().Matches
		if a.phone.Leads() {
			a.phone.Stop()
		}
		a.refresh()
	})
	dom.ID("skip-ahead").OnClick(func() { a.phone.SkipAhead() })
	dom.ID("copy-replay").OnClick(func() {
		link := address.Public("/w/" + a.phone.View().Result().Replay)
		if dom.Copy(link) {
			a.toast("The replay's link is copied.")
		} else {
			a.toast(link)
		}
	})
}

func (a *app) showResults() {
	result := a.phone.View().Result()
	me, _ := a.phone.Player()
	standings, _ := picks.Decode[picks.Standings](result.Data) // Without them the screen still has the order.
	rows, place := verdict.Of(standings, verdict.Session{}, verdict.Viewer{}).Rows, ""
	for i, row := range dom.ID("standings").Rows("driver-row", len(rows)) {
		standing, tag := &rows[i], rows[i].Note
		own := standing.Racer < len(result.Players) && result.Players[standing.Racer] == me.ID
		if own {
			if place, tag = "P"+strconv.Itoa(standing.Place), cmp.Or(tag, "you"); !standing.Ranked {
				place, tag = "–", standing.Time
			}
		}
		a.showRow(row, standing.Name, standing.Livery, tag)
		row.SetClass("own", own)
	}
	dom.ID("results-label").SetText(cmp.Or(result.Label, "Result"))
	dom.ID("results-place").SetText(place)
	dom.ID("results-cut").SetText(result.Cut)
	dom.ID("copy-replay").Show(result.Replay != "")
	dom.ID("rematch").Show(a.phone.Leads() && !result.More)
	dom.ID("skip-ahead").Show(a.phone.Leads() && result.More)
	dom.ID("next-race").Show(a.phone.Leads() && result.More)
	dom.ID("results-status").SetText(a.waitingText())
}
