package view

import (
	"slices"

	"github.com/retick/retick/client/racing/view/internal/effects"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

const (
	// maxPending is more events than one frame can usefully show.
	maxPending = 128
	// An event that is cancelled and then predicted again within repeatSeconds has already been seen and heard.
	repeatSeconds = 1.2
)

// recentEvents is a ring of the events that were last played.
type recentEvents struct {
	ring [2 * maxPending]struct {
		cause effects.Cause
		at    float32
	}
	next int
}

// first records an event at a time, and reports whether it is new.
func (r *recentEvents) first(cause effects.Cause, seconds float32) bool {
	for i := range r.ring {
		if e := &r.ring[i]; e.cause == cause && geom.Abs(seconds-e.at) < repeatSeconds {
			return false
		}
	}
	r.ring[r.next].cause, r.ring[r.next].at = cause, seconds
	r.next = (r.next + 1) % len(r.ring)
	return true
}

// Event shows and sounds an event in the next frame. Pass each when it is first predicted.
func (v *View) Event(event core.Event) {
	if len(v.pending) < maxPending {
		v.pending = append(v.pending, event)
	}
}

// Cancel takes back an event that a rewind undid. Its particles go; a sound that has started plays out.
func (v *View) Cancel(event core.Event) {
	cause := effects.CauseOf(event)
	v.pending = slices.DeleteFunc(v.pending, func(e core.Event) bool { return effects.CauseOf(e) == cause })
	v.effects.Cancel(cause)
	v.panel.Cancel(event)
}

func (v *View) playEvents() {
	for _, event := range v.pending {
		// A notice that was taken back must come again with its event.
		v.panel.Event(event)
		if !v.recent.first(effects.CauseOf(event), v.field.Seconds) {
			continue
		}
		v.effects.Event(event)
		if v.audio != nil {
			v.audio.Event(event)
		}
		for i, racer := range v.watched {
			if int(event.Subject) == racer {
				v.ports[i].rig.Jolt(jolt(event.Kind))
			}
		}
	}
	v.pending = v.pending[:0]
}

func jolt(kind core.EventKind) float32 {
	switch kind {
	case sim.EventSpin, sim.EventTyreStack, sim.EventWreck:
		return 1
	case sim.EventWall, sim.EventBump, sim.EventLand, sim.EventRaisedKerb, sim.EventDebrisHit, sim.EventPuncture:
		return 0.5
	}
	return 0
}
