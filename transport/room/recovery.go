package room

import (
	"slices"
	"time"

	"github.com/retick/retick/transport/room/message"
)

// held reports whether a recovered match has yet to go on.
func (m *match) held() bool { return !m.recoveredAt.IsZero() && m.host != nil && !m.host.Started() }

// holdForPlayers stops the clock of a recovered match while none of its players is here. They may be
// playing it still, on a server that the store has lost touch with.
func (r *Room) holdForPlayers(since time.Time) {
	m := r.match
	if r.Phase != message.PhasePlaying || !m.held() {
		return
	}
	if slices.ContainsFunc(r.links, func(l *link) bool { return l.welcomed && !l.closed && r.inMatch(l.member) }) {
		return
	}
	m.origin = m.origin.Add(r.now.Sub(since))
	// Newcomers would keep the room open, and have no match of their own.
	if r.now.Sub(m.recoveredAt) > r.config.Limits.EmptyTime+absentGrace {
		r.oweUnplayed(EndedByLeaving, "The server was interrupted, and no player came back.")
		r.dropHeldMatch()
	}
}
