package web

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

func (s *Site) titlePage() ui.Node {
	c := s.Client
	code := ui.Input("#code", "text", "Room code", s.typedCode, func(typed string) { s.typedCode = typed })
	code.OnPress = s.joinTyped
	return ui.New("div#title.sheet", ui.New("div.card",
		ui.Text("h1", s.options.Title),
		ui.Text("p.note", s.options.Help),
		roompage.NameField("Your name", s.name, s.rename),
		ui.If(!s.options.HideSolo, ui.Button("#solo.primary", "Play solo", c.Solo)),
		s.quickButtons(),
		ui.Button("#create", "Create a room", func() { c.Join(play.Config{}) }),
		s.directButton(),
		ui.If(s.options.Pads, ui.Button("#party", "Party screen, with phones", func() { c.Join(play.Config{Role: message.RoleScreen}) })),
		s.savedMatches(),
		ui.New("div.row", code.With("placeholder", "Room code").With("autocapitalize", "characters"), ui.Button("#join", "Join", s.joinTyped)),
	))
}

func (s *Site) joinTyped() {
	code, err := roomcode.Parse(s.typedCode)
	if err != nil {
		s.Client.Report(online.Problem{Heading: "That is not a room code", Err: err})
		return
	}
	s.Client.Join(play.Config{Code: code})
}
