package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/room"
)

const (
	// leaseCheckEvery is how soon a room that writes nothing learns that it has been taken over.
	leaseCheckEvery = 5 * time.Second
	// tickOnlyWithin is how near the next tick must be for packets to wait for it and not wake the room.
	tickOnlyWithin = 35 * time.Millisecond
)

var (
	errStoreFull  = limited("The server's store of replays is at its size limit.")
	errDailyLimit = limited("The network that opened this room is at the server's limit of replays a day.")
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

	arrivals    chan transport.Conn
	lost, ended chan struct{}
	lose        func()
	// journal is the one that the store has found room for. It belongs to the request in progress.
	journal string
	// leasing is held over each use of the lease but Check and Release.
	leasing sync.Mutex

	meter      roomMeter
	attendance attendance
	giveWay    chan struct{}
	// farewell is set before ended is closed, if the room cannot speak for itself.
	farewell *transport.Refusal
	faults
}

type answer struct {
	request room.Request
	err     error
}

func (s *Server) launch(r *runner) (*runner, error) {
	if !s.begin() {
		r.lease.Release()
		r.release()
		return nil, errRestarting
	}
	r.arrivals, r.lost, r.ended = make(chan transport.Conn), make(chan struct{}), make(chan struct{})
	r.lose = sync.OnceFunc(func() { close(r.lost) })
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
	r.lease.Release()
	r.release()
	close(r.ended)
	s.busy.Done()
}

func (r *runner) run(w *watch) {
	var (
		wake, answers = make(chan struct{}, 1), make(chan answer, 1)
		stopping      = r.server.stopping
		timer         = time.NewTimer(0)
		storing       bool
		stored        = time.Now()
	)
	defer timer.Stop()
	for {
		now := time.Now()
		w.enter()
		next := r.room.Update(now)
		w.leave()
		stats := r.room.Stats()
		r.meter.observe(stats, now, next)
		r.attendance.playing.Store(stats.Playing)
		if r.room.Ended() {
			return
		}
		if !storing {
			// With nothing to do, the zero request checks the lease.
			if request, ok := r.room.NextRequest(); ok || now.Sub(stored) > leaseCheckEvery {
				storing, stored = true, now
				go func() { answers <- answer{request, r.carryOut(request)} }()
			}
		}
		if next.After(now) {
			timer.Reset(time.Until(netconn.NextPulse(next)))
		} else {
			timer.Reset(0)
		}
		packets := wake
		if stats.Playing && next.Sub(now) < tickOnlyWithin {
			packets = nil
		}
		select {
		case <-timer.C:
		case <-packets:
		case conn := <-r.arrivals:
			conn.Notify(wake)
			r.room.Accept(conn, time.Now())
		case a := <-answers:
			storing = false
			if errors.Is(a.err, store.ErrLeaseLost) {
				r.abandon()
				return
			}
			if a.request.Kind != 0 {
				r.room.Done(a.request, a.err)
			}
		case <-r.lost:
			r.abandon()
			return
		case <-r.giveWay:
			r.room.Close("The room has ended, because its players have left.")
		case <-stopping:
			stopping = nil
			r.room.Suspend(time.Now())
		}
	}
}

// abandon sends the players to look for the room's new server. The room is not
// told that a write failed, or it would go on to show a result that is not the match's.
func (r *runner) abandon() {
	r.server.logLater(slog.LevelWarn, "room taken over by another server", "room", r.code)
	r.room.Abandon()
}

func (r *runner) carryOut(request room.Request) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	if request.Kind == 0 {
		return r.lease.Check(ctx)
	}
	r.leasing.Lock()
	defer r.leasing.Unlock()
	start := time.Now()
	err := r.write(ctx, request)
	r.server.metrics.storeSeconds.Observe(time.Since(start).Seconds())
	if err != nil {
		r.server.metrics.storeErrors.Inc()
	}
	return err
}

func (r *runner) write(ctx context.Context, request room.Request) error {
	switch request.Kind {
	case room.SaveRecord:
		return r.lease.Replace(ctx, store.Record, request.Data)
	case room.AppendJournal, room.ReplaceJournal:
		if request.Replay != r.journal {
			if r.server.guard.stored.check(r.opener) != nil {
				return errDailyLimit
			}
			if err := r.server.checkSpace(ctx, r.server.limits.StoreBytes); err != nil {
				return err
			}
			r.journal = request.Replay
		}
		if request.Kind == room.AppendJournal {
			return r.lease.Append(ctx, request.Replay, request.Data)
		}
		return r.lease.Replace(ctx, request.Replay, request.Data)
	case room.FinishReplay:
		return r.finish(ctx, request.Replay)
	case room.DeleteRecord:
		r.server.logLater(slog.LevelInfo, "room ended", "room", r.code)
		return r.lease.Delete(ctx)
	}
	return fmt.Errorf("the store cannot do request %d", request.Kind)
}

func (r *runner) finish(ctx context.Context, id string) error {
	data, err := r.lease.Read(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		// It may have been published just before a crash.
		_, err = r.server.config.Store.Replay(ctx, id)
		return err
	}
	if err != nil {
		return err
	}
	// A journal that a panic cut short cannot be compacted, and is kept as it is.
	if compact, err := replay.Compact(data); err == nil {
		data = compact
	}
	if err := r.lease.Publish(ctx, id, data); err != nil {
		return err
	}
	r.server.guard.chargeReplay(r.opener, data)
	r.server.metrics.replays.WithLabelValues("match").Inc()
	return nil
}

func (s *Server) checkSpace(ctx context.Context, limit int64) error {
	used, err := s.config.Store.Used(ctx)
	if err == nil && used >= limit {
		s.metrics.refusals.WithLabelValues("store size").Inc()
		return errStoreFull
	}
	return err
}
