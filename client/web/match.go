package web

import (
	"strconv"

	"github.com/retick/retick/client/browser/ui"
)

func (s *Site) matchPage() ui.Node {
	c, room := s.Client, s.Client.Room()
	note := ""
	if c.Playing() && len(c.Seats()) == 0 && len(c.Lobby().Own()) > 0 {
		note = "You have a seat in the next match."
	}
	then := func(act func()) func() {
		return func() {
			s.room.menuIn = 0
			act()
		}
	}
	heading := "The match goes on"
	if room.Paused() {
		heading = "Paused"
	}
	network := ui.Button("#show-network", "Network figures", func() { s.room.showsNetwork = !s.room.showsNetwork })
	menu := ui.New("div#menu.sheet", ui.New("div.card",
		ui.Text("h1", heading),
		ui.Text("p.note", s.options.Help),
		s.path(),
		ui.Button("#resume.primary", "Back to the match", func() { s.setMenu(false) }),
		ui.If(!c.IsSolo() && room.MayPause(), ui.Button("#pause", "Pause for everyone", then(c.Pause))),
		network.With("aria-pressed", strconv.FormatBool(s.room.showsNetwork)),
		ui.If(room.Leads() && room.View().CanSave, ui.Button("#save", "Save for another day", then(room.SaveMatch))),
		ui.If(room.Leads(), ui.Button("#end", "End the match", then(s.endMatch))),
		s.seatButton(),
		s.leaveButton(),
	).With("role", "dialog").With("aria-modal", "true").With("aria-label", heading))
	return ui.New("div#match",
		ui.Button("#open-menu", "Menu", func() { s.setMenu(true) }),
		ui.Text("p#waiting.pill", note),
		ui.If(c.InFlashback(), ui.Button("#skip", "Skip", c.EndFlashback)),
		ui.If(s.menuIsOpen(), menu),
	)
}

func (s *Site) menuIsOpen() bool {
	return s.Client.Playing() && s.room.menuIn == s.Client.Room().View().Matches
}

// setMenu opens or closes the match's menu, for which a solo match waits.
func (s *Site) setMenu(open bool) {
	if s.room.menuIn = 0; open {
		s.room.menuIn = s.Client.Room().View().Matches
	}
	s.Client.Room().SetPaused(open && s.Client.Playing())
}

func (s *Site) endMatch() {
	s.Client.Room().SetPaused(false)
	s.Client.Room().Stop()
}
