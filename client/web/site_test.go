package web_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/menu"
)

var game = clienttest.Game

// visitor is a game with the pages in a tab. Its first player walks one step a tick, and its second two.
type visitor struct {
	clienttest.Reader
	*web.Site
	tab  *clienttest.Tab
	stop func()
}

func visit(w *clienttest.World, tab *clienttest.Tab, options web.Options) visitor {
	options.Client = online.Options{Platform: tab, Lobby: clienttest.NewLobby()}
	site := web.New(game.Rules, options)
	update := func() { site.Client.Update(game.Pack(clienttest.Input{Walk: 1}), game.Pack(clienttest.Input{Walk: 2})) }
	update()
	return visitor{clienttest.Reader{World: w, Page: site.Node}, site, tab, w.EachFrame(update)}
}

func (v visitor) press(labels ...string) { v.Reader.Press(labels...) }

func inWorld(t *testing.T, test func(*testing.T, *clienttest.World)) {
	synctest.Test(t, func(t *testing.T) {
		lobby := clienttest.NewLobby()
		lobby.Speeds = []int{50, 100}
		test(t, clienttest.NewWorld(t, game.Rules, lobby))
	})
}

func pair(w *clienttest.World) (ada, bob visitor) {
	ada = visit(w, w.NewTab("/"), web.Options{})
	ada.Type("Your name", "Ada")
	ada.press("Create a room")
	ada.Sees("Room BCDF")
	bob = visit(w, w.NewTab("/"), web.Options{})
	bob.Type("Room code", "bc df")
	bob.press("Join")
	bob.Type("Name of player 1", "Bob")
	ada.Sees("Bob | Blue · Beret")
	return ada, bob
}

func TestFromTheTitleToARematch(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob := pair(w)
		ada.press("Add a player here")
		ada.Sees("Players: 3 of 4")
		ada.press("Blue", "Fez", "50%") // Neither of two quick picks is lost.
		bob.Sees("Blue · Fez")
		ada.press("Start")
		ada.Sees("Not everyone is ready: Bob.")
		bob.press("Ready")
		w.Run(time.Second)
		ada.press("Start")
		bob.Sees("Menu")
		ada.Sees("What a walk")
		spec := ada.Client.Match().Spec()
		setup, _ := game.Setup(spec)
		walked := game.State(ada.Client.Match()).Walked
		if setup.Teams != [4]uint8{0, 1, 1} || spec.Speed != 50 || walked[2] != 2*walked[0] || !ada.Shows("4 | Bot | -120") {
			t.Errorf("%+v at speed %d walked %v: %s", setup, spec.Speed, walked, ada.Node())
		}

		late := visit(w, w.NewTab("/r/BCDF"), web.Options{})
		late.Sees("Players: 4 of 4")
		late.press("Leave")
		bob.press("Watch the replay", "Pause")
		bob.Sees("Verified")
		bob.press("Close", "Ready", "Watch the replay")
		bob.Sees("Verified")
		ada.press("Play again")
		if bob.Sees("Menu"); bob.tab.URL != clienttest.Origin+"/r/BCDF" {
			t.Errorf("in the rematch the address is %s", bob.tab.URL)
		}
		ada.press("Back to the room")
		bob.Sees("Bob | Blue · Beret")
	})
}

func TestOnlyTheLeaderPicksForTheRoomAndAHatIsWornOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob := pair(w)
		for node := range bob.Node().All() {
			if _, disabled := node.Attribute("disabled"); node.Tag == "button" && disabled != slices.Contains([]string{"Short", "Long", "50%", "100%", "Cap"}, node.Text) {
				t.Errorf("%q is disabled: %v", node.Text, disabled)
			}
		}
		ada.press("Crown")
		bob.press("Crown")
		bob.Sees("Crown is taken.")
	})
}

func TestEveryWayOutOfARoomIsExplained(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob := pair(w)
		twin := visit(w, bob.tab.Duplicate(), web.Options{})
		bob.Sees("Playing in another tab")
		bob.press("Play here instead")
		twin.Sees("Playing in another tab")
		ada.press("Remove Bob")
		bob.Sees("Out of the room")
		bob.press("Close", "Join")
		bob.Sees("Players: 2 of 4")

		bob.press("Add a player here")
		ada.press("Add a player here")
		ada.Sees("Players: 4 of 4")
		fifth := visit(w, w.NewTab("/r/BCDF"), web.Options{})
		fifth.press("Watch instead")
		if fifth.Sees("Players: 4 of 4"); fifth.tab.URL != clienttest.Origin+"/r/BCDF?watch" {
			t.Errorf("the spectator is at %s", fifth.tab.URL)
		}
		for path, text := range map[string]string{"/r/ZZZZ": "No such room", "/r/AEIO": "That link does not work", "/w/none": "cannot be fetched"} {
			lost := visit(w, w.NewTab(path), web.Options{})
			lost.Sees(text)
			lost.press("Close", "Play solo")
			lost.Sees("Solo | Players: 1 of 4")
		}
	})
}

func TestTheMenuPausesSoloAndShowsTheNetwork(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{})
		v.press("Play solo", "Long", "Start")
		w.Run(time.Second)
		v.Site.Press("Escape")
		v.press("Network figures")
		w.Run(clienttest.Frame)
		tick := v.Client.Match().Tick()
		if w.Run(time.Minute); v.Client.Match().Tick() != tick || !v.Shows("Round trip") {
			t.Errorf("paused at %d, it is at %d: %s", tick, v.Client.Match().Tick(), v.Node())
		}
		v.press("End the match")
		v.Sees("The leader ended the match.")
		v.press("Play again")
		v.Sees("What a walk")
	})
}

func TestAddedLatencyShowsInTheRoundTrip(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{})
		v.press("Create a room", "Long", "Start", "Menu", "Network figures")
		v.Type("Add latency", "200")
		v.Sees("Round trip | 2")
		v.press("Pause for everyone")
		v.Sees("has paused the match. | Resume")
	})
}

func TestASoloReplayIsInspectedSharedAndTakenOver(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{})
		v.press("Play solo", "Start", "Watch the replay", "Pause")
		v.Type("Moment", "60")
		v.Site.Press("Period")
		v.press("Inspect", "Changed")
		v.Type("Filter", "walked")
		if v.Sees("Walked[1] | -61 | was -60"); v.Shows("Walked[2]") || v.Shows("TicksLeft") {
			t.Errorf("the filters let through %s", v.Node())
		}
		w.Offline.Store(true)
		v.press("Get a link", "Upload")
		v.Sees("The server did not take the replay")
		w.Offline.Store(false)
		v.press("Try again")

		friend := visit(w, w.NewTab(v.Find("Link to this moment").Copies), web.Options{})
		friend.Sees("Verified")
		w.Run(time.Second)
		if friend.Sees("0:01.0 / 0:02.0"); !strings.HasSuffix(friend.tab.URL, "?tick=61") {
			t.Errorf("a reload would open %s", friend.tab.URL)
		}
		friend.Type("Seat to take over", "2")
		friend.press("Take over", "Resume")
		friend.Sees("What a walk")
		if walked := game.State(friend.Client.Match()).Walked[1]; walked < -10 || walked > 0 {
			t.Errorf("61 steps back and 59 on end at %d", walked)
		}
		friend.press("Get a link")
		friend.Find("The replay's link")
	})
}

func TestAGameReplacesOnePageAndKeepsTheRest(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{Pages: map[web.Page]func(*web.Site, ui.Node) ui.Node{
			web.Title: func(site *web.Site, _ ui.Node) ui.Node { return ui.Button("", "Insert coin", site.Client.Solo) },
		}})
		if page := v.Node().String(); page != "Insert coin" {
			t.Errorf("the title is %q", page)
		}
		v.press("Insert coin")
		v.Type("Name of player 1", "Cy")
		v.Sees("Cy | Red · Cap")
		v.stop()
		v = visit(w, v.tab, web.Options{})
		if name := v.Find("Your name").Value; name != "Cy" {
			t.Errorf("the next visit is by %q", name)
		}
	})
}

func TestAPickIsNotLostOnASlowLine(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob := pair(w)
		bob.Client.Room().SetConditions(netsim.Conditions{Latency: 2 * time.Second})
		bob.press("Fez")
		w.Run(3 * time.Second)
		bob.press("Ready")
		if w.Run(10 * time.Second); !ada.Shows("Blue · Fez") || ada.Shows("not ready") {
			t.Errorf("the leader sees %s", ada.Node())
		}
	})
}

func TestAGameWithNothingToPickStartsAtOnceAndHasItsStandings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, game.Rules, nil)
		lobby := room.NewMenuLobby(game, menu.Menu{}, nil, func(*clienttest.State) menu.Outcome {
			return menu.Outcome{Columns: []string{"Score"}, Rows: []menu.Row{{Figures: []string{"250"}}}}
		})
		site := web.New(game.Rules, web.Options{Client: online.Options{Platform: w.NewTab("/"), Name: "Ada", Lobby: lobby}})
		w.EachFrame(func() { site.Client.Update(game.Pack(clienttest.Input{})) })
		page := clienttest.Reader{World: w, Page: site.Node}
		page.Press("Play solo")
		if page.Sees("Ada | 250"); site.Client.Match().Spec().Seats != game.MinSeats {
			t.Errorf("a solo match has %d seats", site.Client.Match().Spec().Seats)
		}
	})
}

func TestAHungUploadOrDownloadIsCancelled(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{})
		w.Hung.Store(true)
		v.press("Play solo", "Start", "Get a link", "Cancel")
		lost := visit(w, w.NewTab("/w/any"), web.Options{})
		lost.press("Cancel")
		if w.Run(time.Second); w.GivenUp.Load() != 2 || v.Shows("Uploading") || lost.Shows("Fetching") {
			t.Errorf("%d requests were stopped, with %s and %s", w.GivenUp.Load(), v.Node(), lost.Node())
		}
		if w.Run(3 * time.Minute); v.Client.Problem() != nil || lost.Client.Problem() != nil {
			t.Errorf("later there are the problems %v and %v", v.Client.Problem(), lost.Client.Problem())
		}
		w.Hung.Store(false)
		v.press("Get a link")
		v.Sees("Copy link")
	})
}
