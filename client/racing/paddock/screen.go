package paddock

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/job"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
)

// Page is the career's.
const Page flow.Page = "career"

// The places within it.
const (
	tablesPlace = "tables"
	marketPlace = "market"
	recordPlace = "record"
	draftPlace  = "new"
)

// placeOf returns the place of a season's own page.
func placeOf(year int) string { return "season-" + strconv.Itoa(year) }

// Declare adds the career to the game, with the place for its replays.
func Declare(archive logbook.Archive) {
	flow.Declare(flow.Kind{
		Name: Page, Entry: flow.Entry{Group: flow.Alone, Rank: 30, Icon: "wheel", Label: "Career", Hint: "From rookie to world champion"},
		Styles: "career.css", Extension: logbook.Extension, Holds: logbook.IsSave, Lasts: true,
		Open: func(f *flow.Flow) flow.Screen {
			s := &screen{Flow: f, shelf: logbook.NewShelf(f.Platform().Lasting().Backend, archive), draft: loadDraft(f.Platform().Tab())}
			s.shelf.Refresh()
			return flow.Screen{
				Node: s.node, Advance: s.advance, Close: s.work.Cancel, Backdrop: s.backdrop, Busy: s.work.Busy, WouldLose: s.wouldLose,
				OpenFile: s.importFile, Lobby: s.lobby, Finished: s.finished, Results: s.resultsCard, Onward: s.onward,
			}
		},
	})
}

type screen struct {
	*flow.Flow
	shelf *logbook.Shelf
	work  job.Job
	draft draft
	// exported is the last book that a file was made of.
	exported *logbook.Book

	// cards are those of the view that was last asked for.
	viewed view
	cards  []ui.Node
}

// view is all that the cards of a career depend on.
type view struct {
	book  *logbook.Book
	place string
	busy  bool
	trim  uint8
}

// book returns the career's, or nil.
func (s *screen) book() *logbook.Book { return s.shelf.Book }

func (s *screen) advance(time.Duration) {
	s.work.Finish()
	s.shelf.Advance()
}

func (s *screen) wouldLose() bool {
	return s.exported != s.shelf.Book && (s.shelf.Unsaved() != nil || s.shelf.Saving())
}

// backdrop is the round that is due, or between seasons the last one.
func (s *screen) backdrop() (sim.Setup, core.Assets) {
	b, series := s.book(), career.Tier(0).Series()
	switch {
	case b == nil || b.Career().Year == 0:
	case b.Career().Racing():
		return b.Session(b.Due()).Setup, nil
	default:
		series = b.Career().Team().Tier().Series()
	}
	return sim.Setup{Class: sim.CircuitClass, Vehicle: series.Vehicle, Track: series.Calendar[len(series.Calendar)-1]}, nil
}

// idle returns press, or nil while work is under way, which disables its button.
func (s *screen) idle(press func()) func() {
	if s.work.Busy() {
		return nil
	}
	return press
}

func (s *screen) node() ui.Node {
	if !s.work.Busy() {
		s.shelf.Refresh() // Nobody should drive a session that another tab has already run.
	}
	b := s.book()
	if b == nil || s.Place() == draftPlace {
		return s.draftPage()
	}
	c, place := b.Career(), s.Place()
	year := slices.IndexFunc(b.Years[1:], func(then *career.Career) bool { return place == placeOf(then.Year) }) + 1
	switch {
	case year > 0:
		c = b.Years[year]
	case place == recordPlace, c.Year > 0 && (place == tablesPlace || place == marketPlace):
	default:
		place = ""
	}
	if now := (view{b, place, s.work.Busy(), s.Settings.Driver.Trim}); now != s.viewed {
		s.viewed, s.cards = now, s.cardsAt(c, place)
	}
	heading, about := headingOf(c)
	var main ui.Node
	switch {
	case year > 0:
	case c.Racing():
		main = parts.Main("#career-drive", "flag", "Drive "+sessionName(b.Session(b.Due())), s.idle(s.drive))
	case place != "" && c.Year < career.MaxSeasons:
		main = parts.Main("", "right", "See the offers", func() { s.SetPlace("") })
	}
	cards := append([]ui.Node{s.warning(), ui.If(year == 0, s.tabs(c, place))}, s.cards...)
	return parts.Sheet(heading, about, append(cards, s.actions(main))...)
}

func (s *screen) cardsAt(c *career.Career, place string) []ui.Node {
	switch {
	case place == tablesPlace:
		return tablesCards(c)
	case place == marketPlace:
		return marketCards(c)
	case place == recordPlace:
		return s.recordCards(c)
	case place != "":
		return append(tablesCards(c), s.calendarCard(c))
	case c.Racing():
		return s.seasonCards(c)
	default:
		return s.winterCards(c)
	}
}

func headingOf(c *career.Career) (heading, about string) {
	who := fmt.Sprintf("%s, %d", wording.Isolated(c.Name), c.Drivers[career.Player].Age)
	if c.Year == 0 {
		return "Your first seat", "Three championships lie between you and the world title. It starts with a signature."
	}
	series, tables := c.Team().Tier().Series(), c.Tables()
	heading, about = series.Name, wording.JoinPresent(fmt.Sprintf("Season %d", c.Year), who, c.Team().Name())
	if !c.Racing() && tables.Drivers[0].Driver == career.Player {
		heading = wording.Either(tables.Tier == career.TopTier, "World champion!", series.Name+" champion!")
	}
	return heading, about
}

func (s *screen) tabs(c *career.Career, place string) ui.Node {
	tab := func(to, label string) ui.Node {
		return ui.Button("", label, func() { s.SetPlace(to) }).With("aria-pressed", strconv.FormatBool(to == place)).
			WithFlag("data-focus", to == "" && place == "" && !c.Racing())
	}
	return ui.New("nav.wide.career-tabs",
		tab("", wording.Either(c.Racing(), "Season", wording.Either(c.Year < career.MaxSeasons, "Offers", "Farewell"))),
		ui.If(c.Year > 0, tab(tablesPlace, "Tables")), ui.If(c.Year > 0, tab(marketPlace, "Transfers")), tab(recordPlace, "Record"),
	).With("aria-label", "Career")
}

// actions returns the bar at the foot of the page, which work takes over for as long as it lasts.
func (s *screen) actions(buttons ...ui.Node) ui.Node {
	if !s.work.Busy() {
		return parts.Actions(s.Back, buttons...)
	}
	progress := s.work.Progress()
	return ui.New("div#career-work.card.actions",
		ui.Text("p", progress.Doing),
		ui.New("progress").With("value", strconv.FormatFloat(progress.Share, 'f', 3, 64)).With("aria-label", "Progress"),
		ui.If(progress.Cancellable, ui.Button("", "Stop", s.work.Cancel).With("data-focus", "")),
	)
}

func (s *screen) warning() ui.Node {
	text, retry := "", ui.Node{}
	if err := s.shelf.Unsaved(); err != nil {
		text, retry = "Not saved: "+err.Error()+". Export the career before you close this tab.", ui.Button("", "Try again", s.saveAgain)
	} else if s.shelf.Fault != nil {
		text = "The saved career cannot be opened, and has been left as it is: " + s.shelf.Fault.Error()
	}
	return ui.If(text != "", ui.New("div.card.wide.warning", ui.Text("p", text), retry, s.exportButton()).With("role", "alert"))
}

func (s *screen) saveAgain() {
	if s.shelf.Overtaken() {
		s.AskToReplace("career", s.shelf.Overtaken(), s.shelf.SaveAgain)
	} else {
		s.shelf.SaveAgain()
	}
}

// replace asks first if there is anything to lose.
func (s *screen) replace(b *logbook.Book, replays map[logbook.ReplayID][]byte) {
	replace := func() {
		if s.shelf.Replace(b, replays); s.Place() == draftPlace {
			s.Back()
		}
		s.SetPlace("")
	}
	if old := s.book(); s.shelf.Fault == nil && !s.shelf.Overtaken() && (old == nil || old.Career().Year == 0) {
		replace()
	} else {
		s.AskToReplace("career", s.shelf.Overtaken(), replace)
	}
}
