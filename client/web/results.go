package web

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
)

func (s *Site) resultsPage() ui.Node {
	c, view := s.Client, s.Client.Room().View()
	id := view.Result().Replay
	kept := id != ""
	if c.IsSolo() {
		if id = ""; s.room.uploaded == view.Matches {
			id = s.room.uploadedID
		}
	}
	// The file of a solo match is made only when it is asked for.
	withReplay := func(use func(online.Recording)) func() {
		return func() {
			if r, err := c.LastReplay(); err != nil {
				c.Report(online.Problem{Heading: "There is no replay", Err: err})
			} else if r.ID = id; r.Exists() {
				use(r)
			}
		}
	}
	upload := ui.Button("#upload", "Get a link", withReplay(s.upload)).WithFlag("disabled", s.room.uploaded == view.Matches)
	return ui.New("div#results.sheet", ui.New("div.card",
		roompage.Outcome(c.Lobby()),
		ui.If(id != "", s.linkRow("#replay-link", "The replay's link", c.PublicLink(online.Link{Replay: id}.Path()))),
		ui.If(kept, ui.New("div.row",
			ui.Button("#watch", "Watch the replay", withReplay(func(r online.Recording) { c.Watch(r, 0) })),
			ui.Button("#download", "Download", withReplay(s.download)),
			ui.If(id == "", upload),
		)),
		ui.If(!kept, ui.Text("p.note", "The replay could not be stored.")),
		ui.New("div.row",
			roompage.Start(c.Lobby(), "Play again"),
			ui.Button("#back", "Back to the room", s.closeResults),
			ui.Button("#leave", "Leave", c.Leave),
		),
	))
}

// closeResults takes everyone back to the room if the leader goes there.
func (s *Site) closeResults() {
	room := s.Client.Room()
	if s.room.closedResults = room.View().Matches; room.Leads() {
		room.Stop()
	}
}

func (s *Site) upload(r online.Recording) {
	room, match := s.Client.Room(), s.Client.Room().View().Matches
	s.room.uploaded, s.room.uploadedID = match, ""
	s.Client.Upload(r.File, func(id string) {
		if s.room.of != room || room.View().Matches != match {
			return
		}
		if s.room.uploaded, s.room.uploadedID = match, id; id == "" {
			s.room.uploaded = 0
		}
	})
}
