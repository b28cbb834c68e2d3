package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/netip"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/roomcode"
)

// codeAttempts finds a free code all but surely, until nine in ten are taken.
const codeAttempts = 100

var errEndedByPanic = errors.New("the room's replay was published with no end mark")

func (s *Server) roomConfig(code string) room.Config {
	return room.Config{
		Code: code, Rules: s.config.Rules, Build: s.build, Lobby: s.config.Lobby, Random: rand.Reader,
		Limits: s.limits.Room, Netcode: s.config.Netcode, Reports: len(s.outboxes) > 0, Saves: true, Admits: s.config.Admit != nil,
		Report: func(err error) { s.report(code, err) },
	}
}

func (s *Server) running(code string) *runner {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rooms[code]
}

// create opens a new room, which counts against an address until it ends.
func (s *Server) create(ctx context.Context, address netip.Prefix, build func(room.Config) (*room.Room, error)) (made *runner, err error) {
	release, refusal := s.takeRoomPlace(address)
	if refusal != nil {
		return nil, refusal
	}
	defer func() {
		if made == nil {
			release()
		}
	}()
	for range codeAttempts {
		code, err := roomcode.New(rand.Reader)
		if err != nil {
			return nil, err
		}
		fresh, err := build(s.roomConfig(code))
		if err != nil {
			return nil, err
		}
		creating, cancel := context.WithTimeout(ctx, storeTime)
		lease, err := s.config.Store.Create(creating, code)
		cancel()
		if errors.Is(err, store.ErrTaken) {
			continue
		}
		if err != nil {
			s.storeFailed("cannot make a room", err)
			return nil, err
		}
		s.logLater(slog.LevelInfo, "room opened", "room", code)
		r := s.newRunner(code)
		r.room, r.lease, r.release, r.opener = fresh, lease, release, address
		// A room that has members from the start is stored before anyone is told its code.
		for request, ok := fresh.NextRequest(); ok; request, ok = fresh.NextRequest() {
			fresh.Answer(request, r.carryOut(request, false))
		}
		return s.launch(r)
	}
	return nil, limited("The server has run out of room codes. Try again later.")
}

// find returns a room that runs here, taking it over first if nobody holds it.
func (s *Server) find(ctx context.Context, code string) (*runner, error) {
	if r := s.running(code); r != nil {
		// A server that was frozen may not know yet that the room has moved on without it.
		// A store that is merely slow must not keep players from a room that is here.
		checking, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if !errors.Is(r.lease.Check(checking), store.ErrLeaseLost) {
			return r, nil
		}
		select {
		case r.lost <- struct{}{}:
		default:
		}
		return nil, errMoved
	}
	// All of a room's players come back at once, and none may cancel the work for the rest.
	opened := s.opening.DoChan(code, func() (any, error) { return s.takeOver(context.WithoutCancel(ctx), code) })
	select {
	case result := <-opened:
		return result.Val.(*runner), result.Err
	case <-ctx.Done():
		return nil, errMoved
	}
}

func (s *Server) takeOver(ctx context.Context, code string) (_ *runner, err error) {
	defer s.contain(code, &err)
	if r := s.running(code); r != nil {
		return r, nil
	}
	if !s.begin() {
		return nil, errRestarting
	}
	defer s.busy.Done()
	ctx, cancel := context.WithTimeout(ctx, 3*storeTime)
	defer cancel()
	r := s.newRunner(code)
	if r.lease, err = s.config.Store.Claim(ctx, code); err == nil {
		if err = s.restore(ctx, r); errors.As(err, new(*store.HeldError)) {
			r.yieldLease()
		} else if err != nil {
			r.releaseLease()
		}
	}
	if err != nil {
		if !errors.Is(err, store.ErrNotFound) && !errors.Is(err, errFault) && !errors.As(err, new(*store.HeldError)) {
			s.storeFailed("cannot bring back room "+code, err)
		}
		return nil, err
	}
	s.metrics.recovered.Inc()
	s.logLater(slog.LevelInfo, "room recovered", "room", code, "tick", r.room.Stats().Tick)
	r.release, r.attendance.emptied = s.guard.rooms.force(), time.Now()
	return s.launch(r)
}

// restore rebuilds a room from the store. It returns ErrNotFound once it has cleared away one that cannot be rebuilt.
func (s *Server) restore(ctx context.Context, r *runner) (err error) {
	defer s.contain(r.code, &err)
	if err := r.readNotes(ctx); err != nil {
		return err
	}
	record, err := r.lease.Read(ctx, store.Record)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return s.discard(ctx, r, nil)
	case damaged(err):
		return s.discard(ctx, r, err)
	case err != nil:
		return err
	}
	stored, err := room.DescribeRecord(record)
	if r.journal = stored.Journal; err != nil {
		return s.discard(ctx, r, err)
	}
	if err := s.sendElsewhere(ctx, stored.Build); err != nil {
		return err
	}
	journal, err := s.readJournal(ctx, r, stored)
	if errors.Is(err, errEndedByPanic) || errors.Is(err, store.ErrNotFound) && stored.Save != "" {
		return s.discard(ctx, r, nil)
	}
	if err != nil && !damaged(err) && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	r.room, err = r.revive(record, journal, stored.Save != "")
	if errors.As(err, new(*transport.Refusal)) && r.room == nil {
		return err
	}
	if errors.Is(err, room.ErrJournal) {
		return s.setAside(ctx, r, r.journal, err)
	}
	if err != nil {
		return s.discard(ctx, r, err)
	}
	return nil
}

func (s *Server) readJournal(ctx context.Context, r *runner, stored room.RecordInfo) ([]byte, error) {
	if stored.Save != "" {
		return s.readSave(ctx, stored.Save)
	}
	if r.journal == "" {
		return nil, nil
	}
	// A replay under its id would be that of the server that began the match.
	if s.shared() != nil && stored.Continued {
		return r.lease.Read(ctx, r.journal)
	}
	// A replay that has been published is final, whatever is left of its journal.
	finished, err := s.config.Store.Replay(ctx, r.journal)
	if errors.Is(err, store.ErrNotFound) {
		return r.lease.Read(ctx, r.journal)
	}
	// Playing on from it would end in a result whose link gives the shorter replay.
	if parsed, unreadable := replay.Parse(finished); unreadable == nil && !parsed.Complete {
		return nil, errEndedByPanic
	}
	return finished, err
}

// damaged tells a file that the disk cannot give from a store that is busy or out of reach.
func damaged(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errors.As(err, new(*fs.PathError)) && !errno.Temporary()
}

func (s *Server) setAside(ctx context.Context, r *runner, name string, reason error) error {
	s.storeFailed(fmt.Sprintf("setting aside the unreadable %s of room %s", name, r.code), reason)
	return r.withStore(func(context.Context) error { return r.moveAside(ctx, name) })
}

func (s *Server) discard(ctx context.Context, r *runner, unreadable error) error {
	if err := r.withStore(r.reportRemains); err != nil {
		return err
	}
	if unreadable != nil {
		if err := s.setAside(ctx, r, store.Record, unreadable); err != nil {
			return err
		}
	}
	if err := r.withStore(r.lease.Delete); err != nil {
		return err
	}
	return store.ErrNotFound
}

// contain is deferred over a call into the store, and turns a panic there into one room's error.
func (s *Server) contain(code string, err *error) {
	if value := recover(); value != nil {
		s.metrics.panics.Inc()
		s.logLater(slog.LevelError, "a panic in the store's work", "room", code, "error", fmt.Sprint(value), "stack", string(debug.Stack()))
		*err = errors.New("the store's work ended in a panic")
	}
}
