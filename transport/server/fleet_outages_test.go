package server_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play/roomlink"
)

// outage is two nodes, with three players five seconds into a race on the first.
type outage struct {
	*fleet
	nats        *natssim.NATS
	a, b        *node
	ada, bo, cy *racer
}

func inOutage(t *testing.T, raceLength time.Duration, test func(*testing.T, outage)) {
	t.Parallel()
	inSimulation(t, 2, func(f *fleet) {
		o := outage{fleet: f, nats: natssim.New(1, 3), a: f.nodes[0], b: f.nodes[1]}
		f.onSimulated(o.nats, true)
		f.boot()
		o.ada = f.join(o.a, "", raceLength)
		o.bo, o.cy = f.join(o.b, o.ada.Code(), 0), f.join(o.b, o.ada.Code(), 0)
		o.ada.Start()
		f.pass(6 * time.Second)
		test(f.t, o)
		for _, wrong := range f.verdict() {
			f.t.Error(wrong)
		}
	})
}

func (p *racer) untilSaved() {
	p.fleet.t.Helper()
	p.fleet.until(p.name+"'s saved result", 20*time.Minute, func() bool {
		result := p.View().Result()
		return result != nil && result.Replay != "" && !strings.Contains(p.View().Notice, "not saved yet")
	})
}

func (p *racer) wantNotice(part string) {
	p.fleet.t.Helper()
	p.fleet.until(p.name+"'s notice of "+part, 20*time.Second, func() bool { return strings.Contains(p.View().Notice, part) })
}

// wantUnbroken holds a race to have been driven from start to end, by all of its players.
func (o outage) wantUnbroken() {
	o.t.Helper()
	o.ada.untilSaved()
	if away := trailGame.State(o.ada.Session().Sealed()).Away; away > 0 || o.tally.rewinds+o.tally.lostRaces > 0 {
		o.t.Errorf("seats were away for %d ticks, and %+v", away, o.tally)
	}
}

func TestPlayersFinishTheirRaceOnANodeThatLosesNATS(t *testing.T) {
	for name, c := range map[string]struct {
		cut          func(*node) func()
		race, outage time.Duration
	}{
		"for 35 s":                       {(*node).loseNATS, time.Minute, 35 * time.Second},
		"for 85 s":                       {(*node).loseNATS, 100 * time.Second, 85 * time.Second},
		"until after the finish":         {(*node).loseNATS, 30 * time.Second, 85 * time.Second},
		"and the other node":             {(*node).isolate, 100 * time.Second, 85 * time.Second},
		"and the other, which sweeps it": {(*node).isolate, 8 * time.Minute, 7 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			inOutage(t, c.race, func(_ *testing.T, o outage) {
				heal := c.cut(o.a)
				o.ada.wantNotice("cannot save")
				o.pass(c.outage)
				heal()
				o.wantUnbroken()
			})
		})
	}
}

func TestAPlayerWhoReloadsIsSentToTheNodeThatHasLostNATS(t *testing.T) {
	inOutage(t, 100*time.Second, func(t *testing.T, o outage) {
		heal := o.a.loseNATS()
		o.pass(30 * time.Second)
		o.cy.dialOnly(o.b)
		o.cy.reload()
		o.pass(10 * time.Second)
		if o.cy.Status() != roomlink.Connected || o.cy.at.Load() != o.a {
			t.Errorf("the player is %v at %s", o.cy.Status(), o.cy.at.Load().url)
		}
		heal()
		o.cy.untilSaved()
	})
}

func TestAStrangerAtAnotherNodeTakesNoRaceFromItsPlayers(t *testing.T) {
	inOutage(t, 100*time.Second, func(t *testing.T, o outage) {
		heal := o.a.isolate()
		o.pass(10 * time.Second)
		stranger := o.join(o.b, o.ada.Code(), 0)
		o.pass(time.Minute)
		if stranger.at.Load() != o.b || stranger.Session().Sealed().Tick() > 6*trailRate {
			t.Errorf("the copy at %s has come to tick %d", stranger.at.Load().url, stranger.Session().Sealed().Tick())
		}
		heal()
		o.wantUnbroken()
	})
}

func TestOfTwoCopiesOfARoomTheOneWithMorePlayersGoesOn(t *testing.T) {
	for name, moved := range map[string]int{"the first": 1, "the second": 2} {
		for when, raceLength := range map[string]time.Duration{"in the race": 3 * time.Minute, "after it": 20 * time.Second} {
			t.Run(name+", "+when, func(t *testing.T) {
				inOutage(t, raceLength, func(_ *testing.T, o outage) {
					heal := o.a.isolate()
					o.pass(10 * time.Second)
					for _, p := range o.racers[:moved] {
						p.dialOnly(o.b)
						p.reload()
					}
					o.pass(70 * time.Second)
					heal()
					winner, loser := o.cy, o.ada
					if moved == 2 {
						winner, loser = o.ada, o.cy
					}
					o.pass(5 * time.Second)
					loser.wantNotice("interrupted")
					winner.untilSaved()
					if shown := loser.View().Result() != nil; shown != (when == "in the race") {
						o.t.Errorf("the player from the other copy has %+v", loser.View())
					}
				})
			})
		}
	}
}

func TestAFrozenNodeDoesNotTakeBackARoomThatItsPlayersHaveLeft(t *testing.T) {
	inOutage(t, 2*time.Minute, func(t *testing.T, o outage) {
		thaw := during(&o.a.frozen)
		o.bo.Close()
		o.cy.Close()
		o.pass(15 * time.Second)
		thaw()
		o.ada.untilSaved()
		if o.ada.at.Load() != o.b || strings.Contains(o.logged(), "has it again") {
			t.Errorf("the player ended at %s", o.ada.at.Load().url)
		}
	})
}

func TestRacesGoOnWhenTheNATSServerInUseFreezes(t *testing.T) {
	for server := range 3 {
		t.Run("", func(t *testing.T) {
			inOutage(t, 8*time.Second, func(_ *testing.T, o outage) {
				defer o.nats.Freeze(server)()
				o.wantUnbroken()
			})
		})
	}
}

func TestARoomThatEndedInAnOutageIsNotRevived(t *testing.T) {
	inOutage(t, time.Minute, func(t *testing.T, o outage) {
		heal := o.a.loseNATS()
		for _, p := range o.racers {
			p.Leave()
		}
		o.pass(2 * time.Minute)
		heal()
		o.pass(10 * time.Second)
		defer o.b.kill()()
		_, err := o.dial(t.Context(), o.ada, o.a, o.ada.Code())
		wantRefusal(t, err, transport.NoRoom, o.ada.Code())
	})
}

func TestRacesAndLinksOutlastANATSThatComesBackEmpty(t *testing.T) {
	inOutage(t, 30*time.Second, func(_ *testing.T, o outage) {
		o.ada.untilSaved()
		o.ada.Start()
		o.pass(10 * time.Second)
		o.nats.Empty()
		o.pass(10 * time.Second)
		o.join(o.b, o.ada.Code(), 0)
		o.join(o.b, "", time.Second)
		o.wantUnbroken()
		if !strings.Contains(o.logged(), "NATS has lost data") {
			o.t.Error("the operator was not told")
		}
	})
}

func TestADeadNodesRoomThatNobodyDialsIsEndedWithNoFramePlayed(t *testing.T) {
	inOutage(t, 20*time.Second, func(t *testing.T, o outage) {
		defer o.a.kill()()
		for _, p := range o.racers {
			p.Close()
		}
		o.until("the sweep", 12*time.Minute, func() bool { return strings.Contains(o.logged(), "room ended") })
		if survivor := (&rig{Server: o.b.life.Load().serving.Load().Server}); !survivor.hasMetric("retick_sealed_ticks_total 0") {
			t.Error("frames were sealed")
		}
	})
}
