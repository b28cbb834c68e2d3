package room

import (
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const noticeStopUnsaved = "The server is stopping and cannot save this room, so what you have played may be lost."

// ending is how far a room has come in stopping.
type ending struct {
	closing    bool
	closedWith *transport.Refusal
	// partBy is when the members of a suspended room are sent away, even if the store has not answered.
	partBy time.Time
	// deleteBy is when a room that has ended stops asking the store to forget it.
	deleteBy time.Time
}

// close ends the room for good, keeping what was recorded of a running match.
func (r *Room) close(reason *transport.Refusal) {
	if r.match != nil {
		r.match.closeJournal()
	}
	r.closing, r.deleting, r.recordRetry, r.deleteBy = true, true, time.Time{}, r.now.Add(deletePatience)
	r.shut(reason)
}

// Close ends the room for good, and tells its members why. Update it and carry out its requests until it has Ended.
func (r *Room) Close(why string) { r.closeAfterResult(EndedByLeaving, why) }

func (r *Room) closeNow(why string) {
	if r.Phase == message.PhasePlaying {
		r.match.finishJournal()
	}
	r.close(&transport.Refusal{Cause: transport.NoRoom, Message: why})
	r.store()
}

// Suspend stops the room so that [Restore] can carry it on, with no frame lost. Once the store has answered, its
// members are told to dial again, and told if it was not saved. Carry out its requests until it has Ended.
func (r *Room) Suspend(now time.Time) {
	r.deleteBy, r.recordRetry, r.reportRetry = time.Time{}, time.Time{}, time.Time{}
	if !r.closing {
		if r.Phase == message.PhasePlaying {
			r.match.flushJournal()
		}
		if r.recordFailed {
			r.version++ // It gets one more try.
		}
		r.closing, r.partBy = true, now.Add(recordPatience)
		r.closedWith = &transport.Refusal{Cause: transport.Unavailable, Message: "The server is restarting."}
	}
	r.Update(now)
}

// part sends a suspended room's members away, when it is known whether the room was saved.
func (r *Room) part() {
	if r.partBy.IsZero() || !r.storeIdle() && r.now.Before(r.partBy) {
		return
	}
	reason := r.closedWith
	if r.Unsaved() {
		reason = &transport.Refusal{Cause: transport.Unavailable, Message: noticeStopUnsaved}
	}
	r.viewStale = true
	r.publish()
	r.shut(reason)
}

func (r *Room) shut(reason *transport.Refusal) {
	for _, l := range r.links {
		if !l.closed {
			l.closed = true
			l.conn.Refuse(reason)
		}
	}
	r.closedWith, r.partBy, r.links, r.match = reason, time.Time{}, nil, nil
}

// Ended reports whether the room has stopped and its last request has been answered.
func (r *Room) Ended() bool { return r.closing && r.storeIdle() }

// Unsaved reports whether a suspended room has lost something, or will unless the store answers.
func (r *Room) Unsaved() bool {
	return r.closing && r.closedWith.Cause == transport.Unavailable && (!r.storeIdle() || r.recordFailed || r.journalLost)
}

// Closed reports whether the room has ended for good, and is not merely suspended.
func (r *Room) Closed() bool { return r.closing && r.closedWith.Cause != transport.Unavailable }

// Closing reports whether the room has stopped taking connections, though the store may still have work to do for it.
func (r *Room) Closing() bool { return r.closing }
