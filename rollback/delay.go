package rollback

import "github.com/retick/retick/core"

// Delay chooses a session's input delay. The zero value is [AutoDelay].
type Delay struct {
	fixed, capped bool
	ticks         int
}

// AutoDelay follows the connection: up to 3 ticks in rollback mode to shorten rewinds, and in lockstep enough that
// the host need not wait. A slow machine or a far player gets as much more as it needs, and only while it does.
var AutoDelay Delay

// AutoDelayUpTo is [AutoDelay] for a game that would rather rewind further than answer later than so many ticks.
// The cap is for rollback mode. In lockstep it would slow the match for everyone, and is ignored.
func AutoDelayUpTo(ticks int) Delay { return Delay{capped: true, ticks: ticks} }

// FixedDelay is a delay of so many ticks, from none to [Window]. A slow machine keeps to it, as to a cap, by
// correcting its prediction less often. [Stats.ForcedDelay] says when even that is not enough.
func FixedDelay(ticks int) Delay { return Delay{fixed: true, ticks: ticks} }

// chooseDelay sets the wanted delay to the fixed one, or else to cover a need.
func (s *Session) chooseDelay(need, hysteresis span) {
	p := &s.pace
	if p.choice.fixed {
		p.wantedDelay = core.Tick(p.choice.ticks)
		return
	}
	p.wantedDelay = max(s.cover(p.wantedDelay, need, hysteresis), p.levelDelay)
	if p.choice.capped && s.mode == Rollback {
		p.wantedDelay = min(p.wantedDelay, core.Tick(p.choice.ticks))
	}
}

// findLeastDelay sets the delay without which the session would have to predict further than it can.
func (s *Session) findLeastDelay() {
	p, lead := &s.pace, s.link.fullLead()
	need := lead - spanOf(s.window) + s.link.hold
	if s.workload.limited() {
		forMachine := lead - spanOf(s.workload.depth)
		if s.keepsChosenDelay() {
			forMachine = min(forMachine, spanOf(core.Tick(p.choice.ticks)))
		}
		need = max(need, forMachine)
	}
	if need > 0 || p.leastDelay > 0 {
		p.leastDelay = s.cover(p.leastDelay, need, oneTick*5/4)
	}
}

// cover returns a delay that meets a need. It goes down only when it is over by more than the hysteresis.
func (s *Session) cover(delay core.Tick, need, hysteresis span) core.Tick {
	if over := spanOf(delay) - need; over < 0 || over > hysteresis {
		return min(max(need.ceil(), 0), s.maxDelay)
	}
	return delay
}

// delays splits the input delay into what the choice allows and what had to be taken on top of that.
func (p *pace) delays() (chosen, forced core.Tick) {
	total := max(p.wantedDelay, p.leastDelay)
	if p.choice.fixed || p.choice.capped {
		forced = max(p.leastDelay-core.Tick(p.choice.ticks), 0)
	}
	return total - forced, forced
}
