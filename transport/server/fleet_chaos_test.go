package server_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

var (
	chaosSeeds = flag.Uint64("seeds", 8, "how many runs the chaos test makes on a simulated NATS")
	firstSeed  = flag.Uint64("first-seed", 0, "the seed of its first run")
)

// natsServers are real or simulated.
type natsServers interface {
	Servers() int
	Kill(server int) (heal func())
	Freeze(server int) (heal func())
	Empty()
}

// chaos breaks a fleet at random while its rooms race. The seed fixes the faults, but not how goroutines interleave.
type chaos struct {
	*fleet
	random *rand.Rand
	nats   natsServers
	// mishaps are what can go wrong, each returning how to heal it.
	mishaps []mishap
	// length is how long faults keep coming, and longest the most that one lasts. Matches last up to half of that.
	length, longest time.Duration
	tables          []*table
	// healings are due at times.
	healings []healing
}

type mishap struct {
	name  string
	begin func() (heal func())
}

type healing struct {
	at   time.Time
	name string
	heal func()
}

// table is the players of one room.
type table struct {
	racers []*racer
	// next is when they next do anything but drive.
	next time.Time
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (c *chaos) upTo(limit time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(limit)))
}

func (c *chaos) matchLength() time.Duration { return 2*time.Second + c.upTo(c.longest/2) }

func (c *chaos) add(name string, begin func() (heal func())) {
	c.mishaps = append(c.mishaps, mishap{name, begin})
}

// seat fills two rooms, and lists what can go wrong with them.
func (c *chaos) seat() {
	for range 2 {
		host := c.join(pick(c.random, c.nodes), "", c.matchLength())
		seated := &table{racers: []*racer{host}}
		for range c.random.IntN(4) {
			seated.racers = append(seated.racers, c.join(pick(c.random, c.nodes), host.Code(), 0))
		}
		c.tables = append(c.tables, seated)
	}
	for _, n := range c.nodes {
		c.add("kill "+n.url, n.kill)
		c.add("stop "+n.url, n.stop)
		c.add("freeze "+n.url, func() func() { return during(&n.frozen) })
		c.add("cut NATS from "+n.url, n.loseNATS)
		c.add("lose the calls of "+n.url, func() func() { return during(&n.noCalls) })
		c.add("lose the answers to "+n.url, func() func() { return during(&n.noAnswers) })
		c.add("cut the other nodes from "+n.url, func() func() { return during(&n.noPeers) })
		c.add("isolate "+n.url, n.isolate)
		c.add("cut a player from "+n.url, func() func() { return during(pick(c.random, c.racers).cutFrom[n]) })
		// This is what makes two copies of a room.
		c.add("isolate, and reload a player of, "+n.url, func() func() {
			c.healings = append(c.healings, healing{time.Now().Add(c.upTo(c.longest / 8)), "reload", pick(c.random, c.racers).reload})
			return n.isolate()
		})
	}
	for server := range c.nats.Servers() {
		c.add(fmt.Sprint("kill NATS ", server), func() func() { return c.nats.Kill(server) })
		c.add(fmt.Sprint("freeze NATS ", server), func() func() { return c.nats.Freeze(server) })
	}
	c.add("take a player offline", func() func() { return pick(c.random, c.racers).goOffline() })
	c.add("take the backend down", func() func() {
		c.backend.down.Store(true)
		return func() { c.backend.down.Store(false) }
	})
	c.add("reload a page", func() func() { return pick(c.random, c.racers).reload })
	c.add("empty NATS", func() func() {
		c.storeLostData = true
		c.nats.Empty()
		return func() {}
	})
}

// lead has a room's leader keep starting matches, and has players who have lost their room look for it or make another.
func (c *chaos) lead(seated *table) {
	if time.Now().Before(seated.next) {
		return
	}
	seated.next = time.Now().Add(time.Second + c.upTo(c.longest/8))
	inRoom := slices.IndexFunc(seated.racers, func(p *racer) bool { return p.Status() != roomlink.Closed })
	for _, p := range seated.racers {
		switch {
		case inRoom < 0:
			p.open("", "", 0)
			return
		case p.Status() == roomlink.Closed && seated.racers[inRoom].Status() == roomlink.Connected:
			code := seated.racers[inRoom].Code()
			if code == p.Code() {
				p.reload()
			} else {
				p.open(code, "", 0)
			}
		case p.Status() != roomlink.Connected || !p.Leads():
		case p.View().Phase.BetweenMatches():
			p.SetPicks(trailPicks(c.matchLength()))
			p.Start()
		case p.View().Phase == message.PhasePlaying && c.random.IntN(30) == 0:
			p.Stop()
		}
	}
}

func (c *chaos) healDue(now time.Time) {
	c.healings = slices.DeleteFunc(c.healings, func(h healing) bool {
		if h.at.After(now) {
			return false
		}
		c.logf("HEAL %s", h.name)
		h.heal()
		return true
	})
}

// run returns what went wrong.
func (c *chaos) run() []string {
	// Each run has its own mix of faults, and its own pace.
	c.random.Shuffle(len(c.mishaps), func(i, j int) { c.mishaps[i], c.mishaps[j] = c.mishaps[j], c.mishaps[i] })
	c.mishaps = c.mishaps[:4+c.random.IntN(len(c.mishaps)-3)]
	pace := c.length / time.Duration(5+c.random.IntN(25))
	before := c.onStep
	c.onStep = func() {
		if before != nil {
			before()
		}
		c.healDue(time.Now())
		for _, seated := range c.tables {
			c.lead(seated)
		}
	}
	for end := time.Now().Add(c.length); time.Now().Before(end); {
		m, lasts := pick(c.random, c.mishaps), c.upTo(c.longest/pick(c.random, []time.Duration{1, 6, 30}))
		c.pass(c.upTo(2 * pace))
		c.logf("FAULT %s for %v", m.name, lasts)
		heal := m.begin()
		c.healings = append(c.healings, healing{time.Now().Add(lasts), m.name, heal})
	}
	c.until("the faults to end", 2*c.longest, func() bool { return len(c.healings) == 0 })

	healed := time.Now()
	for _, seated := range c.tables {
		if !c.within(5*time.Minute, func() bool { return c.raceTogether(seated, healed) }) {
			return append(c.wrongs, seated.racers[0].name+" and the rest of that room never again finished a match together")
		}
	}
	c.onStep = before
	return c.verdict()
}

// raceTogether reports whether a room's players all have before them the saved result of a race that they began after a time.
func (c *chaos) raceTogether(seated *table, after time.Time) bool {
	return !slices.ContainsFunc(seated.racers, func(p *racer) bool {
		result := p.View().Result()
		return result == nil || result.Replay == "" || p.View().Notice != "" || !p.driven.leadsTo(raceIn(result)) ||
			!p.driven.leadsTo(seated.racers[0].driven) || !c.startOf(p.driven).After(after)
	})
}

// sabotage takes away one of the things that the rule rests on.
type sabotage struct{ noReceipts, noCopies bool }

func simulateChaos(t *testing.T, seed uint64, broken sabotage, judge func(c *chaos, wrongs []string)) {
	random := rand.New(rand.NewPCG(seed, 0))
	inSimulation(t, 2+random.IntN(2), func(f *fleet) {
		nats := natssim.New(seed, 1+2*random.IntN(2))
		f.onSimulated(nats, !broken.noCopies)
		f.noReceipts = broken.noReceipts
		f.boot()
		c := &chaos{fleet: f, random: random, nats: nats, length: 2 * time.Minute, longest: 90 * time.Second}
		c.seat()
		c.add("cut the power of NATS, some time after a sync", func() func() {
			nats.Sync()
			return func() {
				f.storeLostData = true
				for server := range nats.Servers() {
					time.AfterFunc(3*time.Second, nats.Kill(server))
				}
				nats.CutPower()
			}
		})
		judge(c, c.run())
	})
}

func TestChaosOnASimulatedNATS(t *testing.T) {
	var sum outcomes
	var takenOver, takenBack, givenUp int
	for seed := *firstSeed; seed < *firstSeed+*chaosSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			simulateChaos(t, seed, sabotage{}, func(c *chaos, wrongs []string) {
				for _, wrong := range wrongs {
					c.t.Error(wrong)
				}
				sum = outcomes{
					sum.results + c.tally.results, sum.unsaved + c.tally.unsaved, sum.links + c.tally.links,
					sum.rewinds + c.tally.rewinds, sum.lostRaces + c.tally.lostRaces, sum.lostRooms + c.tally.lostRooms,
				}
				log := c.logged()
				takenOver += strings.Count(log, "room recovered")
				takenBack += strings.Count(log, "has it again")
				givenUp += strings.Count(log, "taken over by another")
			})
		})
	}
	t.Logf("%+v; rooms were recovered %d times, taken back %d times and given up %d times", sum, takenOver, takenBack, givenUp)
}

func TestChaosFindsEachSafeguardThatIsTakenAway(t *testing.T) {
	for name, c := range map[string]struct {
		sabotage
		unseen []string
	}{
		"receipts": {sabotage{noReceipts: true}, []string{"was shown the result of another", "with no notice"}},
		"copies":   {sabotage{noCopies: true}, []string{"status 404"}},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := uint64(0); seed < 200 && len(c.unseen) > 0; seed++ {
				simulateChaos(t, seed, c.sabotage, func(_ *chaos, wrongs []string) {
					c.unseen = slices.DeleteFunc(c.unseen, func(want string) bool { return strings.Contains(strings.Join(wrongs, "\n"), want) })
				})
			}
			if len(c.unseen) > 0 {
				t.Errorf("no run found %q", c.unseen)
			}
		})
	}
}
