package direct_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

func entrant(name string) message.Entrant { return message.Entrant{Name: name} }

func (tb *table) hosts() (hosts []*player) {
	for _, p := range tb.players {
		if p.path() == transport.Hosting && p.Client().Status() != roomlink.Closed && !p.frozen {
			hosts = append(hosts, p)
		}
	}
	return hosts
}

func expectNotice(t *testing.T, p *player, text string) {
	t.Helper()
	if notice := p.Client().View().Notice; !strings.Contains(notice, text) || strings.Contains(notice, "server") {
		t.Errorf("%s is told %q, and not %q", p.config.Play.Name, notice, text)
	}
}

// wiggle changes every player's input in every frame, so that a lost frame could not be made again by chance.
func (tb *table) wiggle(d time.Duration) {
	for i := range d / frame {
		for _, p := range tb.players {
			p.Client().SetInput(0, tally.Game.Pack(tally.Input{Push: uint8(i)}))
		}
		tb.step()
	}
}

func TestAnotherTakesTheMatchOnWithinTwoSecondsAndLosesNoSealedFrame(t *testing.T) {
	for name, c := range map[string]struct {
		guests []func(*player)
		leave  func(*table, *player)
	}{
		"the host dies":              {[]func(*player){func(*player) {}}, die},
		"the host dies, and relayed": {[]func(*player){declining}, die},
		"the host leaves":            {[]func(*player){func(*player) {}}, func(_ *table, p *player) { p.Client().Leave() }},
		"three stay":                 {[]func(*player){func(*player) {}, declining, walled}, die},
		"the server dies too": {[]func(*player){func(*player) {}, func(*player) {}}, func(tb *table, p *player) {
			tb.SetServerDown(true)
			die(tb, p)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			atTable(t, func(tb *table) {
				tb.Between, tb.ToServer = netsim.Conditions{Latency: 100 * ms}, netsim.Conditions{Latency: 50 * ms}
				ada := tb.join("Ada")
				for _, guest := range c.guests {
					tb.join("", guest)
				}
				guests := tb.players[1:]
				tb.run(2 * time.Second)
				tb.start(ada, 900)
				tb.wiggle(3700 * ms)
				c.leave(tb, ada)

				tb.until("a guest to notice", 2500*ms, func() bool { return guests[0].Client().Status() != roomlink.Connected })
				sealed := map[*player]*core.Match{}
				for _, p := range guests {
					sealed[p] = p.Client().Session().Sealed().Clone()
				}
				took := tb.until("play to go on", 2*time.Second, func() bool {
					for _, p := range guests {
						if p.Client().Session().Epoch() == 0 || p.tick() <= sealed[p].Tick() {
							return false
						}
					}
					return true
				})
				t.Logf("frames came again %v after the notice", took)
				equal(t, "the hosts", len(tb.hosts()), 1)
				heir := tb.hosts()[0]
				for _, p := range guests {
					expectNotice(t, p, heir.Client().View().AppendPlayersOn(nil, heir.Client().Me())[0].Name+" has taken over as host")
				}
				summary := tb.sameReplay(guests...)
				equal(t, "the replay's ticks", summary.Ticks, 900)
				expectPassesThrough(t, summary, sealed[heir])
			})
		})
	}
}

func die(_ *table, p *player) { p.frozen, p.Offline = true, true }

func TestATakeoverLateInAMatchDoesNotRerunIt(t *testing.T) {
	atTable(t, func(tb *table) {
		tb.rules = counter.Rules
		ada, bo := tb.join("Ada"), tb.join("Bo")
		ada.Client().Start()
		tb.run(40 * time.Second)
		die(tb, ada)
		tb.run(1900 * ms)
		before := counterSteps.Load()
		tb.untilPath(bo, transport.Hosting, time.Second)
		if steps := counterSteps.Load() - before; steps > 240 || bo.tick() < 2000 {
			t.Errorf("the takeover at tick %d took %d steps", bo.tick(), steps)
		}
	})
}

func TestAHostThatReloadsComesBackToItsSeatAsAGuest(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo")
		tb.start(ada, 900)
		tb.wiggle(2 * time.Second)
		ada.reload(func() { tb.run(time.Second) })
		tb.untilPath(ada, transport.Direct, 3*time.Second)
		expectNotice(t, ada, "Bo has taken over")
		summary := tb.sameReplay(ada, bo)
		equal(t, "the players", len(bo.Client().View().Players), 2)
		equal(t, "the first host's mark at the end", seatOf(summary, ada).Mark, core.Present)
	})
}

func TestARoomOutlastsAReloadOfItsOnlyPlayer(t *testing.T) {
	atTable(t, func(tb *table) {
		ada := tb.join("Ada")
		tb.start(ada, 600)
		tb.run(2 * time.Second)
		var bo *player
		reached := ada.tick()
		ada.reload(func() {
			bo = tb.enter("Bo")
			tb.run(10 * time.Second)
		})
		tb.until("both to be in", 3*time.Second, func() bool { return len(bo.Client().View().Players) == 2 && ada.tick() >= reached })
		equal(t, "the maker's path", ada.path(), transport.Hosting)
		tb.sameReplay(ada, bo)
	})
}

func TestAfterAPartitionTheSideThatWasCutOffGivesWayAndIsTold(t *testing.T) {
	for cut, name := range []string{"the host", "the guest"} {
		t.Run(name, func(t *testing.T) {
			atTable(t, func(tb *table) {
				ada, bo := tb.join("Ada"), tb.join("Bo")
				tb.start(ada, 1500)
				tb.wiggle(2 * time.Second)
				lost, kept := tb.players[cut], tb.players[1-cut]
				lost.Offline = true
				tb.wiggle(6 * time.Second)
				equal(t, "the hosts meanwhile", len(tb.hosts()), 2)
				expectNotice(t, bo, "Bo has taken over")
				lost.Offline = false
				tb.untilPath(lost, transport.Direct, 2*time.Second)
				tb.run(time.Second)
				equal(t, "the other's path", kept.path(), transport.Hosting)
				expectNotice(t, lost, "is undone")
				tb.sameReplay(ada, bo)
			})
		})
	}
}

func TestAHostThatIsDeafWhileItLoadsKeepsTheRoom(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo")
		ada.Client().Start()
		tb.run(3 * frame)
		ada.frozen = true
		tb.run(6 * time.Second)
		ada.frozen = false
		tb.sameReplay(ada, bo)
		equal(t, "the epoch", bo.Client().Session().Epoch(), 0)
	})
}

func TestASpectatorGetsTheReplayAndNeverHosts(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, eye, bo := tb.join("Ada"), tb.join("Eye", watching), tb.join("Bo")
		tb.start(ada, 600)
		tb.run(2 * time.Second)
		ada.Client().Leave()
		tb.sameReplay(bo, eye)
		equal(t, "the spectator's copy", len(eye.Save()), 0)
		bo.Client().Leave()
		tb.until("the spectator to give up", 35*time.Second, func() bool { return eye.Client().Err() != nil })
	})
}

func TestAStrangerWhoClaimsToHostIsNotFollowed(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo")
		tb.start(ada, 900)
		stranger := tb.enter("Stranger", func(p *player) { p.config.Resume = direct.ForgeCopy(ada.Save()) })
		tb.run(4 * time.Second)
		equal(t, "the stranger's path", stranger.path(), transport.Hosting)
		equal(t, "the host's path", ada.path(), transport.Hosting)
		ada.Client().Leave()
		tb.untilPath(bo, transport.Hosting, time.Second)
	})
}

// remove has the leader remove a player, and waits until that one has heard.
func (tb *table) remove(leader, p *player) {
	tb.t.Helper()
	leader.Client().Remove(p.Client().Me())
	tb.until("the removal", time.Second, func() bool { return p.Client().Err() != nil })
}

func TestARemovedPlayerCannotClaimTheRoom(t *testing.T) {
	for name, changes := range map[string]int{"with the old key": 0, "with made-up keys after it": 3} {
		t.Run(name, func(t *testing.T) {
			atTable(t, func(tb *table) {
				ada, cy := tb.join("Ada"), tb.join("Cy")
				tb.run(time.Second)
				kept, token := direct.CopyAhead(cy.Save(), changes), cy.Client().Token()
				tb.remove(ada, cy)
				direct.ClaimRoom(tb.enter("Cy", func(p *player) { p.config.Resume, p.config.Play.Token = kept, token }).Room)
				tb.run(3 * time.Second)
				equal(t, "the host's path", ada.path(), transport.Hosting)
				equal(t, "the players", len(ada.Client().View().Players), 1)
			})
		})
	}
}

func TestAPlayerWhoMissedARemovalStillFindsTheHost(t *testing.T) {
	for name, away := range map[string]func(p *player, meanwhile func()){
		"in a reload": (*player).reload,
		"cut off": func(p *player, meanwhile func()) {
			p.Offline = true
			meanwhile()
			p.Offline = false
		},
	} {
		t.Run(name, func(t *testing.T) {
			atTable(t, func(tb *table) {
				ada, bo, cy := tb.join("Ada"), tb.join("Bo"), tb.join("Cy")
				tb.start(ada, 1200)
				away(bo, func() {
					tb.remove(ada, cy)
					tb.run(4 * time.Second)
				})
				tb.untilPath(bo, transport.Direct, 5*time.Second)
				tb.run(time.Second)
				equal(t, "the host's epoch", ada.Client().Session().Epoch(), 0)
				ada.reload(func() { tb.run(time.Second) })
				tb.sameReplay(ada, bo)
				equal(t, "the heir's path", bo.path(), transport.Hosting)
			})
		})
	}
}
