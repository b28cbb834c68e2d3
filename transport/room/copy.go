package room

import (
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/rival"
	"github.com/retick/retick/transport/room/message"
)

// AsCopy is for Retick's own server and for direct play, where one room can come to run in two places.
func (r *Room) AsCopy() rival.Copy[Finished] { return roomCopy{r} }

type roomCopy struct{ *Room }

func (r roomCopy) Abandon() {
	r.closing = true
	r.shut(&transport.Refusal{Cause: transport.Unavailable, Message: "The room is moving to another server."})
}

type standing struct {
	epoch    uint32
	present  int
	journals []string
}

func (r roomCopy) Standing(since time.Time) rival.Standing[Finished] {
	s := standing{epoch: r.Epoch}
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

func (s standing) Present() int { return s.present }

func (s standing) Beats(record []byte) bool {
	c, err := decodeRecord(record)
	if err != nil || c.Epoch == s.epoch {
		return s.present > 0
	}
	first := slices.ContainsFunc(c.Inherited, func(p position) bool { return p.Epoch == s.epoch })
	return s.present > c.Returned || first && s.present == c.Returned && s.present > 0
}

func (s standing) Strays(record []byte) []string {
	c, err := decodeRecord(record)
	switch {
	case err == nil && c.Epoch == s.epoch:
		return nil
	case c.Match != nil && !slices.Contains(s.journals, c.Match.Replay):
		return append(slices.Clip(s.journals), c.Match.Replay)
	}
	return s.journals
}

func (r roomCopy) Reinstate(s rival.Standing[Finished]) {
	r.requests, r.recordOut, r.reportOut, r.Returned = nil, false, false, s.Present()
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

func (r roomCopy) Bequest(record []byte) (reports []Finished) {
	for _, d := range r.Owed {
		// Members who have not been shown the end will play the match on.
		unseen := r.Phase == message.PhaseSaving && d.Finished.Match == matchID(r.pending.replay)
		if !unseen && !d.outvoted(r.Epoch, record) {
			reports = append(reports, d.Finished)
		}
	}
	return reports
}

func (s standing) Orphans(record []byte) (reports []Finished) {
	if c, err := decodeRecord(record); err == nil && c.Epoch != s.epoch {
		for _, d := range c.Owed {
			if !d.Doubted {
				reports = append(reports, d.Finished)
			}
		}
	}
	return reports
}
