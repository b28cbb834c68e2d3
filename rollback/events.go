package rollback

import (
	"math"
	"slices"

	"github.com/retick/retick/core"
)

// EventStatus says what has become of an event.
type EventStatus uint8

// Every event is reported as Predicted, once, and later as one of the others. One that was first seen in a sealed
// frame is reported as Predicted and Confirmed together. So play sounds on Predicted, and undo on Cancelled.
const (
	Predicted EventStatus = iota
	// Confirmed events happened in a sealed frame.
	Confirmed
	// Cancelled events did not, or their frames were skipped in catching up.
	Cancelled
)

func (s EventStatus) String() string { return [...]string{"predicted", "confirmed", "cancelled"}[s] }

// Event is a report about one of the game's events.
type Event struct {
	core.Event
	Status EventStatus
}

// openEvent has been reported as predicted.
type openEvent struct {
	core.Event
	// current is set while the predicted state has it in its past.
	current bool
	closed  bool
}

// eventLedger matches the events of each step with those already reported. Events of one identity are matched in
// order, so a game that repeats a key still has each reported once.
type eventLedger struct {
	open []openEvent
	// cursor follows the last match. Stepping again mostly repeats the same events in the same order.
	cursor  int
	reports []Event
}

// predicted takes the events of a predicted step.
func (l *eventLedger) predicted(events []core.Event) {
	for _, event := range events {
		at := l.findStale(event.ID(), l.cursor, len(l.open))
		if at < 0 {
			at = l.findStale(event.ID(), 0, l.cursor)
		}
		if at < 0 {
			l.open = append(l.open, openEvent{Event: event, current: true})
			l.reports = append(l.reports, Event{event, Predicted})
			continue
		}
		l.open[at], l.cursor = openEvent{Event: event, current: true}, at+1
	}
}

func (l *eventLedger) findStale(id core.EventID, from, to int) int {
	for i := from; i < to; i++ {
		if open := &l.open[i]; !open.current && !open.closed && open.ID() == id {
			return i
		}
	}
	return -1
}

// sealed takes the events of a sealed step. If quiet, those that were not predicted are left out.
func (l *eventLedger) sealed(events []core.Event, quiet bool) {
	for _, event := range events {
		if open := l.oldest(event); open != nil {
			open.closed = true
		} else if quiet {
			continue
		} else {
			l.reports = append(l.reports, Event{event, Predicted})
		}
		l.reports = append(l.reports, Event{event, Confirmed})
	}
}

// oldest finds the open event that a sealed one confirms: the one of its own tick, or else the first.
func (l *eventLedger) oldest(event core.Event) (found *openEvent) {
	for i := range l.open {
		if open := &l.open[i]; !open.closed && open.ID() == event.ID() {
			if open.Tick == event.Tick {
				return open
			}
			if found == nil {
				found = open
			}
		}
	}
	return found
}

// rewind notes that the predicted state has gone back to the sealed one.
func (l *eventLedger) rewind() {
	for i := range l.open {
		l.open[i].current = false
	}
	l.cursor = 0
}

// cancelAll cancels every open event.
func (l *eventLedger) cancelAll() { l.settle(math.MaxInt32, math.MaxInt32) }

// settle cancels the open events from before a tick, and the milestones from before another. It drops the closed ones.
func (l *eventLedger) settle(before, milestonesBefore core.Tick) {
	if len(l.open) == 0 {
		return
	}
	l.open = slices.DeleteFunc(l.open, func(open openEvent) bool {
		limit := before
		if open.Milestone {
			limit = milestonesBefore
		}
		if !open.closed && open.Tick < limit {
			l.reports = append(l.reports, Event{open.Event, Cancelled})
			return true
		}
		return open.closed
	})
	l.cursor = 0
}
