package room

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/room/message"
)

// A recovered room knows only what was stored, and its members may have seen more: frames that a crash undid, or a
// whole match on a server that was cut off. So each view has receipts, which a member brings back with its token.
// One says how far the member has come, and the room tells it if that is past what was recovered. The others prove
// that it saw a match end, and keep that match from being played to a second end.

const (
	noticeRewound    = "The server was interrupted, and the last of what you played was not saved. The match goes on."
	noticeResultLost = "The server was interrupted before it could save your last match, so its result is lost."
)

// receipts is the room's side of them.
type receipts struct {
	unsaved []receipt
	// voided is set from when a recovered match is dropped until the next begins.
	voided bool
}

// receipt stands for a match's end until the store holds a version of the record.
type receipt struct {
	text    string
	version uint64
}

// position is a moment in the history of a room, as it ran under one epoch.
type position struct {
	Epoch uint32    `msgpack:"epoch"`
	Match uint32    `msgpack:"match"`
	Tick  core.Tick `msgpack:"tick"`
}

// Ticks of a position that come after any that is counted.
const (
	// anyTick is in a running match, since no view is sent for each frame.
	anyTick    core.Tick = math.MaxInt32 - 1
	pastTheEnd core.Tick = math.MaxInt32
)

// positionFormat ends in the mark of the match, since two copies of a room may give its number to different ones.
const positionFormat = "at-%x-%x-%x-%x"

func (p position) after(other position) bool {
	return cmp.Or(cmp.Compare(p.Match, other.Match), cmp.Compare(p.Tick, other.Tick)) > 0
}

// position is the furthest that a member may have come who has the present view.
func (r *Room) position() position {
	p := position{Epoch: r.PlayedIn, Match: r.Matches, Tick: pastTheEnd}
	switch {
	case r.Phase == message.PhaseSaving:
		p.Tick = r.pending.result.Ticks
	case r.Phase == message.PhasePlaying && r.closing:
		p.Tick = r.match.state.Tick()
	case r.Phase == message.PhasePlaying:
		p.Tick = anyTick
	}
	return p
}

// inherit notes how much of the last match's epoch has been recovered.
func (r *Room) inherit(reached position) {
	if !slices.ContainsFunc(r.Inherited, func(p position) bool { return p.Epoch == reached.Epoch }) {
		r.Inherited = append(r.Inherited[max(len(r.Inherited)+1-maxInherited, 0):], reached)
	}
}

// passedThrough reports whether a position is part of this room's history.
func (r *Room) passedThrough(seen position) bool {
	if i := slices.IndexFunc(r.Inherited, func(p position) bool { return p.Epoch == seen.Epoch }); i >= 0 {
		return !seen.after(r.Inherited[i])
	}
	return seen.Epoch == r.PlayedIn
}

// endReceipt can be made only from a match's id, and does not give that away to those who come later.
func endReceipt(replay string) string { return digest(replay) }

func (p pending) receipt() string { return endReceipt(p.replay) }

// receiptTexts are those for a view.
func (r *Room) receiptTexts() (texts []string) {
	if r.Matches == 0 {
		return nil
	}
	p := r.position()
	texts = append(texts, fmt.Sprintf(positionFormat, p.Epoch, p.Match, p.Tick, r.matchMark()))
	for _, c := range r.unsaved {
		texts = append(texts, c.text)
	}
	for _, end := range r.Ends {
		if !slices.Contains(texts, end) {
			texts = append(texts, end)
		}
	}
	return texts
}

// matchMark tells the last match from another of its number. It is too short to give the match's id away.
func (r *Room) matchMark() uint32 {
	id := r.pending.replay
	if r.Match != nil {
		id = r.Match.Replay
	}
	return crc32.ChecksumIEEE([]byte(id))
}

// withEnd adds a receipt to those of the last few ends.
func withEnd(ends []string, text string) []string {
	if slices.Contains(ends, text) {
		return ends
	}
	return append(slices.Clip(ends[max(len(ends)+1-maxEnds, 0):]), text)
}

// issueReceipt keeps the oldest of those that are not stored, since it is one of those that a stale record names.
func (r *Room) issueReceipt(text string, version uint64) {
	r.Ends = withEnd(r.Ends, text)
	if r.versionStored < version && len(r.unsaved) < maxReceipts {
		r.unsaved = append(r.unsaved, receipt{text, version})
	}
}

func (r *Room) retireReceipts() {
	before := len(r.unsaved)
	r.unsaved = slices.DeleteFunc(r.unsaved, func(c receipt) bool { return c.version <= r.versionStored })
	r.viewStale = r.viewStale || len(r.unsaved) != before
}

// sawRunningMatchEnd reports whether a member's receipts have one for the end of the match that is running.
func (r *Room) sawRunningMatchEnd(texts []string) bool {
	return r.Phase == message.PhasePlaying && slices.Contains(texts, endReceipt(r.Match.Replay))
}

// honourReceipts drops a recovered match that a member has already seen end, unless others have played on in it.
func (r *Room) honourReceipts(texts []string) {
	if r.sawRunningMatchEnd(texts) && r.match.held() {
		end := endReceipt(r.Match.Replay)
		r.oweUnplayed(EndedByFault, noticeResultLost)
		r.dropHeldMatch()
		r.issueReceipt(end, r.version)
	}
}

// dropHeldMatch leaves the journal with no end mark, so that it never becomes a result.
func (r *Room) dropHeldMatch() {
	r.journals = slices.DeleteFunc(r.journals, func(j *journal) bool { return j == r.match.journal })
	r.Phase, r.Match, r.match, r.Results, r.voided = message.PhaseLobby, nil, nil, nil, true
	r.changed()
}

// loss is what one member is told when the room's history lacks something that it saw.
type loss struct {
	notice string
	until  time.Time
	// apart is set if the member is shown nothing of the room's last match, whose number is match: it played another.
	apart bool
	match uint32
}

// noteLoss holds a member's receipts against the room's history, as it is welcomed.
func (r *Room) noteLoss(l *link) {
	defer r.announceTakeover(l)
	var seen position
	var mark uint32
	if len(l.receipts) == 0 || l.member.Role == message.RoleSpectator {
		return
	}
	if _, err := fmt.Sscanf(l.receipts[0], positionFormat, &seen.Epoch, &seen.Match, &seen.Tick, &mark); err != nil || r.passedThrough(seen) {
		return
	}
	switch {
	case !r.inMatch(l.member) || r.sawRunningMatchEnd(l.receipts):
		// The next match may start at once, and the notice must still be read.
		l.loss = loss{notice: noticeResultLost, until: r.now.Add(readingTime), apart: true, match: r.Matches}
	case seen.Match == r.Matches && mark == r.matchMark():
		l.loss = loss{notice: noticeRewound, until: r.now.Add(lossNoticeTime)}
	default:
		l.loss = loss{notice: noticeResultLost, until: r.now.Add(lossNoticeTime)}
	}
}

func (r *Room) keptApart(l *link) bool { return l.loss.apart && l.loss.match == r.Matches }

// othersAreReading reports whether a result has only just been shown, and not to the leader, who sees the lobby and so
// cannot know to wait.
func (r *Room) othersAreReading(leader *link) bool {
	return r.keptApart(leader) && r.Phase == message.PhaseResults && r.now.Sub(r.pending.shownAt) < readingTime
}

// expireLosses ends the notices that have been on show for long enough.
func (r *Room) expireLosses() {
	for _, l := range r.links {
		if l.loss.notice != "" && !r.keptApart(l) && !r.now.Before(l.loss.until) {
			l.loss, r.viewStale = loss{}, true
		}
	}
}

// viewAfterLoss is the view for a member who has something to be told.
func (r *Room) viewAfterLoss(l *link, view message.View) *message.View {
	if view.Notice != l.loss.notice {
		view.Notice = strings.TrimSpace(l.loss.notice + " " + view.Notice)
	}
	if r.keptApart(l) {
		view.Label, view.Results, view.Receipts, view.Pause = "", nil, l.receipts, nil
		if view.Phase != message.PhaseLesson {
			view.Phase = message.PhaseLobby
		}
	}
	return &view
}
