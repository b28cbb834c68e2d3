// Package quickrace is the racing game's Quick race screen: strangers if there are any, and otherwise bots. Importing it
// puts it on the title page.
package quickrace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/quick"
)

// Page is the screen's. Its place is the secret of a party of friends, or empty for a player who is alone.
const Page flow.Page = "quick"

// patience is when a player who is alone gets bots in this tab, if the server has given no race. It is longer
// once they have seen strangers, whose race a slow device would otherwise leave.
const patience, patienceInCompany = 9 * time.Second, 20 * time.Second

func init() {
	flow.Declare(flow.Kind{
		Name: Page, Styles: "quick.css", Open: open,
		Entry: flow.Entry{Group: flow.Together, Rank: 10, Icon: "flag", Label: "Quick race", Hint: "Strangers, or else bots"},
	})
}

type screen struct {
	*flow.Flow
	// asked is set once there has been a search at the place askedAt.
	asked     bool
	askedAt   string
	waited    time.Duration
	inCompany bool
	// searching and racing are as of the last frame.
	searching, racing bool
}

func open(f *flow.Flow) flow.Screen {
	s := &screen{Flow: f}
	return flow.Screen{
		Node: s.node, Advance: s.advance, Close: s.close,
		Onward: func() (string, func()) { return "Race again", s.search },
	}
}

func (s *screen) search() {
	s.Leave() // Otherwise the last race's room is on show until the next frame.
	s.Client.QuickMatch(quick.Wish{Mode: lobby.QuickRace.Name, Party: s.Place(), Players: []message.Entrant{s.Driver()}})
	s.asked, s.askedAt, s.waited, s.searching, s.racing = true, s.Place(), 0, true, false
}

// back also leaves a room whose race has yet to start.
func (s *screen) back() {
	s.Leave()
	s.Back()
}

func (s *screen) close() {
	if s.Client.Search() != nil {
		s.Client.Leave()
	}
}

func (s *screen) advance(elapsed time.Duration) {
	alone, wasSearching, wasRacing := s.Place() == "", s.searching, s.racing
	s.searching, s.racing = s.Client.Search() != nil, s.Client.Room() != nil
	s.waited += elapsed
	s.inCompany = s.searching && (s.inCompany || s.Client.Search().Progress().Searching > 1)
	switch {
	case s.racing:
		if _, found := s.Client.QuickWish(); found {
			s.Claim(string(Page))
		}
	case s.Client.Theatre() != nil:
	case alone && (wasRacing || s.askedAt != ""):
		s.Back()
	case wasRacing && s.Client.Problem() == nil, !wasRacing && (!s.asked || s.askedAt != s.Place()):
		s.search()
	case alone && s.searching && s.waited > patience && (!s.inCompany || s.waited > patienceInCompany):
		s.raceBots("The server has not answered.")
	case alone && wasSearching && !s.searching && s.Client.Problem() != nil && !s.needsReload():
		s.raceBots(s.Client.Problem().Err.Error())
	}
}

func (s *screen) needsReload() bool {
	refusal, refused := errors.AsType[*transport.Refusal](s.Client.Problem().Err)
	return refused && refusal.Cause == message.Outdated
}

func (s *screen) raceBots(why string) {
	s.StartSolo(scene.Solo{Driver: s.Driver(), Picks: lobby.QuickPicks()})
	s.Claim(string(Page))
	if why != "" {
		s.Say("You are racing bots. " + why)
	}
}

func (s *screen) node() ui.Node {
	search := s.Client.Search()
	var progress quick.Progress
	if search != nil {
		progress = search.Progress()
	}
	const about = "Karts, three laps, on a track drawn by lot"
	status := ui.Text("h2#quick-status", s.status(progress)).With("role", "status")
	if s.Place() == "" {
		return parts.Sheet("Quick race", about,
			ui.New("div.card.wide.quick", status, grid(progress.Searching, []string{s.Settings.Name}), botsIn(progress)),
			parts.Actions(s.back,
				parts.Button("#quick-friends", "people", "Bring friends", func() { s.SetPlace(quick.NewParty()) }),
				parts.Button("#quick-bots", "wheel", "Bots now", func() { s.raceBots("") }).With("data-focus", ""),
			),
		)
	}
	link := s.Client.PublicLink("/?" + string(Page) + "=" + url.QueryEscape(s.Place()))
	copyLink := parts.Button("#quick-copy", "link", "Copy link", func() { s.Say("The link is copied.") })
	copyLink.Copies = link
	shown := ui.New("input#quick-link").With("aria-label", "The link for your friends").WithFlag("readonly", true)
	shown.Value = link
	invitation := ui.New("div.stack",
		ui.Text("p.hint", "Send your friends this link. When they are here, any of you can start."),
		ui.New("div.share", shown, copyLink),
	)
	var begin func()
	if search == nil && s.Client.Room() == nil {
		begin = s.search
	} else if progress.Gathering {
		begin, progress.Searching = search.Begin, 0
	}
	return parts.Sheet("Quick race with friends", about,
		ui.New("div.card.wide.quick", status, grid(progress.Searching, progress.Friends), botsIn(progress), invitation),
		parts.Actions(s.back, parts.Main("#quick-begin", "flag", wording.Either(search == nil, "Try again", "Find a race"), begin)),
	)
}

func (s *screen) status(progress quick.Progress) string {
	switch search := s.Client.Search(); {
	case s.Client.Room() != nil:
		return "Joining the race…"
	case search == nil:
		return "No race was found"
	case !search.Connected():
		return "Connecting…"
	case progress.Gathering:
		return "Waiting for friends"
	default:
		return "Looking for drivers…"
	}
}

// grid has a place for each kart, of which the first are taken.
func grid(taken int, names []string) ui.Node {
	places := ui.New("ul.quick-grid")
	for place := range lobby.QuickRace.Players {
		item := ui.Text("li.open", "Open")
		if place < len(names) {
			item = ui.New("li", ui.Text("bdi", cmp.Or(names[place], "You")))
		} else if place < taken {
			item = ui.Text("li", "A driver")
		}
		places.Children = append(places.Children, item)
	}
	return places
}

func botsIn(progress quick.Progress) ui.Node {
	if progress.BotsIn == 0 {
		return ui.Text("p.hint", "Bots take the places that stay open.")
	}
	return ui.Text("p.hint", fmt.Sprintf("Bots take the open places in %.0f s.", math.Ceil(progress.BotsIn.Seconds())))
}
