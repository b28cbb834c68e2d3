package direct_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
)

var lagSeeds = flag.Int("lag-seeds", 0, "measure the lag on every kind of line, with so many seeds each")

var counterSteps atomic.Int64

// counter shows the newest input of each of two seats, which is a count of its player's frames.
var counter = core.Must(core.NewGame(core.Info{Name: "counter", MaxSeats: 2},
	func(*struct{}, core.Opening) (s struct{ Newest [2]uint32 }) { return s },
	func(s *struct{ Newest [2]uint32 }, _ *struct{}, frame *core.Frame[count]) {
		counterSteps.Add(1)
		for seat, input := range frame.Inputs {
			s.Newest[seat] = input.Frame
		}
	},
	func(*struct{ Newest [2]uint32 }) bool { return false },
))

type count struct{ Frame uint32 }

// feel is what one player gets, in frames. Lag is the mean age of the other's newest input on show, less the line's latency.
type feel struct{ lag, depth, delay float64 }

// measure plays two devices that run as they do in a game, with goroutines of their own. Each seed puts their frames at
// other moments of a tick, and the seeds together spread one player's frames evenly between the other's.
func measure(t *testing.T, between netsim.Conditions, seeds int, adjust func(*direct.Config)) (feels [2]feel) {
	const grain, warmUp, length = 500 * time.Microsecond, 6 * time.Second, 12 * time.Second
	for seed := range uint64(seeds) {
		atTable(t, func(tb *table) {
			tb.rules, tb.Between, tb.Seed = counter.Rules, between, seed<<8
			tb.adjust = func(c *direct.Config) {
				c.Play.DialInPlace = false
				adjust(c)
			}
			defer tb.closeAll()
			ada, bo := tb.join("Ada"), tb.join("Bo")
			tb.untilPath(bo, transport.Direct, 5*time.Second)
			ada.Client().Start()
			tb.until("the start", 5*time.Second, func() bool { return bo.tick() > 0 })

			began, first := time.Now(), time.Duration(rand.New(rand.NewPCG(seed, 1)).Int64N(int64(frame)))
			due := [2]time.Duration{first, first + frame*time.Duration(2*seed+1)/time.Duration(2*seeds)}
			givenAt := [2][]time.Duration{{0}, {0}}
			var sums [2]feel
			var frames, rewinds [2]float64
			for now := time.Duration(0); now < warmUp+length; now = time.Since(began) {
				tb.Pump()
				synctest.Wait()
				for seat, p := range tb.players {
					if now < due[seat] {
						continue
					}
					due[seat] += frame
					c := p.Client()
					c.SetInput(0, counter.Pack(count{uint32(len(givenAt[seat]))}))
					givenAt[seat] = append(givenAt[seat], now)
					p.Update(time.Since(p.updated))
					if p.updated = time.Now(); now < warmUp {
						continue
					}
					shown := counter.State(c.Session().Predicted()).Newest[1-seat]
					sums[seat].lag += float64(now-givenAt[1-seat][shown]-between.Latency) / float64(frame)
					sums[seat].delay += float64(c.Session().Stats().InputDelay)
					if frames[seat]++; c.Output().Rewound > 0 {
						sums[seat].depth += float64(c.Output().Rewound)
						rewinds[seat]++
					}
				}
				time.Sleep(min(grain, min(due[0], due[1])-now))
			}
			for seat, sum := range sums {
				feels[seat].lag += sum.lag / frames[seat] / float64(seeds)
				feels[seat].delay += sum.delay / frames[seat] / float64(seeds)
				feels[seat].depth += sum.depth / max(rewinds[seat], 1) / float64(seeds)
			}
		})
	}
	return feels
}

// closeAll keeps the network going while devices with goroutines part.
func (tb *table) closeAll() {
	for _, p := range tb.players {
		p.Close()
	}
	tb.run(1100 * ms)
}

func expectLevel(t *testing.T, feels [2]feel) {
	t.Helper()
	host, guest := feels[0], feels[1]
	t.Logf("host / guest: lag %.2f / %.2f, rewind depth %.1f / %.1f, delay %.1f / %.1f", host.lag, guest.lag, host.depth, guest.depth, host.delay, guest.delay)
	if max(math.Abs(host.lag-guest.lag), math.Abs(host.depth-guest.depth), math.Abs(host.delay-guest.delay)) > 1 {
		t.Error("the two are more than a tick apart")
	}
}

func TestBothPlayersHaveTheLagOfADirectLine(t *testing.T) {
	type kind struct {
		name       string
		conditions netsim.Conditions
		most       float64
	}
	kinds := []kind{{"clean", netsim.Conditions{}, 0.75}}
	if *lagSeeds > 0 {
		kinds = append(kinds, kind{"poor", netsim.Conditions{Jitter: 20 * ms, Loss: 0.05}, 1}, kind{"bursty", netsim.Conditions{Jitter: 5 * ms, Loss: 0.05, Burst: 3}, 1.3})
	}
	for _, k := range kinds {
		for _, k.conditions.Latency = range latencies() {
			t.Run(fmt.Sprint(k.name, " ", k.conditions.Latency, " each way"), func(t *testing.T) {
				feels := measure(t, k.conditions, max(*lagSeeds, 2), func(c *direct.Config) { c.Play.Session.Delay = rollback.FixedDelay(0) })
				if expectLevel(t, feels); max(feels[0].lag, feels[1].lag) > k.most {
					t.Errorf("the lag is over %.2f frames", k.most)
				}
			})
		}
	}
}

func TestTheHostHasNoEdgeByDefault(t *testing.T) {
	for _, mode := range []rollback.Mode{rollback.Rollback, rollback.Lockstep} {
		for _, latency := range latencies() {
			t.Run(fmt.Sprint(mode, " ", latency, " each way"), func(t *testing.T) {
				expectLevel(t, measure(t, netsim.Conditions{Latency: latency}, max(*lagSeeds, 3), func(c *direct.Config) { c.Netcode.Mode = mode }))
			})
		}
	}
}

func TestAHostWhoseGameDrawsNoFramesStallsNobody(t *testing.T) {
	atTable(t, func(tb *table) {
		tb.adjust = func(c *direct.Config) { c.Play.DialInPlace = false }
		defer tb.closeAll()
		ada, bo := tb.join("Ada"), tb.join("Bo")
		tb.start(ada, 900)
		tb.run(2 * time.Second)
		ada.frozen = true
		before := bo.tick()
		tb.run(10 * time.Second)
		if stats := bo.Client().Session().Stats(); stats.StalledTicks > 0 || bo.tick()-before < 590 || bo.path() != transport.Direct {
			t.Errorf("the guest stalled for %d ticks, and got %d frames:\n%s", stats.StalledTicks, bo.tick()-before, tb)
		}
	})
}

func latencies() []time.Duration {
	if *lagSeeds == 0 {
		return []time.Duration{50 * ms}
	}
	return []time.Duration{25 * ms, 50 * ms, 100 * ms, 200 * ms}
}
