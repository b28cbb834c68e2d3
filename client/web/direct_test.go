package web_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/transport/direct/testdata/directtest"
)

func visitDirect(w *clienttest.World, tab *clienttest.Tab) visitor {
	site := web.New(game.Rules, web.Options{Client: online.Options{Platform: tab, Lobby: clienttest.NewLobby(), Direct: w.JoinDirect}})
	update := func() { site.Client.Update(game.Pack(clienttest.Input{Walk: 1})) }
	update()
	return visitor{clienttest.Reader{World: w, Page: site.Node}, site, tab, w.EachFrame(update)}
}

func (v visitor) reloadDirect(w *clienttest.World) visitor {
	v.Client.Unload()
	v.Client.Direct().Close()
	v.stop()
	w.Run(time.Second)
	return visitDirect(w, v.tab)
}

func TestADirectRoomThroughThePages(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada := visitDirect(w, w.NewTab("/"))
		ada.Type("Your name", "Ada")
		ada.press("Create a direct room")
		ada.Sees("This device hosts.")
		ada = ada.reloadDirect(w)
		ada.Sees("This device hosts.")

		// No parameter of a link answers for the guest.
		bob := visitDirect(w, w.NewTab("/r/"+directtest.Code+"?direct"))
		bob.Sees("shows your IP address")
		if w.Run(time.Minute); len(ada.Client.Room().View().Players) != 1 {
			t.Error("the guest is in the room, and has not answered")
		}
		bob.press("Use the server")
		bob.Sees("Relayed to the host by the server.")
		bob = bob.reloadDirect(w)
		w.Run(5 * time.Second)
		bob.Sees("Relayed to the host by the server.")
		bob.press("Show my IP address to connect directly")
		bob.Sees("Connected directly to the host.")

		bob.Client.Lobby().SetReady(true)
		w.Run(time.Second)
		ada.press("Start")
		w.Until("play", func() bool { return bob.Client.Match() != nil && bob.Client.Match().Tick() > 20 }, func() any { return bob.Client.Status() })
		ada = ada.reloadDirect(w)
		bob.Sees("has taken over as host")
		bob.Sees("Get a link")
		ada.Sees("Get a link")
		ada.Sees("Connected directly to the host.")
		hers, _ := ada.Client.LastReplay()
		if his, err := bob.Client.LastReplay(); err != nil || his.File == nil || his.ID != "" || !bytes.Equal(his.File, hers.File) {
			t.Errorf("the two have different replays, or a link to one that the server lacks: %v", err)
		}
		ada.press("Watch the replay")
		ada.Sees("Verified")
	})
}

func TestAGameWithoutDirectPlayDoesNotOfferItAndSaysWhyItCannotJoin(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		if visit(w, w.NewTab("/"), web.Options{}).Shows("direct") {
			t.Error("the title offers it")
		}
		visitDirect(w, w.NewTab("/?direct")).Sees("This device hosts.")
		visit(w, w.NewTab("/r/"+directtest.Code), web.Options{}).Sees("hosted on a player's device")
	})
}

func TestAStatusBarAsksAndTakesSilenceForNo(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		open := func(path string) (c *online.Client, says func(string)) {
			c = online.Open(game.Rules, online.Options{Platform: w.NewTab(path), Direct: w.JoinDirect, Show: func(online.Status) {}})
			w.EachFrame(func() { c.Update() })
			return c, func(text string) {
				t.Helper()
				w.Until(text, func() bool { return strings.Contains(c.Status().Text, text) }, func() any { return c.Status() })
			}
		}
		_, hostSays := open("/?direct")
		hostSays("This device hosts.")
		eager, eagerSays := open("/r/" + directtest.Code)
		eagerSays("IP address")
		eager.Start()
		eagerSays("Connected directly")
		_, silentSays := open("/r/" + directtest.Code)
		silentSays("IP address")
		w.Run(time.Minute)
		silentSays("Relayed")
		hostSays("1 connected directly, 1 relayed by the server.")
	})
}
