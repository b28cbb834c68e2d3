package rollback

import (
	"time"

	"github.com/retick/retick/core"
)

// Footing is how a session stands to its host.
type Footing struct {
	// Lead is how long before its frame is sealed an input is taken.
	Lead time.Duration
	// Delay is the input delay, in ticks.
	Delay int
}

// Footing returns the session's own, or zero while it has no seat.
func (s *Session) Footing() Footing {
	if s.seats == 0 {
		return Footing{}
	}
	return Footing{Lead: s.watch.duration(s.link.roundTrip/2 + s.link.upMargin()), Delay: int(s.pace.wantedDelay)}
}

// KeepLevel takes away the edge of a player who is nearer to the host than another, as in the host's own process. The
// session takes its inputs as early as the other does, and with as much delay, so the two see and rewind alike. No
// packet is held back on its way. A fixed or capped delay stands, and so do the limits of an automatic one, so the footing may come
// from a stranger. The zero footing ends it.
func (s *Session) KeepLevel(other Footing) {
	most := spanOf(s.window)
	if s.mode == Rollback {
		most = maxAutoDelay * s.link.beat
	}
	// An input that is further ahead than a forecast reaches would only wait at the host.
	s.link.leastLead = s.watch.span(min(max(other.Lead, 0), horizon))
	s.pace.levelDelay = core.Tick(min(max(other.Delay, 0), int(most.ceil())))
}

// handicap is the margin that keeping level adds. In lockstep the frames are shown so much later, as they are to the other.
func (l *link) handicap() span { return l.upMargin() - l.cadence - l.upSlack }
