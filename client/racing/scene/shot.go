package scene

import (
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// maxWaitingEvents bounds what piles up while nothing is drawn, as in a hidden tab.
const maxWaitingEvents = 256

// Shot is what one frame shows, and what has happened since the frame before.
type Shot struct {
	// Match is nil while there is nothing to show.
	Match *core.Match
	// Fraction is how far time has gone from the tick before the match's towards it, from 0 to 1.
	Fraction float64
	Paused   bool
	// Label is what the room calls the match. A replay has none.
	Label string
	// Ghost, unless nil, is another race at the same tick, of which GhostRacer is shown.
	Ghost      *sim.State
	GhostRacer int

	// Rewound means that a guess was corrected. Jumped means that the state does not follow from the last.
	Rewound, Jumped bool
	// Events have happened, and Cancelled ones turn out not to have.
	Events, Cancelled []core.Event
}

// Tell adds events.
func (s *Shot) Tell(events ...core.Event) {
	if len(s.Events) < maxWaitingEvents {
		s.Events = append(s.Events, events...)
	}
}

// Cancel takes back an event. One that has not been shown yet never will be.
func (s *Shot) Cancel(event core.Event) {
	waiting := len(s.Events)
	s.Events = slices.DeleteFunc(s.Events, func(e core.Event) bool { return e.ID() == event.ID() })
	if len(s.Events) == waiting && len(s.Cancelled) < maxWaitingEvents {
		s.Cancelled = append(s.Cancelled, event)
	}
}

// Shown forgets what has happened, once a frame has shown it.
func (s *Shot) Shown() {
	s.Rewound, s.Jumped = false, false
	s.Events, s.Cancelled = s.Events[:0], s.Cancelled[:0]
}
