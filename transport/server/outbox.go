package server

// A result is in its room's record from the write that stores it. The room hands it to each outbox, which keeps it in
// the store under a lease of its own, and only then forgets it. So a result is always in the store at least once, a
// room can end while the backend is down, and a dead server's results pass to another just as its rooms do.

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/room"
)

const (
	deliveryTime          = 10 * time.Second
	deliveriesAtOnce      = 16
	firstRetry, lastRetry = time.Second, 2 * time.Minute
	// resultLife is how long a result is tried before it is set aside for the operator.
	resultLife = 72 * time.Hour
	// maxLetters is how many results one outbox tries at a time. More wait their turn in the store.
	maxLetters = 10_000
)

// ResultFunc is given each match that has ended, at least once: after a crash it may get the same ID again, on any
// server. It has ten seconds. After an error, a panic or a hang it is called again, for three days.
type ResultFunc func(context.Context, room.Finished) error

// outbox delivers results to one place.
type outbox struct {
	server *Server
	// prefix, with a result's id, names its lease. No room code is so long.
	prefix    string
	deliver   ResultFunc
	hook      *hook
	turns     chan struct{}
	complaint rate.Sometimes

	mu sync.Mutex
	// held are the ids of the stored results that are being tried.
	held map[string]bool
	// unstored has an entry for a result that is being tried though the disk refused it: true once it is delivered.
	unstored map[string]bool
}

func (s *Server) addOutbox(prefix, name string, deliver ResultFunc) {
	s.outboxes = append(s.outboxes, &outbox{
		server: s, prefix: prefix, deliver: deliver, hook: newHook(name, deliveryTime), turns: make(chan struct{}, deliveriesAtOnce),
		complaint: rate.Sometimes{Interval: time.Minute}, held: map[string]bool{}, unstored: map[string]bool{},
	})
}

// reportMatch carries out a room's request.
func (r *runner) reportMatch(ctx context.Context, request room.Request, closed bool, outcome *room.Outcome) error {
	s, f := r.server, *request.Finished
	if s.shared() == nil {
		return s.handOver(ctx, f)
	}
	// Another server may have the room, and play the match to another end.
	switch err := r.lease.Check(ctx); {
	case closed && errors.Is(err, store.ErrLeaseLost): // A room that has ended has no contest to wait for.
		record, err := r.lease.Read(ctx, store.Record)
		if err != nil && !errors.Is(err, store.ErrNotFound) || request.Outvoted(record) {
			return err
		}
	case err != nil:
		return err
	case request.Doubted && time.Since(time.UnixMilli(f.EndedAt)) < s.limits.ContestTime:
		outcome.Later = true
		return nil
	}
	return s.handOver(ctx, f)
}

// handOverLater is for reports that no room holds any longer.
func (s *Server) handOverLater(reports []room.Finished) {
	for _, f := range reports {
		go func() {
			defer s.contain(f.Room, new(error))
			for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
				ctx, cancel := context.WithTimeout(s.lifetime, storeTime)
				err := s.handOver(ctx, f)
				if cancel(); err == nil {
					return
				}
				if s.storeFailed("cannot store a result of room "+f.Room, err); !pause(s.lifetime, wait) {
					return
				}
			}
		}()
	}
}

// handOver gives a report to the outboxes, and uses up the save of a match that is finished.
func (s *Server) handOver(ctx context.Context, f room.Finished) error {
	if err := s.post(ctx, f); err != nil {
		return err
	}
	if f.Save != "" && f.Ending == room.EndedByRules {
		if err := s.deleteSave(ctx, f.Save); !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

// reportRemains is for a room whose record is about to be thrown away. After an error the record must stay.
func (r *runner) reportRemains(ctx context.Context) error {
	if len(r.server.outboxes) == 0 {
		return nil
	}
	record, err := r.lease.Read(ctx, store.Record)
	if errors.Is(err, store.ErrNotFound) || damaged(err) {
		return nil // It tells of no match.
	}
	for _, f := range room.Unreported(r.server.config.Rules, record, time.Now()) {
		err = errors.Join(err, r.server.post(ctx, f))
	}
	return err
}

func (s *Server) post(ctx context.Context, f room.Finished) (err error) {
	for _, o := range s.outboxes {
		err = errors.Join(err, o.post(ctx, f))
	}
	if err != nil {
		// The outbox's lease says nothing of the room's.
		return fmt.Errorf("result %s: %s", f.ID, err.Error())
	}
	for _, o := range s.outboxes {
		o.mu.Lock()
		delete(o.unstored, f.ID)
		o.mu.Unlock()
	}
	return nil
}

// post returns nil once a crash cannot lose the result.
func (o *outbox) post(ctx context.Context, f room.Finished) error {
	o.mu.Lock()
	safe := o.held[f.ID] || o.unstored[f.ID]
	o.mu.Unlock()
	if safe {
		return nil
	}
	lease, err := o.write(ctx, f)
	if err == nil {
		o.take(f, lease)
	} else if o.server.shared() == nil {
		o.tryUnstored(f)
	}
	return err
}

func (o *outbox) write(ctx context.Context, f room.Finished) (store.Lease, error) {
	data, err := wire.Marshal(&f)
	if err != nil {
		return nil, err
	}
	lease, err := o.server.createOrClaim(ctx, o.prefix+f.ID)
	if err != nil {
		return nil, err
	}
	if err := lease.Replace(ctx, store.Record, data); err != nil {
		lease.Release()
		return nil, err
	}
	return lease, nil
}

func (s *Server) createOrClaim(ctx context.Context, name string) (store.Lease, error) {
	lease, err := s.config.Store.Create(ctx, name)
	if errors.Is(err, store.ErrTaken) {
		return s.config.Store.Claim(ctx, name)
	}
	return lease, err
}

// tryUnstored keeps a full disk from holding results back. The room posts again until a try has worked.
func (o *outbox) tryUnstored(f room.Finished) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, trying := o.unstored[f.ID]; trying {
		return
	}
	o.unstored[f.ID] = false
	go func() {
		delivered := o.inTurn(func() bool { return o.try(o.server.lifetime, f) })
		o.mu.Lock()
		defer o.mu.Unlock()
		if _, wanted := o.unstored[f.ID]; wanted && delivered {
			o.unstored[f.ID] = true
		} else {
			delete(o.unstored, f.ID)
		}
	}()
}

func (o *outbox) waiting() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.held)
}

// take starts to deliver a stored result, or leaves it for a later sweep.
func (o *outbox) take(f room.Finished, lease store.Lease) {
	s := o.server
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.held) >= maxLetters || !s.begin() {
		lease.Release()
		return
	}
	o.held[f.ID] = true
	go func() {
		defer s.busy.Done()
		defer func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			delete(o.held, f.ID)
		}()
		defer s.contain(f.Room, new(error))
		defer lease.Release()
		o.persist(f, lease)
	}()
}

func (o *outbox) persist(f room.Finished, lease store.Lease) {
	lifetime := o.server.lifetime
	// The turn covers the store's work too: each write that waits for a disk takes a thread.
	settle := func() bool {
		delivered := o.try(lifetime, f)
		expired := !delivered && lifetime.Err() == nil && time.Since(time.UnixMilli(f.EndedAt)) > resultLife
		if delivered || expired {
			o.clear(f, lease, expired)
		}
		return delivered || expired
	}
	for wait := firstRetry; !o.inTurn(settle) && pause(lifetime, wait/2+rand.N(wait/2)); {
		wait = min(2*wait, lastRetry)
	}
}

func (o *outbox) inTurn(work func() bool) bool {
	select {
	case o.turns <- struct{}{}:
		defer func() { <-o.turns }()
		return o.server.lifetime.Err() == nil && work()
	case <-o.server.lifetime.Done():
		return false
	}
}

func (o *outbox) clear(f room.Finished, lease store.Lease, expired bool) {
	s := o.server
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	var err error
	if expired {
		s.metrics.results.WithLabelValues("given up").Inc()
		s.logLater(slog.LevelError, o.hook.name+" has not taken a result in three days, so it is set aside", "result", f.ID, "room", f.Room)
		if err = lease.Replace(ctx, store.Record, s.eventJSON(f)); err == nil {
			err = lease.SetAside(ctx, store.Record)
		}
	}
	if err == nil {
		err = lease.Delete(ctx)
	}
	if err != nil && !errors.Is(err, store.ErrLeaseLost) {
		s.storeFailed("cannot clear away result "+f.ID+", which may be delivered again", err)
	}
}

func (o *outbox) try(ctx context.Context, f room.Finished) (delivered bool) {
	s := o.server
	_, err := callHook(ctx, s, o.hook, "", func(ctx context.Context) (struct{}, error) { return struct{}{}, o.deliver(ctx, f) })
	if err == nil {
		s.metrics.results.WithLabelValues("delivered").Inc()
	} else if ctx.Err() == nil {
		s.metrics.results.WithLabelValues("failed").Inc()
		o.complaint.Do(func() {
			s.logLater(slog.LevelError, o.hook.name+" did not take a result, and will be tried again", "result", f.ID, "error", err, "waiting", o.waiting())
		})
	}
	return err == nil
}

// sweep takes over the results that no server is delivering.
func (o *outbox) sweep(ctx context.Context, unheld []string) {
	for _, name := range unheld {
		if ctx.Err() != nil || o.waiting() >= maxLetters {
			return
		}
		if !strings.HasPrefix(name, o.prefix) || len(name) != len(o.prefix)+replayIDLength {
			continue
		}
		err := o.adopt(ctx, name)
		if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNotFound) && !errors.As(err, new(*store.HeldError)) {
			o.server.storeFailed("cannot take over the result "+name, err)
		}
	}
}

func (o *outbox) adopt(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	lease, err := o.server.config.Store.Claim(ctx, name)
	if err != nil {
		return err
	}
	var f room.Finished
	data, err := lease.Read(ctx, store.Record)
	if errors.Is(err, store.ErrNotFound) {
		err = lease.Delete(ctx) // Its server died before writing it, so its room still has it.
	} else if err == nil {
		if err = wire.Unmarshal(data, &f); err == nil {
			o.take(f, lease)
			return nil
		}
		err = errors.Join(err, lease.SetAside(ctx, store.Record))
	}
	lease.Release()
	return err
}
