package soak

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

// chaos breaks things at random, and then mends the network.
type chaos struct {
	*soak
	random *rand.Rand
	// weights say how often this seed picks each of the faults. Many are zero, so that the rest meet more often.
	weights []int
	// vacant are the seats whose players have left.
	vacant rollback.Seats
	// resumeAt is when a pause ends, so that it does not use up the time for other faults.
	resumeAt time.Duration
	// stops counts the faults that have stopped the match within a second of the tick stoppedAt.
	stops     int
	stoppedAt core.Tick
}

func newChaos(s *soak) *chaos {
	c := &chaos{soak: s, random: rand.New(rand.NewPCG(s.options.Seed, 0x6368616f73))}
	for _, fault := range faults {
		c.weights = append(c.weights, fault.weight*max(c.random.IntN(4)-1, 0))
	}
	c.weights[c.random.IntN(len(faults))]++
	s.report.Faults, s.mend = map[string]int{}, c.reloadRefused
	return c
}

func (c *chaos) oneIn(n int) bool { return c.random.IntN(n) == 0 }

// upTo returns a time below a limit, and more often a short one.
func (c *chaos) upTo(limit time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(1 + c.random.Int64N(int64(limit))))
}

func (c *chaos) share(percent int) float64 {
	return float64(c.random.IntN(1+c.random.IntN(percent+1))) / 100
}

func (c *chaos) badConditions() netsim.Conditions {
	return netsim.Conditions{
		Latency: c.upTo(300 * time.Millisecond), Jitter: c.upTo(80 * time.Millisecond),
		Loss: c.share(40), Burst: float64(c.random.IntN(8)), Reorder: c.share(30), Duplicate: c.share(30),
	}
}

func (c *chaos) play() error {
	if err := c.gather(); err != nil {
		return err
	}
	meanGap := 20*time.Millisecond + c.upTo(1500*time.Millisecond)
	for end := c.length(c.options.Ticks); c.network.Now() < end; {
		if err := cmp.Or(c.network.Run(time.Duration(c.random.Int64N(int64(2*meanGap)))), c.reloadRefused(), c.fault); err != nil {
			return err
		}
		if c.network.Now() >= c.resumeAt {
			c.host().Resume(c.upTo(2 * time.Second))
		}
		fault := c.pickFault()
		if fault.stopsMatch() && !c.mayStop() {
			continue
		}
		c.report.Faults[fault.name]++
		if err := fault.cause(c, c.machines[c.random.IntN(len(c.machines))]); err != nil {
			return fmt.Errorf("at %v, in the fault %q: %w", c.network.Now(), fault.name, err)
		}
		if err := c.progress(core.Tick(c.network.Now() / c.length(1))); err != nil {
			return err
		}
	}
	defer c.takeFigures()
	return c.heal()
}

// mayStop lets a pause or a crash come on top of another, but not over and over, which would leave no play.
func (c *chaos) mayStop() bool {
	if tick := c.host().Match().Tick(); c.length(tick-c.stoppedAt) >= time.Second {
		c.stoppedAt, c.stops = tick, 0
	}
	c.stops++
	return c.stops <= 2
}

func (c *chaos) reloadRefused() error {
	for _, m := range slices.Clone(c.machines) {
		if m.refused {
			if err := c.reload(m); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather picks the host's options, and shares the seats out among players and phones.
func (c *chaos) gather() error {
	if c.oneIn(4) {
		c.hostOptions.MaxWait = c.upTo(200 * time.Millisecond)
	}
	if c.oneIn(3) {
		c.hostOptions.SpectatorDelay = c.upTo(3 * time.Second)
	}
	c.hostOptions.StartWait = 3 * time.Second
	if err := c.startHost(c.first.Clone()); err != nil {
		return err
	}
	mostSeats := 1 + c.random.IntN(4)
	for seat := 0; seat < c.spec.Seats; {
		role, count := player, min(1+c.random.IntN(mostSeats), c.spec.Seats-seat)
		if seat > 0 && c.oneIn(8) {
			role, count = phone, 1
		}
		m, err := c.addMachine(role, rollback.FirstSeats(count)<<seat)
		if err != nil {
			return err
		}
		if c.oneIn(2) {
			m.SetConditions(c.badConditions())
		}
		seat += count
	}
	return nil
}

func (c *chaos) pickFault() fault {
	total := 0
	for _, weight := range c.weights {
		total += weight
	}
	pick, i := c.random.IntN(total), 0
	for ; pick >= c.weights[i]; i++ {
		pick -= c.weights[i]
	}
	return faults[i]
}

// slowestFrame is well within the gap between frames that makes a session away, which five slow ticks can pass.
const slowestFrame = 500 * time.Millisecond

// heal ends every fault. Clocks go on drifting.
func (c *chaos) heal() error {
	c.network.Server.Freeze(0)
	c.host().Resume(0)
	for _, m := range c.machines {
		m.Freeze(0)
		m.Cut(0)
		m.StepTime, m.DrawTime = 0, 0
		m.FrameTime = min(m.FrameTime, max(slowestFrame, c.length(1)))
		m.SetConditions(netsim.Conditions{Latency: c.upTo(60 * time.Millisecond)})
		// A fixed delay that is shorter than the round trip is a fault too, where the host's wait is bounded.
		if m.role != phone {
			if err := m.Session.SetDelay(rollback.AutoDelay); err != nil {
				return err
			}
		}
		if !m.online {
			if err := m.reconnect(); err != nil {
				return err
			}
		}
	}
	return nil
}
