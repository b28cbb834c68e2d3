package room

// Two copies of a room may each play one match to its end, and a backend keeps the first report that it gets. The end
// that more of the match's members played is the one that stands, and in a tie that of the copy which began it. So a
// recovered copy doubts its end unless most of them came back, and a copy that gives way still reports the ends that
// the other has no better claim to.

import (
	"slices"

	"github.com/retick/retick/transport/room/message"
)

// turnout says who came back to play the last match that was recovered short of its end.
type turnout struct {
	// Match is as in Finished.
	Match    string             `msgpack:"match"`
	Expected int                `msgpack:"expected"`
	Back     []message.MemberID `msgpack:"back"`
}

// debt is a report that the store has yet to take.
type debt struct {
	Finished Finished `msgpack:"finished"`
	// Players counts the match's members who were there at its end.
	Players int  `msgpack:"players"`
	Doubted bool `msgpack:"doubted"`
}

func matchID(replay string) string { return digest("finished " + replay) }

func (r *Room) countInMatch(among func(*member) bool) (n int) {
	for _, m := range r.Members {
		if r.inMatch(m) && among(m) {
			n++
		}
	}
	return n
}

func (r *Room) expectTurnout() {
	r.Turnout = turnout{Match: matchID(r.Match.Replay), Expected: r.countInMatch(func(*member) bool { return true })}
}

// noteTurnout leaves out a member who saw the match end elsewhere, since it has no part in this end.
func (r *Room) noteTurnout(m *member, receipts []string) {
	t := &r.Turnout
	if r.inMatch(m) && t.Match == matchID(r.Match.Replay) && !slices.Contains(t.Back, m.ID) && !r.sawRunningMatchEnd(receipts) {
		t.Back = append(t.Back, m.ID)
		r.version++
	}
}

func (t turnout) doubts(f Finished) bool {
	return f.Ending == EndedByRules && f.Match == t.Match && 2*len(t.Back) <= t.Expected
}

// outvoted reports whether the copy that wrote a record has the better claim to a match's end.
func (d debt) outvoted(epoch uint32, record []byte) bool {
	c, err := decodeRecord(record)
	if err != nil || c.Epoch == epoch || d.Finished.Ending != EndedByRules {
		return false
	}
	return d.Doubted || c.Turnout.Match == d.Finished.Match && len(c.Turnout.Back) > d.Players
}
