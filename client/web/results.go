package web

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
)

func (s *Site) resultsPage() ui.Node {
	c := s.Client
	r, _ := c.LastReplay() // The page says that there is none.
	upload := ui.Button("#upload", "Get a link", func() { c.Upload(r.File, func(string) {}) }).WithFlag("disabled", c.Uploading())
	onward := ui.New("div.row",
		roompage.Start(c.Lobby(), "Play again"), s.seatButton(), once(ui.Button("#back", "Back to the room", c.CloseResult)), s.leaveButton(),
	)
	if wish, again := c.QuickWish(); again && !c.InSeries() {
		onward = ui.New("div.row", ui.Button("#again.primary", "Find another match", func() { c.QuickMatch(wish) }), s.leaveButton())
	}
	return ui.New("div#results.sheet", ui.New("div.card",
		roompage.Outcome(c.Lobby()),
		s.savedLink(),
		ui.If(r.ID != "", s.linkRow("#replay-link", "The replay's link", c.PublicLink(online.Link{Replay: r.ID}.Path()))),
		ui.If(r.Exists(), ui.New("div.row",
			ui.Button("#watch", "Watch the replay", func() { c.Watch(r, 0) }),
			ui.Button("#download", "Download", func() { s.download(r) }),
			ui.If(r.ID == "", upload),
		)),
		s.path(),
		ui.If(!r.Exists(), ui.Text("p.note", "The replay could not be stored.")),
		onward,
	))
}
