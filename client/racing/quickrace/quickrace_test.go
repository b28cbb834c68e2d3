package quickrace_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/quickrace"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
)

type tab struct {
	*flow.Flow
	reader  clienttest.Reader
	browser *clienttest.Tab
	stop    func()
}

func open(w *clienttest.World, browser *clienttest.Tab) *tab {
	b, rig := &tab{Flow: flow.Open(browser), browser: browser}, &controls.Rig{}
	b.stop = w.EachFrame(func() { b.Advance(clienttest.Frame, rig, false) })
	b.reader = clienttest.Reader{World: w, Page: func() ui.Node {
		if b.Page() == flow.TitlePage {
			return b.Entries(flow.Together)
		}
		return b.Screen().Node()
	}}
	return b
}

func inWorld(t *testing.T, test func(*testing.T, *clienttest.World)) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
		w.OpenQueue(lobby.QuickRace)
		test(t, w)
	})
}

func (b *tab) until(what string, holds func() bool) {
	b.reader.World.Until(what, holds, func() any { return fmt.Sprint(b.Page(), " at ", b.browser.URL, " with ", b.Client.Problem()) })
}

// races waits for a race to be under way, and returns how many people are in it.
func (b *tab) races() int {
	b.until("the race", func() bool { return b.Page() == flow.RacePage && b.Visit.Match != nil && b.Visit.Match.Tick() > 0 })
	return len(b.Visit.Client.View().Players)
}

func TestAQuickRaceHasTheStrangersWhoAreThereAndBotsWithinTenSeconds(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob, began := open(w, w.NewTab("/")), open(w, w.NewTab("/")), time.Now()
		ada.reader.Press("Quick race")
		ada.reader.Sees("Bots take the open places in 3 s")
		bob.reader.Press("Quick race")
		ada.reader.Sees("A driver")
		if people := ada.races(); people != 2 || time.Since(began) > 10*time.Second || len(sim.Game.State(ada.Visit.Match).Racers) != sim.MaxKarts {
			t.Fatalf("%d people race after %v", people, time.Since(began))
		}
		if bob.races(); ada.Visit.Client.Leads() || bob.Visit.Client.Leads() {
			t.Error("a stranger leads the room")
		}

		bob.Client.Unload()
		bob.stop()
		bob.Visit.Client.Close()
		if bob = open(w, bob.browser); bob.races() != 2 || len(bob.Visit.OwnRacers()) != 1 {
			t.Error("a reload lost the seat")
		}
		w.Run(5 * time.Second)
		ada.Visit.Finish()
		bob.Visit.Finish()
		bob.until("the results", func() bool { return bob.Page() == flow.ResultsPage })
		label, again := bob.Onward()
		if again(); label != "Race again" || bob.races() != 1 || !bob.Visit.Online() {
			t.Errorf("%q leads to %+v", label, bob.Visit.Client.View())
		}
		ada.Leave()
		if w.Run(time.Second); ada.Page() != flow.TitlePage || ada.Client.Search() != nil {
			t.Errorf("Leave leads to %s", ada.Page())
		}
	})
}

func TestWithNoServerAQuickRaceIsAgainstBotsInTheTab(t *testing.T) {
	for name, fail := range map[string]func(*clienttest.World){
		"offline": func(w *clienttest.World) { w.Offline.Store(true) },
		"silent":  func(w *clienttest.World) { w.Hung.Store(true) },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *clienttest.World) {
				fail(w)
				ada, began := open(w, w.NewTab("/?quick")), time.Now()
				if ada.races(); ada.Visit.Online() || time.Since(began) > 10*time.Second || !strings.Contains(ada.Toast(), "You are racing bots") || ada.Client.Problem() != nil {
					t.Errorf("after %v, the player is told %q and %v", time.Since(began), ada.Toast(), ada.Client.Problem())
				}
			})
		})
	}
}

func TestASlowServerDoesNotPartStrangersWhoHaveSeenEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, slow := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{}), lobby.QuickRace
		slow.Wait = 12 * time.Second
		w.OpenQueue(slow)
		ada, _ := open(w, w.NewTab("/?quick")), open(w, w.NewTab("/?quick"))
		if people := ada.races(); people != 2 {
			t.Errorf("%d people race", people)
		}
	})
}

func TestFriendsEnterAQuickRaceTogetherAndBackLeavesTheQueue(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, stranger := open(w, w.NewTab("/")), open(w, w.NewTab("/?quick"))
		ada.Settings.Name = "Ada"
		stranger.reader.Sees("Looking for drivers")
		stranger.reader.Press("Back")
		ada.reader.Press("Quick race", "Bring friends")
		ada.reader.Sees("Waiting for friends")
		w.Run(time.Minute)
		bob := open(w, w.NewTab(ada.reader.Find("The link for your friends").Value))
		bob.reader.Sees("Ada")
		bob.reader.Press("Find a race")
		if people := ada.races(); people != 2 || stranger.Page() != flow.TitlePage {
			t.Errorf("%d people race, and the one who left is at %s", people, stranger.Page())
		}
		ada.Leave()
		if ada.reader.Sees("Waiting for friends"); ada.Page() != quickrace.Page {
			t.Errorf("Leave leads to %s", ada.Page())
		}
	})
}

func TestARaceAgainstBotsSurvivesAReloadAndRaceAgainGoesStraightToTheSearch(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada := open(w, w.NewTab("/"))
		ada.reader.Press("Quick race")
		ada.reader.Sees("Looking for drivers")
		ada.reader.Press("Bots now")
		w.Run(8 * time.Second)
		ada.Client.Unload()
		ada.stop()
		ada = open(w, ada.browser)
		if ada.races(); ada.Visit.Online() || ada.Client.Search() != nil {
			t.Fatal("a reload began another search")
		}
		ada.Visit.Finish()
		ada.until("the results", func() bool { return ada.Page() == flow.ResultsPage })
		_, again := ada.Onward()
		if again(); ada.Page() != quickrace.Page {
			t.Errorf("Race again shows the page %q", ada.Page())
		}
		ada.reader.Sees("Looking for drivers")
		ada.browser.Go(-1)
		if w.Run(time.Second); ada.Page() != flow.TitlePage || ada.Client.Search() != nil || ada.browser.Left {
			t.Errorf("Back leads to %s", ada.Page())
		}
	})
}
