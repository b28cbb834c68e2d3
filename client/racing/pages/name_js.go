package pages

import (
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
)

var nameFields = []string{"name", "room-name"}

// bindNames takes each letter as it is typed, since a race or a reload may come before the field is left.
func (a *app) bindNames() {
	for _, id := range nameFields {
		a.on(id, "input", func(dom.Event) {
			a.Rename(dom.ID(id).Text())
			dom.ID(id + "-warning").SetText(flow.NameWarning(dom.ID(id).Text()))
		})
	}
	dom.Window().On("storage", func(event dom.Event) {
		if strings.HasSuffix(event.Get("key").String(), "settings") {
			a.SyncSettings()
			a.applySettings()
		}
	})
}

func (a *app) showNames() {
	name, _ := a.Self()
	for _, id := range nameFields {
		if field := dom.ID(id); !field.Is(":focus") {
			field.SetValue(name)
		}
	}
}
