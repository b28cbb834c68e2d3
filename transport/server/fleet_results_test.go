package server_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// split cuts the first node off, and has some players reload onto the second.
func (o outage) split(movers ...*racer) (heal func()) {
	heal = o.a.isolate()
	o.pass(5 * time.Second)
	for _, p := range movers {
		p.dialOnly(o.b)
		p.reload()
	}
	return heal
}

// finish returns the race whose result the player is next shown.
func (p *racer) finish() race {
	p.fleet.t.Helper()
	p.fleet.until(p.name+"'s result", 10*time.Minute, func() bool { return p.View().Phase == message.PhaseResults })
	return raceIn(p.View().Result())
}

// wantKept waits until no report can be held back, and then does as docs/shipping.md tells a backend to.
func (o outage) wantKept(want ...race) {
	o.t.Helper()
	o.pass(o.limits.ContestTime + time.Minute)
	seen := map[string]bool{}
	var kept []race
	for _, f := range o.backend.results() {
		if !seen[f.ID] && f.Ending == room.EndedByRules {
			kept = append(kept, raceIn(&message.Result{Data: f.Results}))
		}
		seen[f.ID] = true
	}
	if len(kept) != len(want) || slices.ContainsFunc(want, func(r race) bool { return !slices.ContainsFunc(kept, r.leadsTo) }) {
		o.t.Errorf("the backend kept %v, which are not the players' own %v", kept, want)
	}
}

func TestAPlayerAloneInASecondCopyDoesNotDecideTheResult(t *testing.T) {
	stay, closePage, leave := func(*racer) {}, func(p *racer) { p.Close() }, func(p *racer) { p.Leave() }
	for name, c := range map[string]struct {
		duel         bool
		loner, other func(*racer)
	}{
		"and all stay":                      {false, stay, stay},
		"and leaves":                        {false, leave, stay},
		"and the others close their pages":  {false, stay, closePage},
		"and all leave":                     {false, leave, leave},
		"in a duel":                         {true, stay, stay},
		"in a duel that both leave":         {true, leave, leave},
		"in a duel whose winner then comes": {true, stay, func(p *racer) { p.dialOnly(p.fleet.nodes[1]); p.reload() }},
	} {
		t.Run(name, func(t *testing.T) {
			inOutage(t, time.Minute, func(_ *testing.T, o outage) {
				others := []*racer{o.bo, o.cy}
				if c.duel {
					o.cy.Leave()
					o.pass(time.Second)
					others = others[:1]
				}
				heal := o.split(o.ada)
				want := o.bo.finish()
				for _, p := range others {
					c.other(p)
				}
				o.ada.finish()
				c.loner(o.ada)
				o.pass(30 * time.Second)
				heal()
				o.wantKept(want)
			})
		})
	}
}

func TestADuelGoesOnInTheFirstCopy(t *testing.T) {
	inOutage(t, 2*time.Minute, func(t *testing.T, o outage) {
		o.cy.Leave()
		o.pass(time.Second)
		heal := o.split(o.ada)
		o.pass(time.Minute)
		heal()
		o.ada.wantNotice("interrupted")
		if o.wantKept(o.bo.finish()); o.bo.at.Load() != o.a || o.ada.at.Load() != o.a {
			t.Error("the players are not in the first copy")
		}
	})
}

func TestAPlayerAloneInTheFirstCopyDoesNotDecideTheResult(t *testing.T) {
	for name, leaves := range map[string]bool{"and stays": false, "and leaves": true} {
		t.Run(name, func(t *testing.T) {
			inOutage(t, 3*time.Minute, func(t *testing.T, o outage) {
				heal := o.split(o.ada, o.bo)
				if o.cy.finish(); leaves {
					o.cy.Leave()
					o.pass(3 * time.Second)
				}
				heal()
				want := o.ada.finish()
				o.until("the result, with no wait", 10*time.Second, o.backend.has(1))
				if o.wantKept(want); len(o.backend.results()) != 1 {
					t.Errorf("%d reports came", len(o.backend.results()))
				}
			})
		})
	}
}

func TestTheLastPlayersResultIsReportedWhenTheFirstNodeNeverComesBack(t *testing.T) {
	inOutage(t, 20*time.Second, func(_ *testing.T, o outage) {
		defer o.a.kill()()
		o.bo.Close()
		o.cy.Close()
		want := o.ada.finish()
		o.ada.Leave()
		o.wantKept(want)
	})
}

func TestACopyThatGivesWayStillReportsTheMatchesThatOnlyItFinished(t *testing.T) {
	inOutage(t, 20*time.Second, func(_ *testing.T, o outage) {
		heal := o.a.isolate()
		first := o.ada.finish()
		o.ada.Start()
		o.pass(10 * time.Second)
		second := o.ada.finish()
		for _, p := range o.racers {
			p.dialOnly(o.b)
			p.reload()
		}
		o.pass(30 * time.Second)
		heal()
		o.wantKept(first, second)
	})
}
