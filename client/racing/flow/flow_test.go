package flow_test

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room/message"
)

// shortRace ends soon whatever its driver does.
var shortRace = picks.Race{Track: "oval", Laps: 1, Bots: "ace", Assist: true}

// tab is the game in a browser's tab, as its pages would drive it.
type tab struct {
	*flow.Flow
	browser *clienttest.Tab
	t       *testing.T
	world   *clienttest.World
	rig     controls.Rig
	stop    func()
	// menu is the heading of the race's menu while it is open.
	menu string
}

func open(t *testing.T, w *clienttest.World, browser *clienttest.Tab) *tab {
	b := &tab{Flow: flow.Open(browser), browser: browser, t: t, world: w}
	b.menu = b.TakeMenu()
	b.stop = w.EachFrame(func() {
		b.Advance(clienttest.Frame, &b.rig, b.menu != "")
		b.menu = cmp.Or(b.TakeMenu(), b.menu)
	})
	return b
}

func inWorld(t *testing.T, test func(t *testing.T, visit func(path string) *tab)) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
		test(t, func(path string) *tab { return open(t, w, w.NewTab(path)) })
	})
}

func (b *tab) reload() *tab {
	b.Client.Unload()
	b.stop()
	if b.Visit != nil && b.Visit.Online() {
		b.Visit.Client.Close()
	}
	return open(b.t, b.world, b.browser)
}

func (b *tab) until(what string, holds func() bool) {
	b.t.Helper()
	b.world.Until(what, holds, func() any { return fmt.Sprint(b.Page(), " at ", b.browser.URL, " with ", b.Client.Problem()) })
}

func (b *tab) reaches(page flow.Page) {
	b.t.Helper()
	b.until(string(page), func() bool { return b.Page() == page })
}

func (b *tab) isAt(page flow.Page, path string) {
	b.t.Helper()
	b.until(string(page)+" at "+path, func() bool { return b.Page() == page && b.browser.URL == clienttest.Origin+path })
}

// isTold waits for a problem and closes it. It returns a function that presses its button.
func (b *tab) isTold(heading string) (accept func()) {
	b.t.Helper()
	b.until(heading, func() bool { return b.Client.Problem() != nil && b.Client.Problem().Heading == heading })
	problem := b.Client.Problem()
	b.Client.Dismiss(false)
	return func() { b.Apply(problem) }
}

// retire gives up the session once it is under way, and waits for its results.
func (b *tab) retire() *flow.Outcome {
	b.t.Helper()
	b.reaches(flow.RacePage)
	b.until("the start", func() bool { return b.Visit.Match != nil && b.Visit.Match.Tick() > 10*sim.TickRate })
	b.Visit.Finish()
	b.reaches(flow.ResultsPage)
	return b.Visit.Outcome
}

func TestASoloRaceIsKeptSharedWatchedAndRacedAgainst(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.Pick(shortRace, nil)
		b.RaceSolo()
		o := b.retire()
		if recent := b.History().Recent; len(recent) != 1 || !bytes.Equal(b.RecordingOf(recent[0]).File, o.File) || o.ID != "" || o.Sharing() != "" {
			t.Fatalf("the history is %+v, and the results say %q", recent, o.Sharing())
		}
		b.world.Offline.Store(true)
		b.Share()
		retry := b.isTold("The server did not take the replay")
		b.world.Offline.Store(false)
		retry()
		b.until("a link", func() bool { return o.ID != "" })
		if recent := b.History().Recent; len(recent) != 1 || recent[0].ReplayID != o.ID {
			t.Errorf("the history is %+v", recent)
		}

		b.Watch(o.Recording, route.Replay{Racer: 3})
		if b.isAt(flow.TheatrePage, "/w/"+o.ID); b.WatchedRacer() != 2 {
			t.Errorf("the theatre follows racer %d", b.WatchedRacer())
		}
		b.Client.CloseTheatre()
		b.isAt(flow.ResultsPage, "/")
		b.RaceGhost(o.Recording, o.Racer)
		b.until("the ghost", func() bool { return b.Visit.Ghost != nil })
		b.Leave()
		b.isAt(flow.TitlePage, "/")
	})
}

func TestAReplayThatTheBrowserCannotKeepIsToldOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, nil)
		browser := w.NewTab("/?track=oval&laps=1")
		browser.StorageBlocked = true
		if said := open(t, w, browser).retire().Sharing(); !strings.Contains(said, "could not keep") {
			t.Errorf("the results say %q", said)
		}
	})
}

func TestATakeOverIsMarkedEvenAfterAReload(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		ada := visit("/?track=oval&laps=1")
		o := ada.retire()
		ada.Watch(o.Recording, route.Replay{Tick: 400})
		ada.until("the moment", func() bool { return ada.Client.Theatre().Match.Tick() == 400 })
		ada.LinkToMoment(o.Racer)
		ada.isTold("This replay is only in your browser")()
		ada.until("the link", func() bool { return ada.Client.Problem() != nil })
		link := ada.Client.Problem().Link

		bob := visit(link)
		bob.Settings.Name = "Bob"
		bob.until("the moment", func() bool { return bob.Client.Theatre() != nil && bob.Client.Theatre().Match.Tick() == 400 })
		bob.TakeOver(bob.WatchedRacer())
		if bob.menu = bob.TakeMenu(); bob.menu != "Your wheel" {
			t.Errorf("the menu is %q", bob.menu)
		}
		bob = bob.reload()
		bob.menu = ""
		bob.retire()
		if !slices.ContainsFunc(sim.Game.State(bob.Visit.Match).Results(), func(r sim.Result) bool { return r.Racer == o.Racer && r.TakeOver.Name == "Bob" }) {
			t.Errorf("the results are %+v", bob.Visit.Outcome.Standings)
		}
	})
}

func TestASoloRaceWaitsInItsMenuThroughAHiddenTabAndAReload(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?track=oval&laps=3")
		b.world.Run(5 * time.Second)
		b.browser.IsHidden = true
		b.world.Run(20 * time.Second)
		b.browser.IsHidden = false
		b = b.reload()
		if b.world.Run(20 * time.Second); b.menu != "Paused" || b.Page() != flow.RacePage || b.Visit.Match.Tick() < 4*sim.TickRate || b.Visit.Match.Tick() > 5*sim.TickRate+2 {
			t.Errorf("%s with the menu %q, at tick %d", b.Page(), b.menu, b.Visit.Match.Tick())
		}
		b.Leave()
		b.reload().isAt(flow.TitlePage, "/")
	})
}

func TestARoomFromItsCodeToARematch(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := visit("/"), visit("/")
		host.Join("", message.RolePlayer)
		host.isAt(flow.RoomPage, "/r/BCDF")
		guest.JoinTyped("AEIO")
		guest.isTold("That is not a room code")
		guest.JoinTyped("bcdf")
		guest.reaches(flow.RoomPage)
		host.Pick(shortRace, nil)
		guest.until("the picks", func() bool { race, _ := guest.Picks(); return race.Laps == 1 })
		guest.Visit.Client.Start()
		guest.until("a refusal", func() bool { return strings.Contains(guest.Toast(), "leader") })

		host.Visit.Client.Start()
		guest.until("the start", func() bool { return guest.Page() == flow.RacePage && guest.RaceNote() == "" })
		seats := slices.Clone(guest.Visit.Client.Seats())
		guest = guest.reload()
		guest.until("the same seat", func() bool { return guest.Page() == flow.RacePage && slices.Equal(guest.Visit.Client.Seats(), seats) })
		host.Client.Pause()
		guest.until("the pause", func() bool { return strings.Contains(guest.RaceNote(), "has paused") })
		host.Visit.Client.Stop()
		guest.reaches(flow.ResultsPage)
		host.reaches(flow.ResultsPage)
		guest.Watch(guest.Visit.Outcome.Recording, route.Replay{})
		guest.reaches(flow.TheatrePage)
		host.Client.CloseResult()
		host.reaches(flow.RoomPage)
		host.Rematch()
		guest.isAt(flow.RacePage, "/r/BCDF")
		guest.OpenFile("race.rtk", nil)
		if guest.Toast() != "Leave the race to open a file." {
			t.Errorf("a file dropped on a race gets %q", guest.Toast())
		}
	})
}

func TestAScreenGetsItsDriversBack(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		screen := visit("/")
		screen.Join("", message.RoleScreen)
		screen.isAt(flow.RoomPage, "/r/BCDF?screen")
		for range 4 {
			screen.AddKeyboardDriver()
		}
		screen.world.Run(time.Second)
		screen.AddDriver(controls.Device{Gamepad: true})
		screen.until("a refusal", func() bool { return screen.Toast() != "" })
		screen.Visit.Client.RemovePlayer(screen.OwnPlayers()[1].ID)
		screen.world.Run(time.Second)
		want := []string{"WASD", "UHJK", "Number pad"}

		twin := open(t, screen.world, screen.browser.Duplicate())
		takeBack := screen.isTold("Playing in another tab")
		if screen.isAt(flow.TitlePage, "/"); !slices.Equal(twin.OwnDrivers(), want) {
			t.Errorf("the second tab has %q", twin.OwnDrivers())
		}
		takeBack()
		if screen.isAt(flow.RoomPage, "/r/BCDF?screen"); !slices.Equal(screen.OwnDrivers(), want) || len(screen.OwnPlayers()) != 3 {
			t.Errorf("the first tab has %q for %+v", screen.OwnDrivers(), screen.OwnPlayers())
		}
	})
}

func TestATabOfTheFirstReleaseKeepsItsSeat(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		old := visit("/")
		old.Join("", message.RolePlayer)
		old.reaches(flow.RoomPage)
		browser := old.world.NewTab("/r/BCDF")
		storage.Save(browser.Tab(), "place", map[string]any{"code": "BCDF", "role": 0, "token": old.Visit.Client.Token(), "devices": nil})
		b := open(t, old.world, browser)
		if b.reaches(flow.RoomPage); !b.Visit.Client.Leads() || len(b.Visit.Client.View().Players) != 1 {
			t.Errorf("the room is %+v", b.Visit.Client.View())
		}
	})
}

func TestBadLinksAndFilesLeaveTheTitleWithAReason(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		for path, heading := range map[string]string{
			"/r/BCD": "That link does not work", "/r/ZZZZ": "No such room", "/w/none": "The replay cannot be fetched", "/?track=moon": "The race cannot start",
		} {
			b := visit(path)
			b.isTold(heading)
			b.reaches(flow.TitlePage)
		}
		b := visit("/")
		for name, heading := range map[string]string{
			"a.rtk": "The replay cannot be played", "a" + track.Extension: "The track cannot be used", "a.rtcup": "The championship was not imported",
		} {
			b.OpenFile(name, []byte("nonsense"))
			b.isTold(heading)
		}
	})
}

func TestAChampionshipIsSavedAfterEachSessionAndMovesByFile(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.Show(flow.ChampionshipPage, "")
		b.isAt(flow.ChampionshipPage, "/?championship")
		b.BeginSeason(picks.Race{Laps: 1, Minutes: 1, Bots: "pro", Format: picks.ShortWeekend}, sim.Formula, weekend.DefaultCalendar()[:1])
		if problem := b.Client.Problem(); problem != nil {
			t.Fatal(problem.Err)
		}
		b.DriveSeason()
		b.world.Run(3 * time.Second)
		b = b.reload()
		b.until("the session", func() bool { return b.menu == "Paused" && b.InSeason() })
		b.menu = ""
		b.retire()
		if w := b.Weekend(); !b.WouldLose() || !w.Due || !w.Replays[0].Exists() || w.Replays[1].Exists() {
			t.Errorf("while it is saved, the weekend is %+v", w.Stages)
		}
		b.until("the save", func() bool { return !b.WouldLose() })
		b = b.reload()
		b.until("the season", func() bool { return b.Season.Current != nil && len(b.Season.Current.Replays) == 1 })

		other := visit("/")
		other.OpenFile(b.ExportSeason())
		other.until("the import", func() bool { return other.Season.Current != nil })
		other.OpenFile(b.ExportSeason())
		other.isTold("Replace the championship?")
		other.SkipSeasonToRace()
		other.Season.Cancel()
		other.until("the cancelling", func() bool { return !other.Season.Busy() })
		if other.Back(); len(other.Season.Current.Replays) != 1 {
			t.Errorf("a cancelled skip left %d sessions", len(other.Season.Current.Replays))
		}
		other.isAt(flow.TitlePage, "/")
	})
}

func TestASoloWeekendComesBackAtItsResults(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?track=oval&class=circuit&format=short&minutes=1&bots=none")
		b.retire()
		if b = b.reload(); b.Page() != flow.ResultsPage || !b.Weekend().Due || !b.Weekend().Replays[0].Exists() {
			t.Errorf("it comes back at %s", b.Page())
		}
	})
}
