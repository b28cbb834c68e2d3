package smooth

import (
	"math"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// maxWaitingEvents bounds what piles up while nothing is drawn, as in a hidden tab.
const maxWaitingEvents = 256

// Shot is what one frame shows, and what has happened since the frame before.
type Shot struct {
	// Match is nil while there is nothing to show. Previous is the state a tick before it, or else Match itself.
	Match, Previous *core.Match
	// Fraction is how far time has gone from the tick before the match's towards it, from 0 to 1.
	Fraction float64
	Paused   bool

	// Rewound means that a guess was corrected. Jumped means that the state does not follow from the last.
	Rewound, Jumped bool
	// Events have happened, and Cancelled ones turn out not to have.
	Events, Cancelled []core.Event
}

// Follow takes in what a session shows after an Advance, and what that told. The session may be nil.
func (s *Shot) Follow(session *rollback.Session, output *rollback.Output) {
	if session == nil || !session.Joined() {
		s.Match, s.Previous = nil, nil
		s.Shown()
		return
	}
	s.Rewound, s.Jumped = s.Rewound || output.Rewound > 0, s.Jumped || output.Jumped || s.Match == nil
	s.Match, s.Previous, s.Fraction = session.Predicted(), session.Previous(), session.Fraction()
	for _, event := range output.Events {
		switch event.Status {
		case rollback.Predicted:
			s.Events = append(s.Events, event.Event)
		case rollback.Cancelled:
			s.Cancel(event.Event)
		case rollback.Confirmed:
		}
	}
	// The oldest give way, and never those of this very output.
	if extra := len(s.Events) - max(maxWaitingEvents, len(output.Events)); extra > 0 {
		s.Events = slices.Delete(s.Events, 0, extra)
	}
}

// Tell adds events, unless too many are waiting to be shown.
func (s *Shot) Tell(events ...core.Event) {
	if len(s.Events) < maxWaitingEvents {
		s.Events = append(s.Events, events...)
	}
}

// Cancel takes back an event. One that has not been shown yet never will be.
func (s *Shot) Cancel(event core.Event) {
	if waiting := slices.IndexFunc(s.Events, func(e core.Event) bool { return e.ID() == event.ID() }); waiting >= 0 {
		s.Events = slices.Delete(s.Events, waiting, waiting+1)
	} else if len(s.Cancelled) < maxWaitingEvents {
		s.Cancelled = append(s.Cancelled, event)
	}
}

// Shown forgets what has happened, once a frame has shown it.
func (s *Shot) Shown() {
	s.Rewound, s.Jumped = false, false
	s.Events, s.Cancelled = s.Events[:0], s.Cancelled[:0]
}

// Time returns the moment on show, in ticks.
func (s *Shot) Time() float64 { return float64(s.Match.Tick()-1) + s.Fraction }

// FractionAt returns a [Shot]'s Fraction at a time in ticks, whose state is that of the next whole tick.
func FractionAt(ticks float64) float64 { return 1 - (math.Ceil(ticks) - ticks) }
