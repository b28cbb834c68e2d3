package web

import (
	"fmt"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/transport/room/message"
)

// maxOnDevice is how many players a room seats at one device, a screen's phones included.
const maxOnDevice = 4

func (s *Site) roomPage() ui.Node {
	c, lobby := s.Client, s.Client.Lobby()
	room, view := c.Room(), c.Room().View()
	me, _ := view.Member(room.Me())
	if view.Booked || view.Resuming {
		return s.expectingPage(me)
	}
	own, fewest := len(lobby.Own()), 1
	if me.Role == message.RoleScreen {
		fewest = 0
	}
	mayAdd := me.Role != message.RoleSpectator && own < c.Controls() &&
		len(view.Players) < view.MaxPlayers && len(view.AppendPlayersOn(nil, me.ID)) < maxOnDevice

	heading := "Room " + view.Code
	if c.IsSolo() {
		heading = "Solo"
	}
	return ui.New("div#room.sheet", ui.New("div.card.wide",
		ui.Text("h1", heading),
		ui.New("div.columns",
			ui.New("div.column", ui.If(!c.IsSolo(), s.invitation(me)), roompage.Players(lobby), s.path()),
			ui.New("div.column", roompage.Picks(lobby), roompage.Own(lobby, s.rename), ui.New("div.row",
				ui.If(mayAdd, ui.Button("#add-player", "Add a player here", func() { lobby.AddPlayer("") })),
				ui.If(own > fewest, ui.Button("#remove-player", "Take one away", lobby.RemoveLastPlayer)),
			)),
		),
		ui.New("div.row.actions", roompage.Start(lobby, "Start"), s.seatButton(), s.leaveButton()),
	))
}

func (s *Site) invitation(me message.Member) ui.Node {
	c, code := s.Client, s.Client.Room().Code()
	path := online.Link{Code: code}.Path()
	phones := ui.New("figure.phones",
		ui.New("img").With("src", c.QRCode(fmt.Sprintf("/pad/%s?screen=%d", code, me.ID))).With("alt", "QR code for phones"),
		ui.Text("figcaption.note", "Scan to play with a phone, or open "+c.PublicLink("/pad")+" on it and type "+code+"."),
	)
	return ui.New("section", s.linkRow("#room-link", "The room's link", c.PublicLink(path)), ui.If(me.Role == message.RoleScreen, phones))
}
