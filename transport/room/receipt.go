package room

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/transport/room/message"
)

// receipts keep a result that was shown without the store from changing. After a crash the record
// would name its match as running, and it would be played on to another end. So members are given
// the match's secret id, which proves that they saw it end, with its last checksum, and bring those back with their tokens.
type receipts struct {
	unsaved []receipt
	// voided is set from when a recovered match is dropped until the next begins.
	voided bool
	// unseen is set while nobody has been there to see the last match's result, or to learn its id.
	unseen bool
}

// receipt stands for a match's end until the store holds a version of the record.
type receipt struct {
	text    string
	version uint64
}

// receipt is the match's id and its last checksum.
func (p pending) receipt() string { return p.replay + "-" + strconv.FormatUint(p.result.Checksum, 16) }

// issueReceipt keeps the oldest, since it is one of those that a stale record names.
func (r *Room) issueReceipt(text string, version uint64) {
	if r.versionStored < version && len(r.unsaved) < maxReceipts {
		r.unsaved = append(r.unsaved, receipt{text, version})
	}
}

func (r *Room) retireReceipts() {
	before := len(r.unsaved)
	r.unsaved = slices.DeleteFunc(r.unsaved, func(c receipt) bool { return c.version <= r.versionStored })
	r.viewStale = r.viewStale || len(r.unsaved) != before
}

// honourReceipts drops a recovered match that a member has already seen end: one
// that is running, or one that has come to another end while they were all away.
func (r *Room) honourReceipts(texts []string) {
	i := slices.IndexFunc(texts, func(text string) bool {
		replay, _, _ := strings.Cut(text, "-")
		if r.Phase == message.PhasePlaying {
			return replay == r.Match.Replay
		}
		return r.unseen && replay == r.pending.replay && text != r.pending.receipt()
	})
	if i < 0 {
		return
	}
	if r.Phase == message.PhasePlaying {
		r.match.finishJournal()
	}
	r.Phase, r.Match, r.match, r.Results, r.voided, r.unseen = message.PhaseLobby, nil, nil, nil, true, false
	r.changed()
	r.issueReceipt(texts[i], r.version)
}
