package flow_test

import (
	"errors"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/client/racing/paddock"
	"github.com/retick/retick/sim"
)

// archive stands in for IndexedDB, in every browser of a test at once.
type archive struct {
	sync.Mutex
	replays map[logbook.ReplayID][]byte
	full    bool
}

var database archive

func init() { paddock.Declare(&database) }

func (a *archive) Get([]logbook.ReplayID) (map[logbook.ReplayID][]byte, error) {
	a.Lock()
	defer a.Unlock()
	return maps.Clone(a.replays), nil
}

func (a *archive) Add(files map[logbook.ReplayID][]byte) error {
	a.Lock()
	defer a.Unlock()
	if a.full {
		return errors.New("no room")
	}
	maps.Copy(a.replays, files)
	return nil
}

func (a *archive) Remove(ids []logbook.ReplayID) error {
	a.Lock()
	defer a.Unlock()
	for _, id := range ids {
		delete(a.replays, id)
	}
	return nil
}

// wipe empties it, and returns how many replays it had.
func (a *archive) wipe(full bool) int {
	a.Lock()
	defer a.Unlock()
	had := len(a.replays)
	a.replays, a.full = map[logbook.ReplayID][]byte{}, full
	return had
}

// pressFirst presses the first button whose label begins so.
func (b *tab) pressFirst(prefix string) {
	b.t.Helper()
	b.until(prefix, func() bool {
		for node := range b.Screen().Node().All() {
			if label, _ := node.Attribute("aria-label"); strings.HasPrefix(label, prefix) && node.OnPress != nil {
				node.OnPress()
				return true
			}
		}
		return false
	})
}

func (b *tab) beginCareer() {
	b.t.Helper()
	r := b.reader()
	r.Type("Your name", "Zoë <b>")
	r.Type("Laps", "1")
	r.Type("Bots", "ace")
	r.Press("Begin")
}

func signedUp(visit func(string) *tab) *tab {
	database.wipe(false)
	b := visit("/")
	b.reader().Press("Career")
	b.beginCareer()
	b.pressFirst("Sign for")
	return b
}

func (b *tab) exportCareer() (name string, file []byte) {
	b.t.Helper()
	b.Download = func(named string, data []byte) { name, file = named, data }
	b.reader().Press("Export")
	b.until("the file", func() bool { return file != nil })
	return name, file
}

func TestACareersSessionsAreDrivenSimulatedAndWatched(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := signedUp(visit)
		b.reader().Press("Simulate Qualifying")
		b.reader().Sees("Simulating round 1, Qualifying…")
		b.reader().Press("Drive the race")
		b.world.Run(2 * time.Second)
		b = b.reload()
		b.until("the race", func() bool { return b.menu == "Paused" })
		b.menu = ""
		o := b.retire()
		if notes := linesOf(o)[0].notes; !strings.Contains(notes, "25 points") {
			t.Errorf("the winner's line says %q", notes)
		}
		b = b.reload()
		b.reaches(flow.ResultsPage)
		_, onward := b.Onward()
		onward()
		b.reader().Sees("Round 2 of 5")
		b.reader().Sees("Won by \u2068" + o.Winner.Name)
		b.reader().Sees("out | Willow Esses")

		b.reader().Press("Watch Qualifying at Willow Esses")
		b.reaches(flow.TheatrePage)
		if names := sim.Names(b.Client.Theatre().Match); names[0] != "Zoë <b>" || names[o.Winner.Racer] != o.Winner.Name {
			t.Errorf("the replay's drivers are %q", names)
		}
		b.Client.CloseTheatre()
		b.reader().Press("Record")
		name, file := b.exportCareer()
		if _, replays, err := logbook.Import(file); err != nil || len(replays) != 1 || database.wipe(false) != 1 {
			t.Fatalf("the file has %d replays: %v", len(replays), err)
		}
		b.reader().Press("Season", "Watch Race at Willow Esses")
		b.isTold("The session cannot be watched")

		other := visit("/")
		other.OpenFile(name, file)
		other.reader().Press("Record")
		other.reader().Sees("2 of its results")
		other.reader().Press("Verify")
		other.reader().Sees("Every imported session has been rerun")
		other.reader().Press("New career")
		other.beginCareer()
		other.isTold("Replace the career?")()
		other.reader().Sees("Your first seat")
		if other.world.Run(time.Second); database.wipe(false) != 0 {
			t.Error("the replaced career left its replay behind")
		}
	})
}

func TestASimulatedSeasonKeepsWhatItHasRunWhenStopped(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := signedUp(visit)
		b.reader().Press("Simulate Whole season")
		agree := b.isTold("Simulate the whole season?")
		if b.Screen().Busy() {
			t.Fatal("it began before the answer")
		}
		agree()
		b.reader().Sees("Simulating round 2, Qualifying…")
		b.reader().Press("Stop", "Tables")
		b.reader().Find("Drive qualifying")
		b = b.reload()
		b.isAt(paddock.Page, "/?career=tables")
		b.reader().Press("Season")
		b.reader().Sees("Round 2 of 5")
	})
}

func TestEveryPageOfALongCareer(t *testing.T) {
	file, err := os.ReadFile("../logbook/testdata/v1" + logbook.Extension)
	if err != nil {
		t.Fatal(err)
	}
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		database.wipe(false)
		b := visit("/")
		b.OpenFile("renamed.bin", file)
		r := b.reader()
		r.Sees("The champions")
		for _, step := range [][2]string{{"Tables", "Reliability"}, {"Transfers", "Before season 15"}, {"Record", "world titles"}, {"Season 1", "Three-wheeler Cup"}, {"Back", "The climb"}} {
			r.Press(step[0])
			r.Sees(step[1])
		}
		if _, again := b.exportCareer(); len(again) < len(file) {
			t.Errorf("%d bytes came in, and %d went out", len(file), len(again))
		}
		b.isTold("Some replays are missing")
		for _, place := range []string{"season-99", "season--1", "7", "nonsense"} {
			b.SetPlace(place)
			r.Sees("Season 15")
		}
		b.pressFirst("Sign for")
		r.Sees("Season 16")
	})
}

func TestACareerIsNeverLostSilently(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := signedUp(visit)
		database.wipe(true)
		b.reader().Press("Drive qualifying")
		b.retire()
		b.Leave()
		b.reader().Sees("Not saved: the browser's storage is full")
		if b.reader().Press("Back"); !b.WouldLose() {
			t.Error("the tab would close with a replay unsaved")
		}
		database.wipe(false)
		b.reader().Press("Career", "Try again")
		b.until("the save", func() bool { return !b.WouldLose() })

		beside := open(t, b.world, b.browser.Beside("/?career"))
		beside.reader().Press("Simulate Race")
		b.reader().Sees("Round 2 of 5")
		beside.reader().Press("Record", "New career")
		beside.beginCareer()
		replace := beside.isTold("Replace the career?")
		b.reader().Press("Simulate Qualifying")
		replace()
		b.reader().Sees("Not saved: another tab has saved since")
		if _, file := b.exportCareer(); b.WouldLose() || !logbook.IsSave(file) {
			t.Error("an export did not make it safe to close the tab")
		}

		b.browser.Lasting().Backend.Set("career", "nonsense")
		b = b.reload()
		b.reader().Sees("cannot be opened, and has been left as it is: not a Retick career")
		b.beginCareer()
		b.isTold("Replace the career?")
	})
}
