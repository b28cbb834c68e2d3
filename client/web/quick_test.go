package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/transport/room/quick"
)

var withModes = web.Options{Modes: []quick.Mode{
	{Name: "duel", Title: "Duel", Players: 2},
	{Name: "crowd", Title: "Crowd", Players: 4, Wait: 5 * time.Second},
}}

func arrive(w *clienttest.World, name string) visitor {
	v := visit(w, w.NewTab("/"), withModes)
	v.Type("Your name", name)
	return v
}

func (v visitor) reaches(page web.Page) {
	v.World.Until(string(page), func() bool { return v.Site.Page() == page }, func() any { return v.Node().String() })
}

// reloadQuick drops the tab's connections as a page that goes away does.
func (v visitor) reloadQuick() visitor {
	v.Client.Unload()
	v.stop()
	if search := v.Client.Search(); search != nil {
		search.Close()
	} else {
		v.Client.Room().Close()
	}
	return visit(v.World, v.tab, withModes)
}

func TestStrangersMeetFromTheTitleThroughReloadsAndPlayAgain(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		w.OpenQueue(withModes.Modes...)
		ada, bob := arrive(w, "Ada"), arrive(w, "Bob")
		ada.press("Quick match: Duel")
		ada.Sees("Looking for a match…")
		ada.press("Cancel")
		if w.Run(time.Second); ada.Site.Page() != web.Title || ada.tab.URL != clienttest.Origin+"/" {
			t.Fatalf("after Cancel, Ada is at %s", ada.tab.URL)
		}
		ada.press("Quick match: Duel")
		ada.Sees("Looking for a match…")
		ada.tab.Go(-1)
		ada.reaches(web.Title)
		bob.press("Quick match: Duel")
		w.Run(3 * time.Second)
		bob = bob.reloadQuick()
		bob.Sees("Looking for a match…")

		ada.press("Quick match: Duel")
		ada.reaches(web.Match)
		if ada.press("Menu"); ada.Shows("End the match") || ada.Shows("Pause for everyone") {
			t.Errorf("a stranger is offered %s", ada.Node())
		}
		bob = bob.reloadQuick()
		bob.Sees("What a walk")
		if !bob.Shows("Ada") || bob.Shows("leader") || bob.Shows("Back to the room") {
			t.Errorf("the results are %s", bob.Node())
		}
		first := bob.Client.Link().Code
		bob.press("Find another match")
		ada.press("Find another match")
		if bob.reaches(web.Match); bob.Client.Link().Code == first {
			t.Error("the second match is in the first room")
		}
	})
}

func TestFriendsGatherByALinkAndGoInTogether(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		w.OpenQueue(withModes.Modes...)
		ada := arrive(w, "Ada")
		ada.press("Quick match: Crowd, with friends")
		link := ada.Find("The link for your friends").Value
		if link != ada.tab.URL || !strings.Contains(link, "/?quick=crowd&party=") {
			t.Fatalf("the link is %s, and the address %s", link, ada.tab.URL)
		}
		w.Run(time.Minute)
		bob := visit(w, w.NewTab(link), withModes)
		bob.Sees("Ada")
		bob.press("Find a match")
		ada.Sees("Bots can fill in after")
		if ada.reaches(web.Match); len(ada.Client.Room().View().Players) != 2 {
			t.Errorf("the match has %+v", ada.Client.Room().View().Players)
		}
		ada.press("Find another match")
		ada.Sees("Waiting for friends: 1 here.")
	})
}

func TestASearchThatCannotGoOnSaysWhy(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		w.OpenQueue(withModes.Modes...)
		visit(w, w.NewTab("/?quick=chess"), withModes).Sees(`no quick match called "chess"`)
		visit(w, w.NewTab("/?quick=duel&party=x"), withModes).Sees("not a party's link")
		w.Offline.Store(true)
		ada := arrive(w, "Ada")
		ada.press("Quick match: Duel")
		ada.Sees("The server cannot be reached")
		w.Offline.Store(false)
		ada.press("Try again")
		ada.Sees("Looking for a match…")
	})
}
