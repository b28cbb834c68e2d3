package sim

import "github.com/retick/retick/core/fixed"

// raceCap returns the most ticks that racing may last.
func (c *Course) raceCap() int32 {
	distance := c.Track.Length * fixed.Num(c.Setup.Laps)
	return c.rules.capSlack + int32(distance/c.rules.capSpeed)*second
}

func (r *race) advancePhase() {
	if r.Phase == Countdown && r.PhaseTicks%second == 0 {
		r.announce(EventLight, uint32(r.Lights()), int32(r.Lights()))
	}
	r.PhaseTicks++
	switch r.Phase {
	case Countdown:
		if r.PhaseTicks >= r.rules.countdown {
			r.enter(Racing)
			r.announce(EventGo, 0, 0)
		}
	case Racing:
		if r.TicksLeft--; r.TicksLeft <= 0 || !r.contested() {
			r.enter(Outro)
			r.announce(EventRaceOver, 0, 0)
		}
	case Outro:
		if r.PhaseTicks >= r.rules.outro {
			r.enter(Finished)
		}
	case Finished:
	}
}

func (r *race) enter(phase Phase) { r.Phase, r.PhaseTicks = phase, 0 }

// contested reports whether anyone is left to race for: a human, or where there are none, a bot.
// Qualifying goes on without its humans, since their places depend on the rest.
func (r *race) contested() bool {
	if r.Setup.Session >= Qualifying1 {
		return r.anyRunning()
	}
	var humans, bots bool
	for i := range r.Racers {
		racer := &r.Racers[i]
		running := racer.Status == Running
		if racer.Human && running && racer.AwayTicks < r.rules.awayLimit {
			return true
		}
		humans, bots = humans || racer.Human, bots || running
	}
	return bots && !humans
}
