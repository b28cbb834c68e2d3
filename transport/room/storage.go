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
	// ReportMatch takes over the duty to give Finished to the game's backend. It may be repeated after a crash.
	// Only a room with Config.Reports or Config.Saves asks for it.
	ReportMatch
	// SaveMatch keeps Data, for [Resume], under the id Save and in place of what that had. It needs Config.Saves.
	SaveMatch
)

func (k RequestKind) String() string {
	return [...]string{
		"no request", "saving the room", "appending to the journal", "rewriting the journal", "finishing the replay", "deleting the room",
		"reporting a match", "saving a match",
	}[k]
}

// Request is work for the store. Carry requests out in order, away from the
// tick, and answer each with [Room.Done] or [Room.Answer]. The room never changes Data.
type Request struct {
	Kind RequestKind
	// Replay is 128 random bits, as 26 characters from a-z and 2-7.
	Replay string
	Data   []byte

	// Journal is all that the journal holds, with FinishReplay. It spares reading the journal back.
	Journal []byte
	// Continued is set with FinishReplay if the match was recovered short of its end. Where several servers share a
	// store, one of the others may have played it to another end, so its replay needs an id of its own.
	Continued bool

	Finished *Finished
	// Doubted is set with ReportMatch if the match was recovered, and half of its members or more never came back to it.
	// Where several servers share a store, they may have played it to another end.
	Doubted bool
	// Outvoted, with ReportMatch, says whether to drop the report because another copy of the room wrote the stored record.
	Outvoted func(record []byte) bool

	Save string
}

// Outcome is the store's answer to a [Request].
type Outcome struct {
	// Err is set if the request failed. Members are shown the message of a *transport.Refusal for a journal,
	// and no other error's text. A FinishReplay that is refused is not tried again.
	Err error
	// Replay is the id that FinishReplay stored the replay under, if that is not the journal's.
	Replay string
	// Limit warns members that a journal, though it was written, is past a limit and will not become a replay.
	Limit *transport.Refusal
	// Later leaves a doubted report with the room, which asks again.
	Later bool
}

// storage is the room's side of the store. The record and each journal have at
// most one request out, so a slow store gets fewer and larger ones.
type storage struct {
	requests []Request
	// version counts changes to the record; the others are the versions last sent, answered and stored.
	version, versionSent, versionAnswered, versionStored uint64
	// epochVersion must be stored before any frame is, so that a stored journal is always that of the stored epoch.
	epochVersion                     uint64
	recordOut, recordFailed, stalled bool
	recordRetry                      time.Time
	deleting                         bool
	journals                         []*journal
	// journalLost is set once a room that is stopping has given up on a journal.
	journalLost bool
	// refused is the store's sentence for players, if it turned down the latest journal at a limit.
	refused string
}

// journal is a replay being written. It keeps every byte, so that it can be
// written again whole when a disk that failed recovers.
type journal struct {
	id                   string
	data                 []byte
	sent                 int
	sentAt, retry        time.Time
	out, rewrite, failed bool
	complete, continued  bool
	// lastAttempt is set while a write is the last that the result, or the room's stop, will wait for.
	lastAttempt bool
	// overdue is set once that has failed. It is tried again for as long as its result is on show.
	overdue bool
	// result and match, which is its number, are set at the match's end.
	result *message.Result
	match  uint32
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

// store queues the requests that are due. A new journal goes before the record that names it.
func (r *Room) store() {
	epochStored := r.versionStored >= r.epochVersion
	r.journals = slices.DeleteFunc(r.journals, func(j *journal) bool {
		return j.overdue && !j.out && (r.resultOf(j) < 0 || r.Matches-j.match >= maxReceipts)
	})
	if epochStored {
		for _, j := range r.journals {
			r.storeJournal(j)
		}
	}
	r.storeReport()
	switch {
	case r.recordOut:
	case r.deleting && (epochStored || r.recordFailed):
		if (len(r.journals) == 0 || !epochStored) && len(r.Owed) == 0 && !r.now.Before(r.recordRetry) {
			r.deleting, r.recordOut, r.journals = false, true, nil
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
	urgent := j.complete && !j.overdue || r.closing
	switch {
	case j.out:
		return
	case j.rewrite:
		if !urgent && r.now.Before(j.retry) {
			return
		}
		request.Kind, request.Data, j.lastAttempt = ReplaceJournal, slices.Clip(j.data), urgent
	case j.sent < len(j.data):
		request.Kind, request.Data = AppendJournal, slices.Clip(j.data[j.sent:])
	case j.complete:
		request.Kind, request.Journal, request.Continued, j.lastAttempt = FinishReplay, slices.Clip(j.data), j.continued, true
	default:
		return
	}
	j.sent, j.out, j.sentAt = len(j.data), true, r.now
	r.requests = append(r.requests, request)
}

// Done is [Room.Answer] for an outcome that is only an error, or nil.
func (r *Room) Done(request Request, err error) { r.Answer(request, Outcome{Err: err}) }

// Answer tells the room how a request went. Call Update after it.
func (r *Room) Answer(request Request, outcome Outcome) {
	before := r.notice()
	if outcome.Err != nil {
		r.config.Report(fmt.Errorf("%v: %w", request.Kind, outcome.Err))
	}
	r.stalled = false
	if request.Kind == SaveRecord || request.Kind == DeleteRecord {
		r.recordAnswered(request, outcome.Err)
	} else if request.Kind == ReportMatch {
		r.reportAnswered(outcome)
	} else if request.Kind == SaveMatch {
		r.saveAnswered(request.Save, outcome.Err)
	} else if i := slices.IndexFunc(r.journals, func(j *journal) bool { return j.id == request.Replay }); i >= 0 {
		if settled := r.journalAnswered(r.journals[i], request, outcome); settled {
			r.journals = slices.Delete(r.journals, i, i+1)
		}
	}
	r.viewStale = r.viewStale || r.notice() != before
	r.store()
	r.part()
}

func (r *Room) recordAnswered(request Request, err error) {
	r.recordOut, r.versionAnswered, r.recordFailed, r.recordRetry = false, r.versionSent, err != nil, time.Time{}
	switch {
	case err == nil:
		r.versionStored = r.versionSent
		r.retireReceipts()
	case request.Kind == DeleteRecord:
		r.deleting, r.recordRetry = r.now.Before(r.deleteBy), r.now.Add(storeRetry)
	case !r.closing:
		r.recordRetry = r.now.Add(storeRetry)
	}
}

// journalAnswered reports whether the room has finished with the journal.
func (r *Room) journalAnswered(j *journal, request Request, outcome Outcome) (settled bool) {
	j.out, j.failed, j.rewrite, j.retry = false, outcome.Err != nil, outcome.Err != nil, r.now.Add(storeRetry)
	refusal, refused := errors.AsType[*transport.Refusal](outcome.Err)
	r.refused = ""
	if limit := cmp.Or(refusal, outcome.Limit); limit != nil {
		r.refused = limit.Message
	}
	switch {
	case request.Kind == FinishReplay && !j.failed:
		r.replayStored(j, cmp.Or(outcome.Replay, j.id))
		return true
	case !j.failed || !j.lastAttempt:
		return false
	case r.closing && (!refused || request.Kind != FinishReplay):
		r.journalLost = true // The record still names it, for Restore to try again.
		return true
	}
	r.replayStored(j, "")
	j.overdue = true
	return refused
}

// watchJournals tells members of a store that has stopped taking a match's frames, and gives no error.
func (r *Room) watchJournals() {
	hangs := func(j *journal) bool { return j.out && r.now.Sub(j.sentAt) >= recordPatience }
	if r.Phase == message.PhasePlaying && !r.stalled && slices.ContainsFunc(r.journals, hangs) {
		r.stall()
	}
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
	return !r.recordOut && !r.deleting && !r.reportOut && r.savers == nil && !slices.ContainsFunc(r.journals, func(j *journal) bool { return j.out })
}

func (r *Room) notice() string {
	last := len(r.Results) - 1
	unlinked := last >= 0 && r.Match == nil && r.Results[last].Replay == ""
	switch {
	case r.Unsaved():
		return noticeStopUnsaved
	case r.voided:
		return noticeResultLost
	case len(r.unsaved) > 0 && r.Phase == message.PhaseResults:
		return "This result is not saved yet. If the server restarts now, it will be lost."
	case r.recordFailed || r.stalled || r.refused == "" && slices.ContainsFunc(r.journals, func(j *journal) bool { return j.failed }):
		return "The server cannot save at the moment. You can play on, but results and replays may not be kept."
	case r.refused != "" && r.Match != nil:
		return r.refused + " You can play on, but this match may have no replay."
	case unlinked && len(r.journals) > 0:
		return "The last match's replay is not saved yet."
	case unlinked:
		return cmp.Or(r.refused, "The server could not save.") + " The last match has no replay."
	case r.draining && r.Match == nil:
		return noticeDraining
	}
	return ""
}
