package direct_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"testing/cryptotest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play/roomlink"
)

var seeds = flag.Int("seeds", 8, "how many seeds of chaos to run")

// Each seed picks the players, their lines and the faults. Half of those fall on whoever hosts at the time. Then all is
// mended, and there must be one host, every player in their seat, and one whole replay.
func TestChaosWithTheHostLeavingAndReturningConverges(t *testing.T) {
	var played, takeovers, splits int
	for seed := range uint64(*seeds) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			cryptotest.SetGlobalRandom(t, seed)
			atTable(t, func(tb *table) {
				c := chaos{table: tb, random: rand.New(rand.NewPCG(seed, 2)), hosted: map[*player]bool{}}
				c.play(seed)
				played, takeovers, splits = played+1, takeovers+c.takeovers, splits+c.splits
			})
		})
	}
	t.Logf("%d takeovers, of which %d made a second host", takeovers, splits)
	if takeovers < played/2 {
		t.Error("the faults hardly ever moved the room")
	}
}

type chaos struct {
	*table
	random            *rand.Rand
	hosted            map[*player]bool
	takeovers, splits int
}

func (c *chaos) within(d time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(d)))
}

func (c *chaos) conditions() netsim.Conditions {
	r := c.random
	return netsim.Conditions{
		Latency: c.within(100 * ms), Jitter: c.within(20 * ms), Loss: r.Float64() * 0.08, Burst: 1 + 2*r.Float64(),
		Reorder: r.Float64() * 0.03, Duplicate: r.Float64() * 0.03,
	}
}

func (c *chaos) play(seed uint64) {
	const faultTime, ticks = 25 * time.Second, 60 * 60
	c.Between, c.ToServer, c.Seed = c.conditions(), c.conditions(), seed<<16
	c.adjust = func(config *direct.Config) {
		if seed%4 == 3 {
			config.Netcode.Mode = rollback.Lockstep
		}
	}
	for i := range 2 + c.random.IntN(3) {
		p := c.enter("P"+strconv.Itoa(i), func(p *player) { p.config.ShowAddress, p.Walled = c.random.IntN(5) > 0, c.random.IntN(5) == 0 })
		c.until("a welcome", 10*time.Second, func() bool { return p.Client().Status() == roomlink.Connected })
	}
	c.start(c.players[0], ticks)
	c.hosted[c.players[0]] = true
	for began := time.Now(); time.Since(began) < faultTime; c.pass(c.within(3 * time.Second)) {
		c.strike()
	}

	c.SetServerDown(false)
	for _, p := range c.players {
		p.frozen, p.Offline = false, false
	}
	c.until("one room", 20*time.Second, func() bool {
		epoch := c.players[0].Client().Session()
		return len(c.hosts()) == 1 && epoch != nil && !slices.ContainsFunc(c.players, func(p *player) bool {
			s := p.Client().Session()
			return p.Client().Status() != roomlink.Connected || s == nil || s.Epoch() != epoch.Epoch() || s.Marks().Away != 0 || s.Marks().Present == 0
		})
	})
	summary := c.sameReplay(c.players...)
	equal(c.t, "the ticks", summary.Ticks, ticks)
	for _, p := range c.players {
		equal(c.t, "a mark at the end", seatOf(summary, p).Mark, core.Present)
		equal(c.t, "the players", len(p.Client().View().Players), len(c.players))
		equal(c.t, "the desyncs", p.Client().Session().Stats().Desyncs, 0)
	}
	equal(c.t, "the hosts", len(c.hosts()), 1)
}

// pass plays on, and counts the takeovers.
func (c *chaos) pass(d time.Duration) {
	for range d / frame {
		for _, p := range c.players {
			if c.random.IntN(8) == 0 {
				p.Client().SetInput(0, tally.Game.Pack(tally.Input{Push: uint8(c.random.Uint32()), Tap: c.random.IntN(2) == 0}))
			}
		}
		c.step()
		for _, p := range c.players {
			hosts := p.path() == transport.Hosting && p.Client().Status() != roomlink.Closed
			if hosts && !c.hosted[p] {
				if c.takeovers++; len(c.hosts()) > 1 {
					c.splits++
				}
			}
			c.hosted[p] = hosts
		}
	}
}

func (c *chaos) strike() {
	p := c.players[c.random.IntN(len(c.players))]
	if hosts := c.hosts(); len(hosts) > 0 && c.random.IntN(2) == 0 {
		p = hosts[0]
	}
	away := c.within(5 * time.Second)
	switch c.random.IntN(7) {
	case 0, 1:
		p.reload(func() { c.pass(away) })
	case 2:
		// A crash says no goodbye and saves nothing, so someone else must have the room.
		if slices.ContainsFunc(c.players, func(other *player) bool { return other != p && other.Save() != nil }) {
			token := p.Client().Token()
			p.Offline = true
			p.Close()
			c.pass(away)
			p.Device = c.NewDevice()
			p.config.Resume, p.config.Play.Token, p.config.Play.Code, p.config.Play.Dial = nil, token, p.Client().Code(), p.Dial
			p.Room = p.Join(p.config)
		}
	case 3:
		p.Offline = true
		c.pass(away)
		p.Offline = c.random.IntN(4) == 0
	case 4:
		p.frozen = true
		c.pass(away)
		p.frozen = false
	case 5:
		p.Walled = !p.Walled
	case 6:
		c.SetServerDown(true)
		c.pass(away)
		c.SetServerDown(c.random.IntN(4) == 0)
	}
}
