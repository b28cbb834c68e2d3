package web

import (
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

// savedMatches is the title page's way back into each.
func (s *Site) savedMatches() ui.Node {
	list := ui.New("div#saves", ui.Text("h2", "Go on with a saved match"))
	for _, saved := range s.Client.SavedMatches() {
		label := strings.Join(saved.Players, ", ") + " · " + saved.SavedAt.Format("2 Jan 15:04")
		list.Children = append(list.Children, ui.New("div.joined",
			ui.Button("", label, func() { s.Client.Join(play.Config{Code: saved.Code, Role: saved.Role}) }),
			ui.Button("", "×", func() { s.Client.AskToForget(saved) }).With("aria-label", "Forget "+label),
		))
	}
	return ui.If(len(list.Children) > 1, list)
}

func (s *Site) savedLink() ui.Node {
	id := s.Client.Room().View().Result().Saved
	return ui.If(id != "", ui.New("section",
		ui.Text("p.note", "To go on, each player opens this link, or picks the match on the title page."),
		s.linkRow("#saved-link", "The saved match's link", s.Client.PublicLink(online.Link{Code: id}.Path())),
	))
}

// expectingPage stands for the room's page where the players and the picks are settled.
func (s *Site) expectingPage(me message.Member) ui.Node {
	lobby, heading := s.Client.Lobby(), "Room "+s.Client.Room().Code()
	if lobby.Link().View().Resuming {
		heading = "A saved match"
	}
	return ui.New("div#room.sheet", ui.New("div.card",
		ui.Text("h1", heading),
		ui.If(me.Role == message.RoleScreen, s.invitation(me)),
		roompage.Players(lobby),
		roompage.Start(lobby, ""),
		ui.New("div.row", s.leaveButton()),
	))
}
