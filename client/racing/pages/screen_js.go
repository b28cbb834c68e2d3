package pages

import (
	"github.com/retick/retick/client/browser/address"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
)

// mount returns a place for nodes at the end of an element.
func (a *app) mount(parent dom.Element) *ui.Root {
	return ui.Mount(parent, func(handler func()) {
		handler()
		a.refresh()
	})
}

// bindScreens gives a section to each screen that index.html lacks.
func (a *app) bindScreens() {
	a.screens = map[flow.Page]*ui.Root{}
	for _, kind := range flow.Kinds() {
		if kind.Styles != "" {
			link := dom.Document().Find("head").Add("link", "")
			link.SetAttribute("rel", "stylesheet")
			link.SetAttribute("href", address.File(kind.Styles))
		}
		if len(dom.Body().FindAll("#"+string(kind.Name))) == 0 {
			section := dom.Body().Find("main").AddFrom("screen")
			section.SetAttribute("id", string(kind.Name))
			a.screens[kind.Name] = a.mount(section)
		}
	}
	dom.Window().On("beforeunload", func(event dom.Event) {
		if a.WouldLose() {
			event.PreventDefault()
		}
	})
}

func (a *app) showScreen() {
	screen := a.Screen()
	a.screens[a.page].Show(screen.Node())
	if screen.Backdrop != nil {
		a.backdrop.preview(screen.Backdrop())
	}
}
