package server

import (
	"cmp"
	"log/slog"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/transport"
)

// How long a room must have had no connection before it gives way at a limit. An idle room gives way to its own
// opener at once.
const (
	// ownMatchGrace lets the players of a match reload or redial.
	ownMatchGrace = 10 * time.Second
	// strangerGrace is for the limit on all rooms. It outlasts the wait for players after a restart.
	strangerGrace = time.Minute
)

// attendance is what others may know of a room without asking its goroutine.
type attendance struct {
	playing atomic.Bool

	mu          sync.Mutex
	connections int
	// emptied is zero until the room has been given its first connection, or has been recovered.
	emptied time.Time
	leaving bool
}

func (a *attendance) arrive() (depart func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.connections++
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.connections--
		a.emptied = time.Now()
	}
}

// emptyFor is how long the room has had no connection. The caller holds the lock.
func (a *attendance) emptyFor() (_ time.Duration, empty bool) {
	return time.Since(a.emptied), a.connections == 0 && !a.emptied.IsZero() && !a.leaving
}

// abandonedRoom picks the room that should give way to one of an address: one with no match if possible, and the
// longest empty.
func (s *Server) abandonedRoom(address netip.Prefix) (chosen *runner) {
	ownOnly := s.guard.rooms.heldBy(address) >= s.limits.RoomsPerAddress
	var longest time.Duration
	var chosenPlaying bool
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.rooms {
		a, own := &r.attendance, r.opener == address
		a.mu.Lock()
		waited, empty := a.emptyFor()
		a.mu.Unlock()
		playing, grace := a.playing.Load(), strangerGrace
		if own && playing {
			grace = ownMatchGrace
		} else if own {
			grace = 0
		}
		if !empty || waited < grace || ownOnly && !own {
			continue
		}
		if chosen == nil || chosenPlaying && !playing || chosenPlaying == playing && waited > longest {
			chosen, chosenPlaying, longest = r, playing, waited
		}
	}
	return chosen
}

// checkRoomPlace says why takeRoomPlace would fail.
func (s *Server) checkRoomPlace(address netip.Prefix) *transport.Refusal {
	if s.guard.rooms.full(address) && s.abandonedRoom(address) != nil {
		return nil
	}
	return s.guard.rooms.check(address)
}

// takeRoomPlace counts a new room against an address. At a limit, it ends an abandoned room to make the place.
func (s *Server) takeRoomPlace(address netip.Prefix) (release func(), refusal *transport.Refusal) {
	s.placing.Lock()
	defer s.placing.Unlock()
	for s.guard.rooms.full(address) {
		r := s.abandonedRoom(address)
		if r == nil {
			break
		}
		r.endIfEmpty()
	}
	return s.guard.rooms.take(address)
}

func (r *runner) endIfEmpty() {
	a := &r.attendance
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, empty := a.emptyFor(); empty {
		a.leaving = true
		r.server.logLater(slog.LevelInfo, "an abandoned room gave way to a new one", "room", r.code)
		r.giveWay <- struct{}{}
		r.release()
	}
}

// parting is what a room's connections are told if it ends without a word of its own.
func (r *runner) parting() *transport.Refusal { return cmp.Or(r.farewell, errMoved) }
