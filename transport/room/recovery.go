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

// Standing is a room's case for staying where it is, when a shared store has given it to another server.
// Of two copies of a room, the one that more of its members are in goes on. Any goroutine may use it.
type Standing struct {
	epoch    uint32
	present  int
	journals []string
}

// Standing counts the members who have answered a ping that was sent after since. Pings go out each second.
// A connection alone proves nothing: a server that was frozen has not yet seen its members go.
func (r *Room) Standing(since time.Time) Standing {
	s := Standing{epoch: r.Epoch}
	for _, l := range r.links {
		if !l.closed && l.answeredPing.After(since) && l.member != nil && r.hasAStake(l.member) {
			s.present++
		}
	}
	for _, j := range r.journals {
		s.journals = append(s.journals, j.id)
	}
	return s
}

// hasAStake leaves out those who would lose nothing with this copy of the room.
func (r *Room) hasAStake(m *member) bool {
	return m.Role != message.RoleSpectator && (r.Phase != message.PhasePlaying || r.inMatch(m))
}

// Beats reports whether the room has more of its members than the copy that wrote a record, which may be nil. A tie goes
// to the copy that the other was recovered from, so that no player gains by leaving a match that goes badly.
func (s Standing) Beats(record []byte) bool {
	c, err := decodeRecord(record)
	if err != nil || c.Epoch == s.epoch {
		return s.present > 0
	}
	first := slices.ContainsFunc(c.Inherited, func(p position) bool { return p.Epoch == s.epoch })
	return s.present > c.Returned || first && s.present == c.Returned && s.present > 0
}

// Strays lists the journals that may hold another copy's frames, given the stored record.
// Set them aside before [Room.Reinstate].
func (s Standing) Strays(record []byte) []string {
	c, err := decodeRecord(record)
	switch {
	case err == nil && c.Epoch == s.epoch:
		return nil
	case c.Match != nil && !slices.Contains(s.journals, c.Match.Replay):
		return append(slices.Clip(s.journals), c.Match.Replay)
	}
	return s.journals
}

// Reinstate stores the whole room again, once the store has given it back. Every request that
// NextRequest has returned must have been answered.
func (r *Room) Reinstate(s Standing) {
	r.requests, r.recordOut, r.reportOut, r.Returned = nil, false, false, s.present
	if r.savers != nil {
		r.saveAnswered("", ErrStalled)
	}
	for _, j := range r.journals {
		j.out, j.rewrite, j.retry = false, true, time.Time{}
	}
	r.changed()
	r.epochVersion = r.version
	r.store()
}
