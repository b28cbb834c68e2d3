package web

import (
	"slices"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/transport/room/quick"
)

// quickButtons are the title page's way into each mode.
func (s *Site) quickButtons() ui.Node {
	buttons := ui.New("div.quick")
	for _, mode := range s.options.Modes {
		label := "Quick match"
		if len(s.options.Modes) > 1 {
			label += ": " + mode.Label()
		}
		alone := ui.Button("#quick-"+mode.Name, label, func() { s.Client.QuickMatch(quick.Wish{Mode: mode.Name}) })
		friends := ui.Button("#friends-"+mode.Name, "With friends", func() { s.Client.QuickMatch(quick.Wish{Mode: mode.Name, Party: quick.NewParty()}) })
		buttons.Children = append(buttons.Children, ui.New("div.row", alone, ui.If(mode.MaxFriends() > 1, friends.With("aria-label", label+", with friends"))))
	}
	return ui.If(len(buttons.Children) > 0, buttons)
}

func (s *Site) queuePage() ui.Node {
	c := s.Client
	search, status, heading := c.Search(), c.Status(), "Quick match"
	if at := slices.IndexFunc(s.options.Modes, func(m quick.Mode) bool { return m.Name == search.Wish().Mode }); at >= 0 && len(s.options.Modes) > 1 {
		heading += ": " + s.options.Modes[at].Label()
	}
	friends := ui.New("ul.players")
	for _, name := range search.Progress().Friends {
		friends.Children = append(friends.Children, ui.New("li", ui.Text("bdi", name)))
	}
	return ui.New("div#queue.sheet", ui.New("div.card",
		ui.Text("h1", heading),
		ui.Text("p#search", status.Text).With("role", "status"),
		ui.If(status.Link != "", s.linkRow("#party-link", "The link for your friends", status.Link)),
		ui.If(len(friends.Children) > 0, friends),
		ui.Text("p.note", s.options.Help),
		ui.New("div.row",
			ui.If(status.Start != "", ui.Button("#search-now.primary", status.Start, c.Start)),
			ui.Button("#leave", "Cancel", c.Leave),
		),
	))
}
