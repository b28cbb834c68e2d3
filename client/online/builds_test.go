package online_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// today is the game after a deploy that changed its step.
var today = core.Must(core.NewGame(game.Info,
	func(*clienttest.Setup, core.Opening) clienttest.State { return clienttest.State{TicksLeft: 120} },
	func(s *clienttest.State, _ *clienttest.Setup, _ *core.Frame[clienttest.Input]) { s.TicksLeft-- },
	func(s *clienttest.State) bool { return s.TicksLeft == 0 }))

// buildTab is a tab whose page names a build, on a server that keeps the build "old".
type buildTab struct {
	online.Platform
	page  online.Page
	posts *int
}

func (t buildTab) Page() online.Page { return t.page }

func (t buildTab) Get(ctx context.Context, url string) ([]byte, error) {
	switch _, build, asked := strings.Cut(url, "/builds/"); {
	case !asked:
		return t.Platform.Get(ctx, url)
	case build == "?replay=":
		return []byte("send\n"), nil
	case build == "old":
		return []byte("kept\n"), nil
	}
	return []byte("There is no such build.\n"), nil
}

// Post finds the build at the second asking.
func (t buildTab) Post(context.Context, string, string, []byte) ([]byte, error) {
	if *t.posts++; *t.posts == 1 {
		return []byte("searching\n"), nil
	}
	return []byte("build old\n"), nil
}

func openBuild(w *clienttest.World, rules *core.Rules, tab buildTab) (c *online.Client, stop func()) {
	c = online.Open(rules, online.Options{Platform: tab, TitlePage: true, Show: func(online.Status) {}})
	return c, w.EachFrame(func() { c.Update() })
}

func fileOfBuild(t *testing.T, build string) []byte {
	file, err := replay.Record(clienttest.Start(2), func(*core.PackedFrame) error { return nil })
	if err == nil {
		file, err = replay.WithBuild(file, build)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnOldFileGoesToItsOwnBuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := twoSeats(t)
		tab := w.NewTab("/")
		drop := func(rules *core.Rules, page online.Page, build string) *online.Client {
			tab.URL = clienttest.Origin + "/"
			c, stop := openBuild(w, rules, buildTab{Platform: tab, page: page})
			defer stop()
			c.Watch(online.Recording{File: fileOfBuild(t, build), Name: "final.rtk"}, 0)
			w.Run(time.Second)
			return c
		}
		served := online.Page{Build: "new", Served: true}
		if c := drop(game.Rules, served, "old"); c.Theatre() == nil || c.Problem() != nil {
			t.Errorf("a file that today's rules rerun: %+v", c.Status())
		}
		if c := drop(today.Rules, served, "never"); !strings.Contains(c.Status().Text, "There is no such build.") || tab.URL != clienttest.Origin+"/" {
			t.Errorf("a build that the server lacks: %+v at %s", c.Status(), tab.URL)
		}
		if c := drop(today.Rules, online.Page{}, "old"); !strings.Contains(c.Status().Text, "open http://game.test/?build=old and drop") {
			t.Errorf("on a desktop: %+v", c.Status())
		}
		if drop(today.Rules, served, "old"); tab.URL != clienttest.Origin+"/?build=old" {
			t.Fatalf("the tab is at %s", tab.URL)
		}
		old, _ := openBuild(w, game.Rules, buildTab{Platform: tab, page: online.Page{Build: "old", Served: true}})
		w.Run(3 * time.Second)
		if s := old.Theatre(); s == nil || s.Name != "final.rtk" || !s.Checked() || s.Fault() != nil {
			t.Errorf("in the old build's page: %+v", old.Status())
		}
	})
}

func TestAFileThatNamesNoBuildIsSentOnlyIfThePlayerAgrees(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, posts := twoSeats(t), 0
		tab := w.NewTab("/")
		c, _ := openBuild(w, today.Rules, buildTab{tab, online.Page{Build: "new", Served: true}, &posts})
		c.Watch(online.Recording{File: fileOfBuild(t, ""), Name: "final.rtk"}, 0)
		if w.Run(time.Second); c.Problem() == nil || c.Problem().Remedy == nil || posts != 0 {
			t.Fatalf("after %d posts: %+v", posts, c.Problem())
		}
		c.Dismiss(true)
		if w.Run(time.Second); tab.URL != clienttest.Origin+"/?build=old" {
			t.Errorf("the tab is at %s, and says %+v", tab.URL, c.Status())
		}
	})
}

func TestACopyThatCannotReloadSaysItNeedsAnUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, game.Rules, clienttest.NewLobby())
		first := open(t, w, w.NewTab("/"), online.Options{})
		first.says("1 of 4")
		slower := *today.Rules
		slower.TickRate = 30
		c, _ := openBuild(w, &slower, buildTab{Platform: w.NewTab(first.Status().Link)})
		w.Run(time.Second)
		if p := c.Problem(); p == nil || p.Remedy != nil || !strings.Contains(c.Status().Text, "needs an update") {
			t.Errorf("%+v", c.Status())
		}
	})
}
