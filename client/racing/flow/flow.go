package flow

import (
	"cmp"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// Page is the id of a page's element.
type Page string

// The pages.
const (
	TitlePage        Page = "title"
	RoomPage         Page = "room"
	RacePage         Page = "race"
	ResultsPage      Page = "results"
	TheatrePage      Page = "theatre"
	ChampionshipPage Page = "championship"
)

const toastTime = 4 * time.Second

// Flow is one tab of the racing game.
type Flow struct {
	// Client has the replay that is open, and the problem to show.
	Client   *online.Client
	Settings Settings
	// Visit is the room that the tab is in, solo or online, or nil.
	Visit  *Visit
	Season Season
	// Download offers the player a file, and AskForFile asks for one to give to OpenFile. They do nothing until the pages
	// set them.
	Download   func(name string, file []byte)
	AskForFile func()

	platform     online.Platform
	lasting, tab *storage.Store
	changed      bool
	// stops leads from the title to the place in screen that is on show.
	stops  []stop
	screen Screen
	// resident holds the screens that last, once they have been opened.
	resident map[Page]Screen
	// released is a race of the first release that is yet to be resumed, and link a dialog that is yet to be shown.
	released  *note
	link      *online.Problem
	shared    *storage.Shared[Settings]
	ownTracks [][]byte
	hidden    bool
	// wantedRacer is the one that the theatre was opened for, counted from one.
	wantedRacer int
	// menu is the heading of a race's menu that is due to open by itself.
	menu string
	// typedName is what Rename was last given.
	typedName string
	toast     string
	toastEnds time.Time
}

// Open returns the flow of a tab, at the link in its address bar.
func Open(platform online.Platform) *Flow {
	address, _ := online.ParseLink(platform.Address()) // Only its server is wanted. The racing game has more kinds of link.
	f := &Flow{
		platform: platform, lasting: platform.Lasting(), tab: platform.Tab(), resident: map[Page]Screen{},
		Download: func(string, []byte) {}, AskForFile: func() {},
	}
	options := scene.ClientOptions()
	options.Platform, options.Direct = platform, joinDirect
	options.Pages = online.OwnPages{Follow: f.follow, Home: f.goHome, Keep: f.keep, Return: f.comeBack, Stake: f.stake}
	f.Client = online.New(sim.Game.Rules, address.Server, options)
	f.Season.shelf.Backend = f.lasting.Backend
	f.loadSettings()
	if !f.Client.Restore() {
		f.follow(platform.Address())
		f.released = f.takeReleasedRace()
	}
	f.noteRoom()
	return f
}

func (f *Flow) follow(link string) {
	found, err := route.Parse(link)
	if err != nil {
		f.Complain("That link does not work", err)
		return
	}
	switch to := found.(type) {
	case route.Title:
		if at, found := stopAt(link); found {
			if f.lastStop().screen != at.screen {
				f.Show(at.screen, "")
			}
			f.Show(at.screen, at.place)
		}
	case route.Solo:
		driver := f.Driver()
		driver.Picks = picks.Encode(to.Dress(f.Settings.Driver))
		f.StartSolo(scene.Solo{Driver: driver, Picks: to.Race, Seed: to.Seed})
	case route.Room:
		f.Join(to.Code, to.Role)
	case route.Replay:
		f.Watch(online.Recording{ID: to.ID}, to)
	}
}

// Page returns the page that is due. It is never stored: it follows from the room's phase, and from whether a replay
// is open.
func (f *Flow) Page() Page {
	switch v := f.Visit; {
	case f.Client.Theatre() != nil:
		return TheatrePage
	case v == nil || v.Client.View().Code == "":
		return f.lastStop().screen
	case v.Running() || v.Solo != nil && v.Client.View().Phase != message.PhaseResults:
		return RacePage
	case v.Outcome != nil && f.Client.ShowsResult():
		return ResultsPage
	case v.Tag != "" && v.Client.View().Booked:
		return f.lastStop().screen // There is nothing to do in the room but wait.
	default:
		return RoomPage
	}
}

// Advance reads the controls and lets time pass. A solo race waits while it is held, as behind a dialog.
func (f *Flow) Advance(elapsed time.Duration, rig *controls.Rig, held bool) {
	if v := f.Visit; v == nil {
		f.Client.Advance(elapsed)
	} else {
		if f.platform.Hidden() && v.Solo != nil && v.Running() {
			f.menu = "Paused"
		}
		v.Client.SetPaused(held)
		v.Advance(elapsed, rig)
	}
	f.followClient()
	f.noteRoom()
	f.notePath()
	f.finishWork()
	for screen := range f.running {
		if screen.Advance != nil {
			screen.Advance(elapsed)
		}
	}
	if f.released != nil && f.returnTo(online.Link{}, *f.released) {
		f.released = nil
		f.noteRoom()
	}
	if f.link != nil && f.Page() != RacePage && f.Client.Problem() == nil {
		f.Client.Report(*f.link)
		f.link = nil
	}
	if was := f.hidden; was != f.platform.Hidden() {
		if f.hidden = !was; was {
			f.SyncSettings()
		}
	}
}

// WouldLose reports whether closing the tab now would lose something.
func (f *Flow) WouldLose() bool {
	for screen := range f.running {
		if screen.WouldLose != nil && screen.WouldLose() {
			return true
		}
	}
	return f.wouldLoseSeason()
}

// Platform returns the tab, for its storage and its requests.
func (f *Flow) Platform() online.Platform { return f.platform }

// TakeChange reports whether anything that a page shows at rest has changed since the last call.
func (f *Flow) TakeChange() bool {
	changed := f.changed
	f.changed = false
	return changed
}

// TakeMenu returns, once, the heading of a race's menu that should open by itself, or else "".
func (f *Flow) TakeMenu() string {
	heading := f.menu
	f.menu = ""
	return heading
}

// Complain tells of something that went wrong, until the player closes it.
func (f *Flow) Complain(heading string, err error) {
	f.Client.Report(online.Problem{Heading: heading, Err: err})
}

// Apply runs a problem's remedy, which may lead to another room.
func (f *Flow) Apply(problem *online.Problem) {
	problem.Remedy()
	f.followClient()
}

// Say says something for a moment.
func (f *Flow) Say(text string) { f.toast, f.toastEnds = text, time.Now().Add(toastTime) }

// Toast returns what is being said, if anything.
func (f *Flow) Toast() string { return wording.Either(time.Now().Before(f.toastEnds), f.toast, "") }

// Transfer names the download or upload of a replay that the player is waiting for, if any.
func (f *Flow) Transfer() string {
	if f.Client.Uploading() && f.Page() != RacePage {
		return "Uploading the replay…"
	}
	return wording.Either(f.Client.Fetching(), "Fetching the replay…", "")
}

// Banner returns what the player must know for as long as it lasts, if anything.
func (f *Flow) Banner() string {
	if f.Visit == nil {
		return f.Transfer()
	}
	if status := f.Client.Status(); status.Unheard {
		return status.Text
	}
	switch f.Visit.Client.Status() {
	case roomlink.Connecting:
		return "Connecting…"
	case roomlink.Reconnecting:
		return strings.TrimSpace("Connection lost. Reconnecting… " + f.Visit.Client.View().Notice)
	default:
		return cmp.Or(f.Visit.Client.View().Notice, f.Transfer())
	}
}
