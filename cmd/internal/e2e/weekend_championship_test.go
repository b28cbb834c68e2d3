package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/sim"
)

func TestChampionshipIsSavedExportedAndImported(t *testing.T) {
	onTour(t)
	home := serve(t)
	p := open(t, "the player", home, device{})
	p.write("#name", oddName)
	p.click("#show-championship")
	p.shows("#season-tracks", "Esses")
	for _, track := range []string{"fjord", "causeway", "mountain"} {
		p.click(`[name="round"][value="` + track + `"]`)
	}
	p.choose(`#season-form [name="minutes"]`, "1")
	p.click("#season-begin")
	p.click("#season-drive")
	p.finishSession(sim.Qualifying1)
	p.shows("#results-heading", "You start 20th")
	p.click("#rematch")
	p.finishSession(sim.RaceSession)
	p.shows("#results-status", "Saved.")
	p.click("#rematch")
	p.shows("#calendar", "you retired")
	p.click("#season-skip")
	p.shows("#calendar", "you are 20th after qualifying")
	p.shows("#season-standings", oddName)
	table := p.text("#season-standings")
	unchanged := func() {
		t.Helper()
		p.shows("#season-about", "verified from 3 replays")
		p.shows("#season-drive", "Round 2: Race")
		if got := p.text("#season-standings"); got != table {
			t.Errorf("%s has the standings\n%s\nin place of\n%s", p.name, got, table)
		}
	}

	exported := p.download("#season-export")
	file, err := os.ReadFile(exported)
	must(t, err)
	save, err := championship.Parse(file)
	must(t, err)
	save.Replays[0], save.Replays[1] = save.Replays[1], save.Replays[0]
	for cause, bad := range map[string][]byte{"damaged or cut short": file[:len(file)/2], "round 1, Qualifying: the replay is of race": save.File()} {
		path := filepath.Join(t.TempDir(), "bad"+championship.Extension)
		must(t, os.WriteFile(path, bad, 0o600))
		p.pickFile(path)
		p.refuses(cause)
	}
	p.visit(eval[string](p, "location.href"))
	unchanged()
	p.close()

	p = open(t, "a browser with no storage", home, device{scripts: []string{blockedStorage}})
	p.dropFile(exported)
	unchanged()
	p.shows("#season-warning", "Not saved")
	p.inspect("championship-unsaved")
}
