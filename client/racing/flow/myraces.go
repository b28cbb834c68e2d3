package flow

import (
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/history"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/sim"
)

// HistoryPage is My races.
const HistoryPage Page = "history"

const dateAndTime = "2 Jan 2006, 15:04"

func init() {
	Declare(Kind{Name: HistoryPage, Entry: Entry{Group: More, Icon: "clock", Label: "My races"}, Open: func(f *Flow) Screen {
		page := &myRaces{f, map[history.Race]bool{}}
		return Screen{Node: page.node}
	}})
}

type myRaces struct {
	*Flow
	// kept says whose replays exist, which is too slow to ask at every refresh.
	kept map[history.Race]bool
}

func (m *myRaces) node() ui.Node {
	book := m.History()
	back := parts.Actions(m.Back)
	back.Children[0] = back.Children[0].With("data-focus", "")
	if len(book.Recent) == 0 {
		return parts.Sheet("My races", "", ui.Text("p.card.wide", "Finish a race and it is kept here, in this browser."), back)
	}
	best, recent := ui.New("ul#best-laps.races"), ui.New("ul#recent.races")
	for _, race := range book.Best {
		best.Children = append(best.Children, m.row(sim.FormatTicks(race.BestLap), race))
	}
	for _, race := range book.Recent {
		recent.Children = append(recent.Children, m.row(race.Summary(), race))
	}
	return parts.Sheet("My races", "They are kept in this browser.",
		ui.New("div.card", ui.Text("h2", "Your last races"), recent),
		ui.New("div.card", ui.Text("h2", "Best laps"), best, ui.If(len(book.Best) == 0, ui.Text("p.hint", "Drive a whole lap to set one."))),
		back,
	)
}

func (m *myRaces) row(headline string, race history.Race) ui.Node {
	if _, known := m.kept[race]; !known {
		m.kept[race] = m.RecordingOf(race).Exists()
	}
	var watch, ghost func()
	if m.kept[race] {
		watch = func() { m.Watch(m.RecordingOf(race), route.Replay{Racer: race.Racer + 1}) }
		ghost = func() { m.RaceGhost(m.RecordingOf(race), race.Racer) }
	}
	when := time.Unix(race.UnixTime, 0).Format(dateAndTime)
	return ui.New("li",
		ui.New("div", ui.Text("b", headline), ui.Text("bdi", race.Title), ui.Text("small", when)),
		parts.Button(".watch", "play", "Watch", watch), parts.Button(".ghost", "ghost", "Ghost", ghost),
	)
}
