package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/ui"
)

func (a *app) bindStats() {
	a.stats = ui.Mount(dom.ID("race"), func(handler func()) {
		handler()
		a.refresh()
	})
}

func (a *app) showStats() {
	var overlay ui.Node
	if a.settings.Stats {
		overlay = a.visit.stats.Node(a.visit.Client)
	}
	a.stats.Show(overlay)
}
