package server

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
)

const (
	// leaseCheckEvery is how soon a room that writes nothing learns that it has been taken over.
	leaseCheckEvery = 5 * time.Second
)

// runner gives one room a goroutine, a clock and a store.
type runner struct {
	server  *Server
	code    string
	room    *room.Room
	lease   store.Lease
	release func()
	// opener pays for the room's replays. After a recovery it is not known.
	opener netip.Prefix

	arrivals  chan arrival
	questions chan func()
	// lost is signalled by whoever finds that the lease is.
	lost, ended chan struct{}
	contest     *contest
	lastErrand  time.Time
	// withStore holds leasing. Only Check and Release use the lease without it.
	leasing turn
	ledger

	meter      roomMeter
	attendance attendance
	giveWay    chan struct{}
	// drained is set once the room starts no match, and has none.
	drained     atomic.Bool
	toldToDrain bool
	// farewell is set before ended is closed, if the room cannot speak for itself.
	farewell *transport.Refusal
	faults
}

// errand is work for the store. A room has one under way at a time, on a goroutine of its own.
type errand func() sequel

// sequel is what the room's goroutine does when an errand is done. It reports whether the room goes on.
type sequel func() bool

func (s *Server) newRunner(code string) *runner {
	return &runner{server: s, code: code, leasing: make(turn, 1)}
}

func (s *Server) launch(r *runner) (*runner, error) {
	if !s.begin() {
		r.releaseLease()
		r.release()
		return nil, errRestarting
	}
	r.arrivals, r.lost, r.ended = make(chan arrival), make(chan struct{}, 1), make(chan struct{})
	r.lastErrand, r.limits = time.Now(), map[string]*transport.Refusal{}
	if r.journal != "" {
		r.limits[r.journal] = nil // A match that was running keeps its place.
	}
	r.questions = make(chan func())
	r.giveWay, r.meter = make(chan struct{}, 1), roomMeter{metrics: s.metrics}
	s.mu.Lock()
	s.rooms[r.code] = r
	s.mu.Unlock()
	go func() {
		defer r.retire()
		r.supervise(r.run)
	}()
	return r, nil
}

// retire leaves r.room alone, since the room's goroutine may be stuck in it.
func (r *runner) retire() {
	s := r.server
	r.meter.clear()
	s.mu.Lock()
	if s.rooms[r.code] == r {
		delete(s.rooms, r.code)
	}
	s.mu.Unlock()
	if s.draining.Load() && !s.isStopping() {
		r.yieldLease()
	}
	r.releaseLease()
	r.release()
	close(r.ended)
	s.busy.Done()
}

func (r *runner) releaseLease() {
	defer r.server.contain(r.code, new(error))
	r.lease.Release()
}

// yieldLease lets another server take the room while this one still lives.
func (r *runner) yieldLease() {
	err := r.withStore(func(ctx context.Context) error { return releaseToAny(ctx, r.lease) })
	if err != nil && !errors.Is(err, store.ErrLeaseLost) {
		r.server.storeFailed("cannot hand over room "+r.code, err)
	}
}

func (r *runner) run(w *watch) {
	var (
		wake, sequels = make(chan struct{}, 1), make(chan sequel, 1)
		stopping      = r.server.stopping
		timer         = time.NewTimer(0)
		storing       bool
	)
	defer timer.Stop()
	for {
		now := time.Now()
		w.enter()
		r.drain(now)
		next := r.room.Update(now)
		w.leave()
		stats := r.room.Stats()
		r.meter.observe(stats, now, next)
		r.attendance.playing.Store(stats.Playing)
		if r.room.Closing() {
			r.release() // The store may keep it waiting for minutes.
		}
		if r.room.Ended() {
			if r.room.Unsaved() {
				r.server.noteUnsaved(r.code)
			}
			return
		}
		if !storing {
			if work := r.nextErrand(now); work != nil {
				storing, r.lastErrand = true, now
				go func() { sequels <- work() }()
			}
		}
		timer.Reset(time.Until(next))
		select {
		case <-timer.C:
		case <-wake:
		case a := <-r.arrivals:
			a.conn.Notify(wake)
			r.room.AcceptAs(a.conn, a.who, time.Now())
		case question := <-r.questions:
			question()
		case goOn := <-sequels:
			if storing = false; !goOn() {
				return
			}
		case <-r.lost:
			if !r.leaseLost() {
				return
			}
		case <-r.giveWay:
			r.room.Close("The room has ended, because its players have left.")
		case <-stopping:
			stopping = nil
			r.room.Suspend(time.Now())
		}
	}
}

// nextErrand returns nil if the store has nothing to do for the room.
func (r *runner) nextErrand(now time.Time) errand {
	if r.contest != nil && !r.room.Closing() {
		return r.contestErrand(now)
	}
	if request, ok := r.room.NextRequest(); ok {
		return r.requestErrand(request)
	}
	if now.Sub(r.lastErrand) > leaseCheckEvery {
		return r.checkLease
	}
	return nil
}

func (r *runner) requestErrand(request room.Request) errand {
	// The files of a room that is contested may be another copy's.
	contested := r.contest != nil && request.Kind != room.DeleteRecord && request.Kind != room.ReportMatch
	closed := r.room.Closed()
	return func() sequel {
		outcome := room.Outcome{Err: store.ErrLeaseLost}
		if !contested {
			outcome = r.carryOut(request, closed)
		}
		return func() bool {
			if errors.Is(outcome.Err, store.ErrLeaseLost) && !r.leaseLost() {
				return false
			}
			r.room.Answer(request, outcome)
			return true
		}
	}
}

func (r *runner) checkLease() sequel {
	err := r.withStore(r.lease.Check)
	return func() bool { return !errors.Is(err, store.ErrLeaseLost) || r.leaseLost() }
}
