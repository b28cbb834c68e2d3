package pad

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/menu"
	"github.com/retick/retick/transport/room/message"
)

var game = clienttest.Game

type guest struct {
	clienttest.Reader
	*pages
	address string
	stop    func()
}

func arrive(w *clienttest.World, store *storage.Store) *guest {
	var in clienttest.Input
	g := &guest{}
	phone := &Phone{Store: store, SetAddress: func(path string) { g.address = path }}
	phone.Config.Game, phone.Config.Dial = game.Name, w.Dial
	g.pages = newPages(phone, func() core.PackedInput { return game.Pack(in) }, []Control{
		Stick("Walk", &in.Walk, &in.Sidestep).Teach("Push the stick"), Button("Nothing", new(bool)), Button("Wave", &in.Wave).Teach("Now wave"),
		Command("Write", []byte("abc")),
	})
	g.Reader, g.stop = clienttest.Reader{World: w, Page: g.node}, w.EachFrame(g.update)
	return g
}

func TestAPartyFromTheCodeToTheResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, game.Rules, clienttest.NewLobby())
		screen := online.New(game.Rules, clienttest.Origin, online.Options{Platform: w.NewTab("/"), Show: func(online.Status) {}})
		screen.Join(play.Config{Role: message.RoleScreen})
		w.EachFrame(func() { screen.Update() })

		store := &storage.Store{}
		ada := arrive(w, store)
		ada.Type("Room code", "ZZZZ")
		ada.Press("Join")
		ada.Sees("No such room")
		ada.Type("Room code", "bcdf")
		ada.Press("Join")
		ada.Type("Name of player 1", "Ada")
		ada.Press("Crown", "Long")
		bob := arrive(w, &storage.Store{})
		bob.phone.Join("BCDF", screen.Room().Me(), "")
		bob.Sees("Ada | Red · Crown · phone")

		ada.Press("Lesson first")
		ada.Sees("Push the stick")
		ada.touch(0, true, 0.6, 0.5)
		ada.touch(2, true, 0.5, 0.5)
		if w.Run(time.Second); !ada.Shows("Push the stick") {
			t.Errorf("a nudge, or a later step, was enough: %s", ada.node())
		}
		ada.touch(0, true, 1.5, 0.5)
		ada.Sees("Well done")
		bob.Press("Skip")
		w.Run(2 * time.Second)
		before := game.State(screen.Match()).Walked[0]
		if w.Run(time.Second); game.State(screen.Match()).Walked[0]-before < 59*127 {
			t.Errorf("a second at full push went from %d to %v", before, game.State(screen.Match()).Walked)
		}

		for _, down := range []bool{true, true, false, true, false} {
			ada.touch(3, down, 0.5, 0.5)
		}
		if w.Run(time.Second); game.State(screen.Match()).Letters != 6 {
			t.Errorf("two presses of a command wrote %d letters", game.State(screen.Match()).Letters)
		}

		ada.stop()
		again := arrive(w, store)
		again.phone.Join(strings.TrimPrefix(ada.address, "/pad/"), 0, "")
		again.Sees("Ada | Menu")
		again.phone.SetHidden(true)
		w.Until("the seat to be away", func() bool { return screen.Room().Session().Marks().Of(0) == core.Away }, func() any { return screen.Status() })
		bob.Sees("What a walk")
		bob.Press("Back to the room", "Leave")
		bob.Sees("Scan the code")
	})
}

func TestAStickRestsInTheMiddleAndIsRoundAtItsEnds(t *testing.T) {
	var x, y int16
	stick := Stick("", &x, &y)
	for place, want := range map[[2]float64][2]int16{
		{0.52, 0.48}: {}, {0.5, 0}: {0, -32767}, {-3, 0.5}: {-32767, 0}, {1, 1}: {23170, 23170}, {math.NaN(), 0}: {}, {math.Inf(1), 0}: {},
	} {
		if stick.write(thumbAt(true, place[0], place[1])); [2]int16{x, y} != want {
			t.Errorf("%v gives %d, %d", place, x, y)
		}
	}
	if stick.write(thumbAt(false, 1, 1)); x != 0 || y != 0 {
		t.Errorf("let go, it gives %d, %d", x, y)
	}
}

func TestAScreensOwnPlayerCanBeReadyForThePhoneThatLeads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, game.Rules, clienttest.NewLobby())
		screen := online.New(game.Rules, clienttest.Origin, online.Options{Platform: w.NewTab("/"), Show: func(online.Status) {}})
		screen.Join(play.Config{Role: message.RoleScreen, Players: []message.Entrant{{Name: "Keys"}}})
		w.EachFrame(func() { screen.Update() })
		w.Run(time.Second)
		ada := arrive(w, &storage.Store{})
		ada.phone.Join("BCDF", 0, "")
		ada.Find("Start")
		w.Run(time.Second)
		sofa := clienttest.Reader{World: w, Page: func() ui.Node { return roompage.Start(screen.Lobby(), "Start") }}
		sofa.Press("Ready")
		sofa.Sees("Not ready after all | Start")
		ada.Press("Start")
		ada.Sees("Menu")
	})
}

func TestAScreensPickKeepsWhatItsLeadingPhoneHasPickedSince(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := []string{"0", "1", "2"}
		offered := menu.Menu{Room: menu.Picks{{Name: "Length", Options: options}, {Name: "Weather", Options: options}}}
		w := clienttest.NewWorld(t, game.Rules, room.NewMenuLobby(game, offered, func(menu.Choices, []menu.Choices) (clienttest.Setup, int, error) {
			return clienttest.Setup{}, 2, nil
		}, nil))
		screen := online.New(game.Rules, clienttest.Origin, online.Options{Platform: w.NewTab("/"), Show: func(online.Status) {}})
		screen.Join(play.Config{Role: message.RoleScreen})
		w.EachFrame(func() {
			screen.Update()
			screen.Lobby().TakeDenied()
		})
		w.Run(time.Second)
		ada := arrive(w, &storage.Store{})
		ada.phone.Join("BCDF", 0, "")
		settles := func(want ...byte) {
			t.Helper()
			if w.Run(time.Second); !bytes.Equal(screen.Room().View().Picks, want) {
				t.Fatalf("the picks are %v, want %v", screen.Room().View().Picks, want)
			}
		}
		settles(0, 0)

		screen.Lobby().Pick(0, 1)
		screen.Lobby().Pick(1, 1)
		settles(1, 1)
		ada.phone.Lobby.Pick(0, 2)
		settles(2, 1)
		screen.Lobby().Pick(1, 2)
		settles(2, 2)
		// The phone puts back what the screen has just changed.
		ada.phone.Lobby.Pick(1, 1)
		settles(2, 1)
		screen.Lobby().Pick(0, 0)
		settles(0, 1)
	})
}
