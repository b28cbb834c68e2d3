package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/web"
)

func (v visitor) reload() visitor {
	v.tab.Hooks.Unload()
	if v.stop(); v.Client.Room() != nil {
		v.Client.Room().Close()
	}
	return visit(v.World, v.tab, web.Options{})
}

func TestEveryPageSurvivesAReloadAndBackGoesBack(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{})
		v.press("Play solo", "Start")
		v.Sees("Menu")
		v.tab.Go(-1)
		v.Sees("Leave?")
		v.press("Close", "Resume", "Watch the replay", "Pause")
		v.Type("Moment", "60")
		v = v.reload()
		v.Sees("0:01.0 / 0:02.0")
		v.tab.Go(-1)
		v.Sees("What a walk")
		v.press("Get a link")
		link := v.Find("The replay's link").Value
		if v = v.reload(); v.Find("The replay's link").Value != link {
			t.Errorf("the results are %s", v.Node())
		}
		v.tab.Go(-1)
		if v.Sees("Play solo"); v.tab.Left || v.tab.Depth() != 0 {
			t.Errorf("the title is at depth %d", v.tab.Depth())
		}
	})
}

func TestAPhoneThatDropsAHiddenTabLosesNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		v := visit(w, w.NewTab("/"), web.Options{})
		v.press("Play solo", "Long", "Start")
		w.Run(3 * time.Second)
		v.tab.IsHidden = true
		w.Run(time.Second)
		v.stop()
		v.tab.IsHidden = false
		visit(w, v.tab, web.Options{}).Sees("Paused. | Resume")
	})
}

func TestAClosedTabsSeatAndAFreeSeatCanBeTaken(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob := pair(w)
		bob.stop()
		bob.Client.Room().Close()
		ada.Sees("away")
		bob = visit(w, bob.tab.Beside("/r/BCDF"), web.Options{})
		if bob.Sees("Players: 2 of 4"); bob.Find("Name of player 1").Value != "Bob" {
			t.Errorf("the new tab has %s", bob.Node())
		}
		watcher := visit(w, w.NewTab("/r/BCDF?watch"), web.Options{})
		watcher.press("Take the free seat")
		watcher.Type("Name of player 1", strings.Repeat("W", 20))
		watcher.Sees("A name has at most 20 letters.")
		ada.Sees("Players: 3 of 4")
	})
}
