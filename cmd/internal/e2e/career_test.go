package e2e

import (
	"os"
	"testing"

	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/sim"
)

// The flow's tests have the rest. This is what needs a browser: IndexedDB, files, and rivals' names on the page.
func TestACareersReplayOutlivesTheTab(t *testing.T) {
	onTour(t)
	p := open(t, "the player", serve(t), device{})
	p.write("#name", oddName)
	p.click("#show-career")
	p.inspect("career-new", "#career-begin")
	p.click("#career-begin")
	p.inspect("career-offers")
	p.click(".career-offer button")
	p.click("#career-drive")
	p.finishSession(sim.Qualifying1)
	p.shows("#results-heading", "You start 20th")
	shown := p.text("#standings tr:first-child bdi")
	p.click("#leave-results")
	p.shows("#career", "Qualifying at Willow Esses")

	// The page asks before it is left, until the replay is stored.
	p.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
	p.visit(eval[string](p, "location.href") + "=record")
	file, err := os.ReadFile(p.download(`#career [aria-label="Export"]`))
	must(t, err)
	book, replays, err := logbook.Import(file)
	must(t, err)
	session := book.Session(logbook.Turn{Year: 1})
	if pole := session.Setup.Drivers[book.Career().Results[0][0].Racer].Name; len(replays) != 1 || pole != shown {
		t.Errorf("the file has %d replays and %s on pole, where the page had %s", len(replays), pole, shown)
	}
}
