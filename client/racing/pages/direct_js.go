package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/transport/direct/webrtc"
)

func init() { flow.OfferDirect(webrtc.Join) }

func (a *app) bindPath() {
	a.onClick("room-direct", func() {
		if room := a.Client.Direct(); room != nil {
			room.ShowAddress()
		}
	})
}

func (a *app) showPath() {
	room := a.Client.Direct()
	dom.ID("room-path").SetText(a.Path())
	dom.ID("room-direct").Show(room != nil && !room.Status().ShowsAddress)
}
