package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
)

func (a *app) bindResults() {
	a.extra = a.mount(dom.ID("results-extra"))
	a.onClick("rematch", func() {
		if _, press := a.Onward(); press != nil {
			press()
		}
	})
	a.onClick("leave-results", a.Leave)
	a.onClick("back-to-room", a.Client.CloseResult)
	a.onClick("copy-share", func() { a.copyLink(dom.ID("share-link").Text()) })
	a.onClick("watch-replay", func() { a.Watch(a.outcome.Recording, route.Replay{Racer: a.outcome.Racer + 1}) })
	a.onClick("race-ghost", func() { a.RaceGhost(a.outcome.Recording, a.outcome.Racer) })
	a.onClick("download", func() { a.download(a.outcome.Recording) })
	a.onClick("upload", a.Share)
	a.table = a.mount(dom.ID("results-table"))
}

func (a *app) showResults() {
	v, o := a.visit, a.visit.Outcome
	if o != a.outcome {
		a.outcome = o
		a.showOutcome(o)
	}
	result, solo, shared, kept := v.Client.View().Result(), v.Solo != nil, o.ID != "", o.Exists()
	dom.ID("share-link").SetValue(wording.Either(shared, a.Client.PublicLink(route.Replay{ID: o.ID}.Path()), ""))
	dom.ID("results-share").Show(shared)
	dom.ID("upload").Show(kept && !shared)
	dom.ID("watch-replay").Show(kept)
	dom.ID("download").Show(kept)
	dom.ID("race-ghost").Show(kept && solo && result.Label == "")
	dom.ID("share-status").SetText(o.Sharing())

	a.invitePhones(dom.ID("results"))
	dom.ID("back-to-room").Show(!solo && !v.Client.View().Booked)
	dom.ID("results-status").SetText(wording.Either(v.Client.Leads(), "", v.Waiting()))
	a.showWeekend()
}

// showOwnRow scrolls a table in its card as far as the player's row.
func showOwnRow(card dom.Element) {
	for _, own := range card.FindAll("tr.own:not(.own ~ *)") {
		card.Set("scrollTop", own.Get("offsetTop").Int()-(card.Get("clientHeight").Int()-own.Get("offsetHeight").Int())/2)
	}
}

// showOnward shows what the screen that has claimed the race makes of it.
func (a *app) showOnward() {
	label, press := a.Onward()
	dom.ID("rematch-label").SetText(label)
	dom.ID("rematch").Show(a.visit.Client.Leads() || a.Claimant().Onward != nil)
	dom.ID("rematch").SetClass("onward", label != "Rematch")
	dom.ID("rematch").Enable(press != nil)
	dom.ID("upload").Enable(!a.Client.Uploading())
	var extra ui.Node
	if results := a.Claimant().Results; results != nil {
		extra = results(a.visit.Outcome)
	}
	a.extra.Show(extra)
}

// showOutcome fills in what stays the same for as long as a result is on show.
func (a *app) showOutcome(o *flow.Outcome) {
	if match := a.visit.Match; match != nil {
		a.backdrop.preview(sim.CourseOf(match).Setup, match.Spec().Assets)
	}
	dom.ID("results-heading").SetText(o.Heading)
	dom.ID("results-race").SetText(o.About)
	dom.ID("results").SetData("kind", wording.Either(o.Stage.Session.Timed(), "timed", "race"))
	a.table.Show(o.Table())
	showGrid(o.Stage, o.Rows, o.OwnRacers)
	showChart(o.Rows, o.OwnRacers)
}
