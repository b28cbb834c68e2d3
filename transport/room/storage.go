package room

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// RequestKind says what a Request asks of the store.
type RequestKind uint8

// The requests. Each is answered only once its effect would survive a crash.
const (
	// SaveRecord replaces the room's record with Data, atomically.
	SaveRecord RequestKind = iota + 1
	// AppendJournal adds Data to the journal named by Replay, creating it on first use.
	AppendJournal
	// ReplaceJournal replaces that journal with Data, atomically: after a recovery, or a failed append.
	ReplaceJournal
	// FinishReplay makes that journal a replay that links can reach. It may be repeated after a crash.
	// After a panic in the rules the journal has no end mark, and is to be kept as it is.
	FinishReplay
	// DeleteRecord is a room's last request.
	DeleteRecord
)

func (k RequestKind) String() string {
	return [...]string{"no request", "saving the room", "appending to the journal", "rewriting the journal", "finishing the replay", "deleting the room"}[k]
}

// Request is work for the store. Carry requests out in order, away from the
// tick, and answer each with [Room.Done]. The room never changes Data.
type Request struct {
	Kind RequestKind
	// Replay is 128 random bits, as 26 characters from a-z and 2-7.
	Replay string
	Data   []byte
}

// storage is the room's side of the store. The record and each journal have at
// most one request out, so a slow store gets fewer and larger ones.
type storage struct {
	requests []Request
	// version counts changes to the record; the others are the versions last sent, answered and stored.
	version, versionSent, versionAnswered, versionStored uint64
	recordOut, recordFailed, stalled                     bool
	recordRetry                                          time.Time
	deleting                                             bool
	closedWith                                           *transport.Refusal
	journals                                             []*journal
	// refused is the store's sentence for players, if it turned down the latest journal at a limit.
	refused string
}

// journal is a replay being written. It keeps every byte, so that it can be
// written again whole when a disk that failed recovers.
type journal struct {
	id          string
	data        []byte
	sent        int
	out         bool
	rewrite     bool
	failed      bool
	retry       time.Time
	complete    bool
	lastAttempt bool
}

func (j *journal) Write(data []byte) (int, error) {
	j.data = append(j.data, data...)
	return len(data), nil
}

// NextRequest returns the next piece of work for the store. Drain it after Update, Done and Suspend.
func (r *Room) NextRequest() (Request, bool) {
	if len(r.requests) == 0 {
		return Request{}, false
	}
	request := r.requests[0]
	r.requests = slices.Delete(r.requests, 0, 1)
	return request, true
}

// store queues the requests that are due. A journal goes before the record that names it.
func (r *Room) store() {
	for _, j := range r.journals {
		r.storeJournal(j)
	}
	switch {
	case r.recordOut:
	case r.deleting:
		if len(r.journals) == 0 {
			r.deleting, r.recordOut = false, true
			r.versionSent = r.version
			r.requests = append(r.requests, Request{Kind: DeleteRecord})
		}
	case r.versionSent != r.version || r.recordFailed && !r.closing && !r.now.Before(r.recordRetry):
		r.versionSent, r.recordOut = r.version, true
		r.requests = append(r.requests, Request{Kind: SaveRecord, Data: r.encodeRecord()})
	}
}

func (r *Room) storeJournal(j *journal) {
	request := Request{Replay: j.id}
	ending := j.complete || r.closing
	switch {
	case j.out:
		return
	case j.rewrite:
		if !ending && r.now.Before(j.retry) {
			return
		}
		request.Kind, request.Data, j.lastAttempt = ReplaceJournal, j.data, ending
	case j.sent < len(j.data):
		request.Kind, request.Data = AppendJournal, j.data[j.sent:]
	case j.complete:
		request.Kind, j.lastAttempt = FinishReplay, true
	default:
		return
	}
	j.sent, j.out = len(j.data), true
	request.Data = slices.Clip(request.Data)
	r.requests = append(r.requests, request)
}

// Done answers a request, with the store's error if it failed. Call Update after it.
// Members are shown the message of a *transport.Refusal for a journal, and no other error's text.
func (r *Room) Done(request Request, err error) {
	before := r.notice()
	if err != nil {
		r.config.Report(fmt.Errorf("%v: %w", request.Kind, err))
	}
	r.stalled = false
	if request.Kind == SaveRecord || request.Kind == DeleteRecord {
		r.recordOut, r.versionAnswered = false, r.versionSent
		r.recordFailed, r.recordRetry = err != nil, r.now.Add(storeRetry)
		if err == nil {
			r.versionStored = r.versionSent
			r.retireReceipts()
		}
	} else if i := slices.IndexFunc(r.journals, func(j *journal) bool { return j.id == request.Replay }); i >= 0 {
		j := r.journals[i]
		j.out, j.failed, j.rewrite, j.retry = false, err != nil, err != nil, r.now.Add(storeRetry)
		r.refused = ""
		if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
			r.refused = refusal.Message
		}
		if request.Kind == FinishReplay || j.failed && j.lastAttempt {
			r.journals = slices.Delete(r.journals, i, i+1)
			r.replayStored(j)
		}
	}
	r.viewStale = r.viewStale || r.notice() != before
	r.store()
}

// recordHolds reports whether there is no more point in waiting for a version of the record.
func (r *Room) recordHolds(version uint64, waitingSince time.Time) bool {
	if r.versionAnswered < version && !r.stalled && r.now.Sub(waitingSince) >= recordPatience {
		r.stall()
	}
	return r.versionAnswered >= version || r.stalled
}

func (r *Room) stall() {
	r.stalled, r.viewStale = true, true
	r.config.Report(ErrStalled)
}

func (r *Room) storeIdle() bool {
	return !r.recordOut && !r.deleting && !slices.ContainsFunc(r.journals, func(j *journal) bool { return j.out })
}

func (r *Room) notice() string {
	if r.voided {
		return "The server restarted before it could save the last match, so its result is lost."
	}
	if len(r.unsaved) > 0 && r.Phase == message.PhaseResults {
		return "This result is not saved yet. If the server restarts now, it will be lost."
	}
	unrecorded := slices.ContainsFunc(r.journals, func(j *journal) bool { return j.failed })
	if unrecorded && r.refused != "" {
		return r.refused + " You can play on, but this match may have no replay."
	}
	if r.recordFailed || r.stalled || unrecorded {
		return "The server cannot save at the moment. You can play on, but results and replays may not be kept."
	}
	if last := len(r.Results) - 1; last >= 0 && r.Match == nil && r.Results[last].Replay == "" {
		return cmp.Or(r.refused, "The server could not save.") + " The last match has no replay."
	}
	return ""
}
