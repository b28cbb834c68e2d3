package room

import (
	"cmp"
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// Pausers says who may pause a match.
type Pausers uint8

// The choices. Spectators never may.
const (
	// PlayersPause lets the leader and anyone with a seat in the match.
	PlayersPause Pausers = iota
	// LeaderPauses lets only the leader.
	LeaderPauses
	// NobodyPauses turns pausing off.
	NobodyPauses
)

// PausePolicy is a game's rules for pausing. A zero field takes its default. A pause is ended by the member who
// asked for it, by the leader, or by its length.
type PausePolicy struct {
	Who Pausers
	// Times is how often each seat may pause in one match. The default is 3.
	Times int
	// Length is the time after which a pause ends by itself. The default is a minute.
	Length time.Duration
	// Countdown is the time from then until play goes on, from half a second to a minute. The default is 3 s.
	Countdown time.Duration
}

const minCountdown = 500 * time.Millisecond

func (p PausePolicy) withDefaults() (PausePolicy, error) {
	p.Times, p.Length, p.Countdown = cmp.Or(p.Times, 3), cmp.Or(p.Length, time.Minute), cmp.Or(p.Countdown, 3*time.Second)
	switch {
	case p.Who > NobodyPauses || p.Times < 0 || p.Length < 0:
		return p, fmt.Errorf("the pause policy %+v has a field out of range", p)
	case p.Countdown < minCountdown || p.Countdown > rollback.MaxCountdown:
		return p, fmt.Errorf("a pause's countdown is %v, and must be from %v to %v", p.Countdown, minCountdown, rollback.MaxCountdown)
	}
	return p, nil
}

// pauseRecord is what a recovery needs of a match's pauses.
type pauseRecord struct {
	// By is the member whose pause it is, or zero once that has been ended.
	By message.MemberID `msgpack:"by,omitempty"`
	// Taken has the seat that was charged for each pause so far, or NoSeat for a leader without one. Counting by seat
	// keeps a player from earning more by joining as someone new.
	Taken []int `msgpack:"taken,omitempty"`
}

// pause is a pause under way, up to the end of its countdown.
type pause struct {
	by   message.MemberID
	tick core.Tick
	// ends is when the countdown starts, and then when it ends.
	ends              time.Time
	reached, resuming bool
}

// pausesLeft returns how many pauses a member has, and the seat that the next is charged to.
func (r *Room) pausesLeft(m *member) (left, charged int) {
	policy, leads := r.seating.Pause, r.leads(m)
	if r.Phase != message.PhasePlaying || policy.Who == NobodyPauses || policy.Who == LeaderPauses && !leads {
		return 0, 0
	}
	seats := r.seatsOf(m)
	if len(seats) == 0 && leads {
		seats = []int{message.NoSeat}
	}
	for _, seat := range seats {
		unused := policy.Times
		for _, taken := range r.Match.Pauses.Taken {
			if taken == seat {
				unused--
			}
		}
		if unused > 0 {
			left, charged = left+unused, seat
		}
	}
	return left, charged
}

func (r *Room) pauseMatch(m *member) *transport.Refusal {
	left, seat := r.pausesLeft(m)
	switch who := r.seating.Pause.Who; {
	case r.Phase != message.PhasePlaying:
		return refusal(message.WrongPhase, "There is no match to pause.")
	case r.Match.Pauses.By != 0:
		return nil // Two asked at once.
	case left > 0:
		r.Match.Pauses = pauseRecord{By: m.ID, Taken: append(r.Match.Pauses.Taken, seat)}
		r.beginPause()
		r.changed()
		return nil
	case who == NobodyPauses:
		return refusal(message.Invalid, "This game cannot be paused.")
	case !r.leads(m) && who == LeaderPauses:
		return r.mayLead(m)
	case !r.leads(m) && len(r.seatsOf(m)) == 0:
		return refusal(message.Invalid, "Only those who are playing can pause.")
	default:
		return refusal(transport.Limited, "You have no pauses left in this match.")
	}
}

// beginPause stops the match if its record says so. A recovered pause has its whole length again.
func (r *Room) beginPause() {
	if by := r.Match.Pauses.By; by != 0 {
		r.match.pause = &pause{by: by, tick: r.match.host.Pause(), ends: r.now.Add(r.seating.Pause.Length)}
	}
}

func (r *Room) resumeMatch(m *member) *transport.Refusal {
	switch {
	case r.Phase != message.PhasePlaying || r.Match.Pauses.By == 0:
	case m.ID == r.Match.Pauses.By || r.leads(m):
		r.match.pause.ends = r.now
	default:
		return refusal(message.NotLeader, "Only the player who paused, or the room's leader, can resume.")
	}
	return nil
}

// advancePause starts the countdown when it is due, and forgets the pause when play has gone on.
func (r *Room) advancePause() {
	m := r.match
	p := m.pause
	switch {
	case p == nil:
	case r.Phase != message.PhasePlaying || m.state.Tick() > p.tick:
		m.pause, r.viewStale = nil, true
	case !m.host.Paused() || p.resuming:
	case !p.reached:
		p.reached = true
		m.flushJournal() // so that a recovery stands at the same tick
	case !r.now.Before(p.ends):
		countdown := r.seating.Pause.Countdown
		m.host.Resume(countdown)
		p.resuming, p.ends, r.Match.Pauses.By = true, r.now.Add(countdown), 0
		r.changed()
	}
}

// describePauses adds the pause under way to a view, and how many each member has left.
func (r *Room) describePauses(view *message.View) {
	if r.Phase != message.PhasePlaying || r.match == nil {
		return
	}
	for i, m := range r.Members {
		view.Members[i].Pauses, _ = r.pausesLeft(m)
	}
	if p := r.match.pause; p != nil {
		view.Pause = &message.Pause{By: p.by, Tick: p.tick, Resuming: p.resuming, LeftMillis: max(p.ends.Sub(r.now), 0).Milliseconds()}
	}
}
