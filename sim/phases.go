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
			r.endRacing()
		}
	case Outro:
		if r.scoring() {
			r.TicksLeft--
			r.enforceCap()
		}
		if r.PhaseTicks >= r.rules.outro {
			r.enter(Finished)
		}
	case Finished:
	}
}

// scoring reports whether laps and places count in this tick.
func (r *race) scoring() bool { return r.Phase != Countdown && r.Phase <= r.rules.scoredThrough }

func (r *race) endRacing() {
	raced := r.PhaseTicks
	r.enter(Outro)
	r.announce(EventRaceOver, 0, 0)
	if r.scoring() {
		if r.LastMinute {
			// That minute was how long the players would wait. The bots have the rest of the cap.
			r.TicksLeft = r.raceCap() - raced
		}
		r.enforceCap()
	}
}

// enforceCap takes out whoever is still running once the time is gone.
func (r *race) enforceCap() {
	if r.TicksLeft > 0 {
		return
	}
	for i := range r.Racers {
		if r.Racers[i].Status == Running {
			r.withdraw(i, OutOfTime)
		}
	}
	if !r.Setup.Session.Timed() {
		r.rank()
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
