package flow_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
)

// The sample is Chromium's storage as the first release left it. Zoë had changed some settings, come 2nd on a track of
// her own, retired from a championship's first race, and was in its next qualifying. Never record it again.
func TestWhatTheFirstReleaseStoredOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
		browser, _ := w.NewTabFrom("v0.1.0", "/?championship")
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

// The sample is what the second release left in a stand-in for a browser. Zoë had run a career's first weekend and exported
// it, saved an online race, loaded two tracks and won on the second, changed her controls, and was racing again. Never
// record it again.
func TestWhatTheSecondReleaseStoredOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
		browser, indexedDB := w.NewTabFrom("v0.2.0", "/")
		wantTheSampleCareer(t, browser, indexedDB)
		b := open(t, w, browser)
		if b.until("the race", func() bool {
			return b.menu == "Paused" && b.Visit.Match != nil && b.Visit.Match.Tick() > 6*sim.TickRate
		}); b.Page() != flow.RacePage {
			t.Errorf("the tab is back at %s", b.Page())
		}

		b = b.beside("/")
		if s := b.Settings; s.Name != "Zoë" || s.Theme != "dark" || s.Driver.Livery != 17 || s.Cars["WASD"] != (flow.Car{Vehicle: 1, Trim: 1, Compound: 2}) {
			t.Errorf("the settings are %+v", s)
		}
		for name, picked := range map[string]bool{"First Ring": false, "Second Ring": true} {
			if !slices.ContainsFunc(b.Tracks(), func(c flow.TrackChoice) bool { return c.Name == name && c.Picked == picked }) {
				t.Errorf("%s is not among the tracks as it was", name)
			}
		}
		if recent := b.History().Recent; len(recent) == 0 || recent[0].Result != "1st of 8" {
			t.Errorf("My races has %+v", recent)
		} else {
			must(replay.Verify(sim.Game.Rules, b.RecordingOf(recent[0]).File, replay.Limits{}))
		}
		if saved := b.Client.SavedMatches(); len(saved) != 1 || saved[0].Code != "2qkxerz2geo6qw6nwmqhw7eddu" || !slices.Equal(saved[0].Players, []string{"Zoë"}) {
			t.Errorf("the saved races are %+v", saved)
		}
		if learnt := storage.Load(browser.Lasting(), "learnt", []string(nil)); !slices.Equal(learnt, []string{"drive keyboard"}) {
			t.Errorf("she has learnt %q", learnt)
		}

		b.rig.Open(browser.Lasting())
		b.rig.Keyboard.Set("KeyG", true)
		for _, throttle := range []float64{1, -1} {
			b.rig.SetGamepads([]gamepad.State{{Name: "Stand-in wheel", Axes: []float64{0, 1, throttle}}}, time.Second, true)
		}
		if in := b.rig.Any(); in.Brake != input.Full || in.Throttle != input.Full {
			t.Errorf("her own key and pedal give %+v", in)
		}
	})
}

func wantTheSampleCareer(t *testing.T, browser *clienttest.Tab, indexedDB map[string][]byte) {
	shelf := logbook.NewShelf(browser.Lasting().Backend, &archive{})
	if shelf.Refresh(); shelf.Fault != nil {
		t.Fatal(shelf.Fault)
	}
	exported, replays, err := logbook.Import(must(os.ReadFile("testdata/stored/v0.2.0/career.rtcareer")))
	if err != nil {
		t.Fatal(err)
	}
	for _, book := range []*logbook.Book{shelf.Book, exported} {
		ids := book.Replays()
		if book.Due() != (logbook.Turn{Year: 1, Session: 2}) || len(ids) != 1 {
			t.Fatalf("the career is at %+v, with %d replays", book.Due(), len(ids))
		}
		if file := indexedDB[string(ids[0])]; !bytes.Equal(file, replays[ids[0]]) || must(replay.Parse(file)).Spec.Names[0] != "Zoë <b>" {
			t.Error("the career's race is not the same in the browser and in the file")
		}
	}
}
