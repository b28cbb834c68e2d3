package room

import (
	"slices"

	"github.com/retick/retick/transport/room/message"
)

// receipts keep a result that was shown without the store from changing. After a crash the record
// would name its match as running, and it would be played on to another end. So members are given
// the match's secret id, which proves that they saw it end, and bring that back with their tokens.
type receipts struct {
	unsaved []receipt
	// voided is set from when a recovered match is dropped until the next begins.
	voided bool
}

// receipt stands for a match's end until the store holds a version of the record.
type receipt struct {
	replay  string
	version uint64
}

// issueReceipt keeps the oldest, since it is one of those that a stale record names.
func (r *Room) issueReceipt(replay string, version uint64) {
	if r.versionStored < version && len(r.unsaved) < maxReceipts {
		r.unsaved = append(r.unsaved, receipt{replay, version})
	}
}

func (r *Room) retireReceipts() {
	before := len(r.unsaved)
	r.unsaved = slices.DeleteFunc(r.unsaved, func(c receipt) bool { return c.version <= r.versionStored })
	r.viewStale = r.viewStale || len(r.unsaved) != before
}

// honourReceipts drops a recovered match that a member has already seen end.
func (r *Room) honourReceipts(replays []string) {
	if r.Phase != message.PhasePlaying || !slices.Contains(replays, r.Match.Replay) {
		return
	}
	replay := r.Match.Replay
	r.match.finishJournal()
	r.Phase, r.Match, r.match, r.Results, r.voided = message.PhaseLobby, nil, nil, nil, true
	r.changed()
	r.issueReceipt(replay, r.version)
}
