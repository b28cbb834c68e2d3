package web

import (
	"cmp"

	"github.com/retick/retick/client/browser/netstats"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/quick"
)

// Page names a page. It is also its element's id.
type Page string

// The pages. One of the first six is on show at a time, and Network lies over Match while the player wants it.
const (
	Title   Page = "title"
	Queue   Page = "queue"
	Room    Page = "room"
	Match   Page = "match"
	Results Page = "results"
	Theatre Page = "theatre"
	Network Page = "network"
)

// Options adjust the pages. The zero value works.
type Options struct {
	// Client is given to online.Open. Set its Lobby if the server has one.
	Client online.Options
	// Title names the game. It defaults to the rules' name. Help says how to play, on the title page and in the menu.
	Title, Help string
	// Pads offers a room with phones as controllers. The server must then have a pad.wasm; see package pad.
	Pads bool
	// Modes are the quick matches to offer. Give it the server's.
	Modes []quick.Mode
	// HideSolo is for a game that is no fun without other people.
	HideSolo bool
	// Pages replaces pages. Each function gets the standard page, which it may add to or throw away.
	Pages map[Page]func(site *Site, standard ui.Node) ui.Node
}

// nameKey holds the player's name from one visit to the next.
const nameKey = "name"

// Site is the pages of one client, and what they remember.
type Site struct {
	Client *online.Client

	options Options
	lasting *storage.Store
	// save offers the player a file. It is nil where there is no browser.
	save  func(name string, file []byte)
	toast roompage.Toast

	name, typedCode string
	room            roomState
	theatre         theatreState
}

// roomState is what the pages remember of one room.
type roomState struct {
	of *play.Client
	// menuIn is the number of the match whose menu is open.
	menuIn uint32

	showsNetwork bool
	network      netstats.Overlay
}

// New opens a client with a title page, and returns its pages without showing them anywhere.
func New(rules *core.Rules, options Options) *Site {
	client := options.Client
	if client.Platform == nil {
		client.Platform = online.DefaultPlatform()
	}
	if client.Show == nil {
		client.Show = func(online.Status) {}
	}
	options.Title = cmp.Or(options.Title, rules.Name)
	s := &Site{options: options, lasting: client.Platform.Lasting()}
	s.name = cmp.Or(client.Name, storage.Load(s.lasting, nameKey, ""))
	client.Name, client.TitlePage = s.name, true
	s.Client = online.Open(rules, client)
	return s
}

// Page returns the page that is due.
func (s *Site) Page() Page {
	s.forgetWhatHasGone()
	switch room := s.Client.Room(); {
	case s.Client.Theatre() != nil:
		return Theatre
	case s.Client.Search() != nil:
		return Queue
	case room == nil || room.View().Code == "":
		return Title
	case s.Client.Playing() || s.Client.InFlashback():
		return Match
	case s.Client.ShowsResult():
		return Results
	default:
		return Room
	}
}

func (s *Site) forgetWhatHasGone() {
	if room := s.Client.Room(); room != s.room.of {
		s.room = roomState{of: room}
	}
	if screening := s.Client.Theatre(); screening != s.theatre.of {
		s.theatre = theatreState{of: screening}
	}
}

// Node returns all that is on show.
func (s *Site) Node() ui.Node {
	if lobby := s.Client.Lobby(); lobby != nil {
		s.toast.Say(lobby.TakeDenied())
	}
	page := s.Page()
	var shown, network ui.Node
	switch page {
	case Theatre:
		shown = s.theatrePage()
	case Match:
		if shown = s.matchPage(); s.room.showsNetwork {
			network = s.replaced(Network, s.room.network.Node(s.Client.Room()))
		}
	case Results:
		shown = s.resultsPage()
	case Queue:
		shown = s.queuePage()
	case Room:
		shown = s.roomPage()
	default:
		shown = s.titlePage()
	}
	return ui.New("div#retick", s.replaced(page, shown), network, s.problem(), s.notices(page)).With("data-page", string(page))
}

func (s *Site) replaced(page Page, standard ui.Node) ui.Node {
	if replace := s.options.Pages[page]; replace != nil {
		return replace(s, standard)
	}
	return standard
}

// Press acts on a key, named as by a browser's KeyboardEvent.code. Outside the theatre it takes only Escape, so that
// all others are the game's.
func (s *Site) Press(key string) {
	switch page := s.Page(); {
	case key != "Escape" && page == Theatre:
		s.Client.Theatre().Press(key)
	case key != "Escape":
	case s.Client.Problem() != nil:
		s.Client.Dismiss(false)
	case page == Theatre:
		s.Client.CloseTheatre()
	case page == Match:
		s.setMenu(!s.menuIsOpen())
	}
}

func (s *Site) rename(name string) {
	s.name = name
	s.Client.SetName(name)
	storage.Save(s.lasting, nameKey, name)
}

func (s *Site) problem() ui.Node {
	p := s.Client.Problem()
	if p == nil {
		return ui.Node{}
	}
	return ui.New("div#problem.sheet", ui.New("div.card",
		ui.Text("h1", p.Heading), ui.Text("p", p.Text()),
		ui.If(p.Link != "", s.linkRow("#problem-link", "The link", p.Link)),
		ui.New("div.row",
			ui.If(p.Remedy != nil, ui.Button(".primary", p.Label, func() { s.Client.Dismiss(true) })),
			ui.Button("", cmp.Or(p.Decline, "Close"), func() { s.Client.Dismiss(false) }),
		),
	).With("role", "alertdialog").With("aria-modal", "true").With("aria-label", p.Heading))
}

func (s *Site) notices(page Page) ui.Node {
	var status online.Status
	act := s.Client.Start
	switch room := s.Client.Room(); {
	case s.Client.Fetching():
		status.Text, status.Start, act = "Fetching the replay…", "Cancel", s.Client.CancelTransfers
	case s.Client.Uploading():
		status.Text, status.Start, act = "Uploading the replay…", "Cancel", s.Client.CancelTransfers
	case room == nil || page == Theatre || s.Client.Problem() != nil:
	case room.Status() != roomlink.Connected:
		status.Text = s.Client.Status().Text
	case s.Client.Playing() && s.Client.Status().Text != "" && !s.menuIsOpen():
		status = s.Client.Status()
	default:
		status.Text = room.View().Notice
	}
	banner := ui.New("p#banner.pill", ui.Text("span", status.Text), ui.If(status.Start != "", ui.Button(".primary", status.Start, act)))
	return ui.New("div.notices", ui.If(status.Text != "", banner), ui.Text("p#toast.pill", s.toast.Text())).With("role", "status")
}

// leaveButton asks first if there is a series to lose.
func (s *Site) leaveButton() ui.Node {
	return once(ui.Button("#leave", "Leave", func() { s.Client.Confirm("Leave", s.Client.Leave) }))
}

// seatButton offers a spectator a place that has come free.
func (s *Site) seatButton() ui.Node {
	c := s.Client
	return ui.If(c.SeatIsFree(), once(ui.Button("#take-seat", "Take the free seat", func() { c.Join(play.Config{Code: c.Link().Code}) })))
}

func once(button ui.Node) ui.Node {
	button.Once = true
	return button
}

// copyButton returns a button that copies a link.
func (s *Site) copyButton(label, link string) ui.Node {
	button := ui.Button("", label, func() { s.toast.Say("The link is copied.") })
	button.Copies = link
	return button
}

// linkRow shows a link where it can be selected, since a browser may refuse to copy it.
func (s *Site) linkRow(id, label, link string) ui.Node {
	return ui.New("div.row", ui.Input(id, "text", label, link, nil).WithFlag("readonly", true), s.copyButton("Copy link", link))
}

func (s *Site) download(r online.Recording) {
	s.Client.Fetch(r, func(r online.Recording) {
		if s.save != nil {
			s.save(s.Client.FileName(r), r.File)
		}
	})
}
