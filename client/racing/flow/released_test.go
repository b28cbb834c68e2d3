package flow_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
)

// The sample is Chromium's storage as the first release left it. Zoë had changed some settings, come 2nd on a track of
// her own, retired from a championship's first race, and was in its next qualifying. Never record it again.
func TestWhatTheFirstReleaseStoredOpens(t *testing.T) {
	var stored struct{ LocalStorage, SessionStorage map[string]string }
	if err := json.Unmarshal(must(os.ReadFile("testdata/stored/v0.1.0/browser.json")), &stored); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
		browser := w.NewTab("/?championship")
		for store, items := range map[*storage.Store]map[string]string{browser.Lasting(): stored.LocalStorage, browser.Tab(): stored.SessionStorage} {
			for key, text := range items {
				store.Backend.Set(strings.TrimPrefix(key, "retick."), text)
			}
		}
		b := open(t, w, browser)
		b.until("the session", func() bool {
			return b.menu == "Paused" && b.InSeason() && b.Visit.Match != nil && b.Visit.Match.Tick() > 120
		})
		season := b.Season.Current
		if top := season.Standings()[0]; season.Name != "Zoë" || len(season.Replays) != 2 || season.RacerName(top.Racer) != "Gudgeon" || top.Points != 25 {
			t.Errorf("%s's championship has %d sessions, and is led by %+v", season.Name, len(season.Replays), top)
		}
		b.menu = ""
		b.retire()
		b.until("the save", func() bool { return len(b.Season.Current.Replays) == 3 })

		b = b.beside("/")
		if s := b.Settings; s.Name != "Zoë" || s.Theme != "dark" || s.Camera != "cockpit" || s.Driver.Livery != 3 || s.Race.Laps != 1 || s.RacingLine || !s.Music {
			t.Errorf("the settings are %+v", s)
		}
		if own := b.Tracks()[len(b.Tracks())-1]; own.Name != "Test Ring" || !own.Picked {
			t.Errorf("the last track is %s", own.Name)
		}
		if recent, best := b.myRaces(); !slices.Equal(recent, []string{"2nd of 8"}) || !slices.Equal(best, []string{"0:12.23"}) {
			t.Errorf("My races has %q and %q", recent, best)
		}
		b.reader().Press("My races", "Watch")
		b.reaches(flow.TheatrePage)
		if b.until("the check", b.Client.Theatre().Checked); !strings.HasPrefix(b.TheatreVerdict(), "Verified") {
			t.Error(b.TheatreVerdict())
		}
	})
}
