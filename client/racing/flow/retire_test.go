package flow_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

func TestEverySoloRaceCanBeRetiredFromItsMenu(t *testing.T) {
	for name, c := range map[string]struct {
		link     string
		tick     core.Tick
		reloaded bool
	}{
		"before the first tick": {link: "/?track=oval&laps=1"},
		"against bots":          {link: "/?track=oval&laps=1", tick: 8 * sim.TickRate},
		"alone":                 {link: "/?track=oval&laps=9&bots=none", tick: 8 * sim.TickRate},
		"a car on the grid":     {link: "/?track=oval&class=circuit&laps=1&bots=none", tick: sim.TickRate},
		"after a reload":        {link: "/?track=oval&laps=1", tick: 8 * sim.TickRate, reloaded: true},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, visit func(string) *tab) {
				b := visit(c.link)
				b.until("the moment", func() bool { return b.Visit.Match != nil && b.Visit.Match.Tick() >= c.tick })
				if b.menu = "Paused"; c.reloaded {
					b = b.reload()
				}
				if b.world.Run(time.Second); !b.Visit.OffersFinish() {
					t.Fatal("the menu has no way to retire")
				}
				b.Visit.Finish()
				b.menu = ""
				b.reaches(flow.ResultsPage)
				o, results := b.Visit.Outcome, sim.Game.State(b.Visit.Match).Results()
				for _, result := range results {
					if own := result.Racer == o.Racer; result.Retired != own || own && result.Why != sim.Quit {
						t.Errorf("racer %d retired, and the results have %+v", o.Racer, result)
					}
				}
				if !slices.ContainsFunc(results, func(r sim.Result) bool { return r.Racer == o.Racer }) || len(b.History().Recent) != 1 || b.Visit.OffersFinish() {
					t.Errorf("the results are %+v, and the history %+v", results, b.History())
				}

				b.Rematch()
				b.reaches(flow.RacePage)
				if b.world.Run(2 * time.Second); !b.Visit.OffersFinish() || b.Visit.Match.Tick() > 3*sim.TickRate {
					t.Errorf("the next race is at tick %d", b.Visit.Match.Tick())
				}
			})
		})
	}
}

func TestASingleRaceOnlineOffersNoRetiring(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		raceAndStop(host, guest)
		host.Rematch()
		if guest.until("the rematch", func() bool { return guest.Visit.MayFinish() }); guest.Visit.OffersFinish() {
			t.Error("the menu offers to retire")
		}
	})
}
