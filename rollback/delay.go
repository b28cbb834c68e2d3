package rollback

import "github.com/retick/retick/core"

// Delay chooses a session's input delay. The zero value is [AutoDelay].
type Delay struct {
	fixed, capped bool
	ticks         int
}

// AutoDelay follows the connection: up to 3 ticks in rollback mode to shorten rewinds, and in lockstep enough that
// the host need not wait.
var AutoDelay Delay

// AutoDelayUpTo is [AutoDelay] for a game that would rather rewind further than answer later than so many ticks.
// The cap is for rollback mode. In lockstep it would slow the match for everyone, and is ignored.
func AutoDelayUpTo(ticks int) Delay { return Delay{capped: true, ticks: ticks} }

// FixedDelay is a delay of so many ticks, from none to [Window].
func FixedDelay(ticks int) Delay { return Delay{fixed: true, ticks: ticks} }

// chooseDelay sets the wanted delay to the fixed one, or else to cover a need. It goes down only when it is over by
// more than the hysteresis.
func (s *Session) chooseDelay(need, hysteresis span) {
	p := &s.pace
	if p.choice.fixed {
		p.wantedDelay = core.Tick(p.choice.ticks)
		return
	}
	if over := spanOf(p.wantedDelay) - need; over < 0 || over > hysteresis {
		p.wantedDelay = min(max(need.ceil(), 0), s.window)
	}
	if p.choice.capped && s.mode == Rollback {
		p.wantedDelay = min(p.wantedDelay, core.Tick(p.choice.ticks))
	}
}
