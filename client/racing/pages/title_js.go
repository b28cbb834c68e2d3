package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
)

func (a *app) bindTitle() {
	a.onClick("race-solo", a.RaceSolo)
	a.entries = map[flow.Group]*ui.Root{}
	for _, group := range []flow.Group{flow.Alone, flow.Together, flow.More} {
		a.entries[group] = a.mount(dom.ID("entries-" + string(group)))
	}
	a.showEntries()
	a.on("join", "submit", func(dom.Event) { a.JoinTyped(dom.ID("join-code").Text()) })
}

func (a *app) showEntries() {
	dom.ID("race-solo").Find("small").SetText(a.NextSolo())
	for group, root := range a.entries {
		root.Show(a.Entries(group))
	}
}
