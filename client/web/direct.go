package web

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/transport/play"
)

func (s *Site) directButton() ui.Node {
	c := s.Client
	return ui.If(c.OffersDirect(), ui.New("div.column",
		ui.Button("#direct", "Create a direct room", func() { c.JoinDirect(play.Config{}, true) }),
		ui.Text("p.note", "You host it, for less lag. Players who connect directly see your IP address."),
	))
}

// path says how this device reaches a direct room, and lets a player who declined think again.
func (s *Site) path() ui.Node {
	room := s.Client.Direct()
	if room == nil {
		return ui.Node{}
	}
	return ui.New("div.column",
		ui.Text("p#path.note", room.Status().String()),
		ui.If(!room.Status().ShowsAddress, ui.Button("#show-address", "Show my IP address to connect directly", room.ShowAddress)),
	)
}
