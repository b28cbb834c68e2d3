package flow

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/room"
)

// Kind declares a screen: a page that is reached from the title, and that races and replays return to.
type Kind struct {
	// Name is its [Page], its element's id, and its address, as in /?career or, at a place within it, /?career=market.
	Name  Page
	Entry Entry
	// Styles names a style sheet of its own in package web, if it has one.
	Styles string
	// Open makes the screen, when the player turns to it and after a reload.
	Open func(*Flow) Screen
	// Lasts makes Open be called just once. The screen's Advance and WouldLose are then called wherever the player is.
	Lasts bool
	// Holds, if set, recognises a file for the screen's OpenFile. So does Extension, for one that holds nothing known.
	Holds     func(file []byte) bool
	Extension string
}

// Entry is a screen's button on the title page. The zero value is none.
type Entry struct {
	Group Group
	// Rank orders the group, lowest first.
	Rank int
	// Icon is the id of a symbol in icons.svg.
	Icon, Label, Hint string
}

// Group is a part of the title page.
type Group string

// The groups.
const (
	Alone    Group = "alone"
	Together Group = "together"
	More     Group = "more"
)

// Screen is an open screen. It keeps no record of where the player is within it: that is [Flow.Place], so reloads and
// Back work by themselves. Any field may be nil.
type Screen struct {
	// Node returns the page, ten times a second and after each press. It is nil for a page that index.html has. The
	// element with the attribute data-focus gets the focus.
	Node func() ui.Node
	// Advance is called in every frame, behind a race or a replay too.
	Advance func(elapsed time.Duration)
	// Close is called when the player turns to the title or to another screen.
	Close func()
	// OpenFile takes a file of its Kind that the player has picked or dropped.
	OpenFile func(name string, file []byte)
	// Backdrop returns the race to show behind the page.
	Backdrop func() (sim.Setup, core.Assets)
	// Busy reports whether the screen has long work under way. The backdrop then stands still, and leaves it the time.
	Busy func() bool
	// WouldLose reports whether closing the tab now would lose something, so that the browser asks first.
	WouldLose func() bool

	// The rest are for the races that the screen has claimed with [Flow.Claim].

	// Loading holds back a solo race that a reload interrupted. Lobby then returns what planned the race with that tag,
	// or false if it is no longer due. It is needed only for a race that was started with a lobby.
	Loading func() bool
	Lobby   func(tag string) (room.Lobby, bool)
	// Finished is called once for each result. A reload repeats it only if Lobby says that the race is still due.
	Finished func(*Outcome)
	// Results returns a card to add to the Results page, and Onward replaces that page's main button, which is
	// disabled while press is nil.
	Results func(*Outcome) ui.Node
	Onward  func() (label string, press func())
}

var kinds []Kind

// Declare adds a screen to the game. Call it from an init function.
func Declare(kind Kind) {
	kinds = append(kinds, kind)
	slices.SortStableFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.Entry.Rank, b.Entry.Rank) })
}

// Kinds lists the screens that have been declared.
func Kinds() []Kind { return kinds }

func kindWith(matches func(Kind) bool) (Kind, bool) {
	if at := slices.IndexFunc(kinds, matches); at >= 0 {
		return kinds[at], true
	}
	return Kind{}, false
}

// stop is a place within a screen. Back returns from each stop to the one before.
type stop struct {
	screen Page
	place  string
}

func (s stop) path() string {
	if s.place == "" {
		return "/?" + string(s.screen)
	}
	return "/?" + string(s.screen) + "=" + url.QueryEscape(s.place)
}

// stopAt returns the stop that a link leads to, if any.
func stopAt(link string) (stop, bool) {
	if address, err := url.Parse(link); err == nil {
		for _, kind := range kinds {
			if places, found := address.Query()[string(kind.Name)]; found {
				return stop{kind.Name, places[0]}, true
			}
		}
	}
	return stop{}, false
}

func (f *Flow) lastStop() stop {
	if len(f.stops) == 0 {
		return stop{screen: TitlePage}
	}
	return f.stops[len(f.stops)-1]
}

// Screen returns the screen that is open, perhaps behind a race. At the title it is zero.
func (f *Flow) Screen() Screen { return f.screen }

// Place returns where the player is within the open screen. It comes from a link, so it may be any text.
func (f *Flow) Place() string { return f.lastStop().place }

// Show turns to a place within a screen, where "" is its first page.
func (f *Flow) Show(screen Page, place string) {
	if to := (stop{screen, place}); to != f.lastStop() {
		f.setStops(append(slices.Clip(f.stops), to))
	}
}

// SetPlace moves within the open screen, as between its tabs, and leaves no step for Back to take.
func (f *Flow) SetPlace(place string) {
	if last := len(f.stops) - 1; last >= 0 {
		f.setStops(append(f.stops[:last:last], stop{f.lastStop().screen, place}))
	}
}

// Back undoes the last Show.
func (f *Flow) Back() { f.setStops(f.stops[:max(len(f.stops)-1, 0)]) }

// goHome follows the browser's Back, or a reload.
func (f *Flow) goHome(paths []string) {
	var stops []stop
	for _, path := range paths {
		if at, found := stopAt(path); found {
			stops = append(stops, at)
		}
	}
	f.setStops(stops)
}

func (f *Flow) setStops(stops []stop) {
	before := f.lastStop().screen
	f.stops, f.changed = stops, true
	var paths []string
	for _, s := range stops {
		paths = append(paths, s.path())
	}
	f.Client.SetHome(paths...)
	name := f.lastStop().screen
	if name == before {
		return
	}
	if f.screen.Close != nil {
		f.screen.Close()
	}
	var opened bool
	f.screen, opened = f.resident[name]
	if kind, found := kindWith(func(kind Kind) bool { return kind.Name == name }); found && !opened {
		if f.screen = kind.Open(f); kind.Lasts {
			f.resident[name] = f.screen
		}
	}
}

// running yields the screens that last, and the open one.
func (f *Flow) running(yield func(Screen) bool) {
	for name, screen := range f.resident {
		if name != f.lastStop().screen && !yield(screen) {
			return
		}
	}
	yield(f.screen)
}

// Claim makes the room that the tab has just entered, solo or online, the open screen's. The tag must not be empty. It
// is the visit's Tag from then on, after a reload too.
func (f *Flow) Claim(tag string) {
	if f.Visit != nil {
		f.Visit.Tag = tag
	}
}

// Claimant returns the screen that has claimed the visit, or the zero screen.
func (f *Flow) Claimant() Screen {
	if f.Visit == nil || f.Visit.Tag == "" {
		return Screen{}
	}
	return f.screen
}

// Planned reports whether the race is a session that its screen has planned, such as one of a championship. It counts
// there, and can be left and driven later.
func (v *Visit) Planned() bool { return v.Tag != "" && v.planned }
