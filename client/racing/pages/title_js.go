package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
)

func (a *app) bindTitle() {
	a.onClick("race-solo", a.RaceSolo)
	for _, group := range []flow.Group{flow.Alone, flow.Together, flow.More} {
		a.mount(dom.ID("entries-" + string(group))).Show(a.Entries(group))
	}
	a.on("join", "submit", func(dom.Event) { a.JoinTyped(dom.ID("join-code").Text()) })
}
