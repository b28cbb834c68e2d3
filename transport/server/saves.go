package server

// A saved match lies in the store as a room that nobody holds, under a name that is too long for a code. Its record is
// the room's own bytes, and its notes say when it was saved and which room last went on from it.

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

const (
	savePrefix = "saved"
	// savesPerDay is for each address.
	savesPerDay = 100
	// savesPerSweep is how many one sweep looks at, to learn when they expire.
	savesPerSweep = 100
	// A save that another request has hold of is tried again.
	saveTries, savePause = 20, 100 * time.Millisecond
	// progressTicks is more than a rerun steps between two signs of progress.
	progressTicks = 1000
)

var errOpeningSave = &transport.Refusal{Cause: transport.Unavailable, Message: "The saved match is being opened."}

type saveNotes struct {
	// SavedAt is when it was last saved or opened, in Unix seconds.
	SavedAt int64  `msgpack:"saved_at"`
	Room    string `msgpack:"room"`
}

// saveShelf is what a server knows of the saved matches.
type saveShelf struct {
	// saveCount is as of the last sweep, with those that this server has added and deleted since.
	saveCount atomic.Int64
	// savedAt belongs to the sweep.
	savedAt map[string]time.Time
}

// withSave holds a saved match for one piece of work.
func (s *Server) withSave(ctx context.Context, id string, take func(context.Context, string) (store.Lease, error), use func(store.Lease) error) error {
	lease, err := take(ctx, savePrefix+id)
	for tries := 1; errors.As(err, new(*store.HeldError)); tries++ {
		if tries == saveTries || !pause(ctx, savePause) {
			return errOpeningSave
		}
		lease, err = take(ctx, savePrefix+id)
	}
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTime)
		defer cancel()
		if err := releaseToAny(ctx, lease); err != nil && !errors.Is(err, store.ErrLeaseLost) {
			s.storeFailed("cannot let go of a saved match, so only this server can open it", err)
		}
	}()
	if err = use(lease); errors.Is(err, store.ErrLeaseLost) {
		return errNoStore // The room that asked still has its own lease.
	}
	return err
}

func readSaveNotes(ctx context.Context, lease store.Lease) (notes saveNotes, err error) {
	data, err := lease.Read(ctx, store.Notes)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return notes, err
	}
	if wire.Unmarshal(data, &notes) != nil {
		notes = saveNotes{SavedAt: time.Now().Unix()}
		return notes, notes.write(ctx, lease)
	}
	return notes, nil
}

func (n saveNotes) write(ctx context.Context, lease store.Lease) error {
	data, err := wire.Marshal(&n)
	if err != nil {
		return err
	}
	return lease.Replace(ctx, store.Notes, data)
}

// saveMatch carries out a room's request.
func (r *runner) saveMatch(ctx context.Context, request room.Request) error {
	s := r.server
	if err := r.lease.Check(ctx); err != nil {
		return err
	}
	// A save is no larger than the replay that comes with it, so the limits on replays bound both.
	if limit, err := r.reachedLimit(ctx); limit != nil {
		return limit
	} else if err != nil {
		return err
	}
	write := func(lease store.Lease) error {
		if err := lease.Replace(ctx, store.Record, request.Data); err != nil {
			return err
		}
		return saveNotes{SavedAt: time.Now().Unix()}.write(ctx, lease)
	}
	if err := s.withSave(ctx, request.Save, s.config.Store.Claim, write); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if s.saveCount.Load() >= int64(s.limits.Saves) {
		s.metrics.refusals.WithLabelValues("saved matches").Inc()
		return limited("The server is at its limit of %d saved matches.", s.limits.Saves)
	}
	if refusal := s.guard.saves.check(r.opener); refusal != nil {
		return refusal
	}
	err := s.withSave(ctx, request.Save, s.createOrClaim, write)
	if err == nil {
		s.guard.saves.charge(r.opener, 1)
		s.saveCount.Add(1)
	}
	return err
}

func (s *Server) readSave(ctx context.Context, id string) (saved []byte, err error) {
	err = s.withSave(ctx, id, s.config.Store.Claim, func(lease store.Lease) (err error) {
		saved, err = lease.Read(ctx, store.Record)
		return err
	})
	return saved, err
}

func (s *Server) deleteSave(ctx context.Context, id string) error {
	err := s.withSave(ctx, id, s.config.Store.Claim, func(lease store.Lease) error { return lease.Delete(ctx) })
	if err == nil {
		s.saveCount.Add(-1)
	}
	return err
}

// openSave returns the one room that goes on from a saved match, and makes it if there is none.
func (s *Server) openSave(ctx context.Context, address netip.Prefix, id string) (*runner, error) {
	opened := s.opening.DoChan(savePrefix+id, func() (_ any, err error) {
		defer s.contain("", &err)
		// Rerunning a long match may outlast the request. Its sender dials again.
		ctx, cancel := context.WithTimeout(s.lifetime, 3*storeTime)
		defer cancel()
		var found *runner
		err = s.withSave(ctx, id, s.config.Store.Claim, func(lease store.Lease) (err error) {
			found, err = s.roomOfSave(ctx, address, id, lease)
			return err
		})
		return found, err
	})
	select {
	case result := <-opened:
		found, _ := result.Val.(*runner)
		return found, result.Err
	case <-ctx.Done():
		return nil, errOpeningSave
	}
}

func (s *Server) roomOfSave(ctx context.Context, address netip.Prefix, id string, lease store.Lease) (*runner, error) {
	notes, err := readSaveNotes(ctx, lease)
	if err != nil {
		return nil, err
	}
	if notes.Room != "" {
		last, err := s.find(ctx, notes.Room)
		goesOn := false
		if err == nil {
			err = last.ask(ctx, func(r *room.Room) { goesOn = !r.Closing() && r.Overview().Save == id })
		}
		if goesOn || err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, errFault) {
			return last, err
		}
	}
	saved, err := lease.Read(ctx, store.Record)
	if err != nil {
		return nil, err
	}
	if err := s.sendElsewhere(ctx, ""); err != nil {
		return nil, err
	}
	frames := room.SavedJournal(saved)
	_, tickRate, patience := s.measureRerun(frames)
	rerun := job{Kind: work.Rerun, Replay: frames, Limit: patience, Stall: s.limits.StepTime + progressTicks*time.Second/time.Duration(tickRate)}
	ctx, cancel := context.WithTimeout(s.lifetime, 2*patience+4*storeTime)
	defer cancel()
	made, err := s.create(ctx, address, func(config room.Config) (*room.Room, error) { return s.resume(ctx, config, saved, rerun) })
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok && refusal.Cause == message.Invalid {
		s.logLater(slog.LevelWarn, "a saved match cannot go on", "error", err)
		return nil, &transport.Refusal{Cause: message.Incompatible, Message: "This match cannot go on under the game's present rules. It stays saved."}
	} else if err != nil {
		return nil, err
	}
	notes = saveNotes{SavedAt: time.Now().Unix(), Room: made.code}
	if err := notes.write(ctx, lease); err != nil {
		// Its other players would each be given a room of their own.
		return nil, errors.Join(err, made.ask(ctx, func(r *room.Room) { r.Close("The server could not open the saved match.") }))
	}
	return made, nil
}

// resume has a worker rerun a saved match first, since the rules may have changed, and may now hang or crash on it.
func (s *Server) resume(ctx context.Context, config room.Config, saved []byte, rerun job) (resumed *room.Room, err error) {
	waiting, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	err = inTurn(waiting, s.resuming, func() error {
		out, err := s.runJob(ctx, rerun)
		switch {
		case errors.As(err, new(*faultError)):
			s.reportJob("the game's code failed in rerunning a saved match", err.Error(), stackOf(err))
			return &transport.Refusal{Cause: message.Invalid, Message: err.Error()}
		case err != nil:
			return errOpeningSave
		case out.Slow:
			return &transport.Refusal{Cause: message.Invalid, Message: "it takes longer to rerun than it took to play"}
		}
		resumed, err = s.makeRoom(config.Code, rerun.Limit, func() (*room.Room, error) { return room.Resume(config, saved, time.Now()) })
		return err
	})
	if errors.Is(err, errBusy) {
		return nil, errOpeningSave
	}
	return resumed, err
}

// sweepSaves counts the saved matches, and deletes those that are past their time.
func (s *Server) sweepSaves(ctx context.Context, unheld []string) {
	savedAt, looks := map[string]time.Time{}, 0
	for _, name := range unheld {
		id, isSave := strings.CutPrefix(name, savePrefix)
		if !isSave || !roomcode.IsSave(id) {
			continue
		}
		if savedAt[id] = s.savedAt[id]; time.Since(savedAt[id]) < s.limits.SaveTime || looks == savesPerSweep || ctx.Err() != nil {
			continue
		}
		looks++
		at, err := s.expireSave(ctx, id)
		if savedAt[id] = at; errors.Is(err, store.ErrNotFound) {
			delete(savedAt, id)
		} else if err != nil && ctx.Err() == nil {
			s.storeFailed("cannot tidy the saved matches", err)
		}
	}
	s.savedAt = savedAt
	s.saveCount.Store(int64(len(savedAt)))
}

// expireSave returns ErrNotFound once it has deleted a save.
func (s *Server) expireSave(ctx context.Context, id string) (savedAt time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	err = s.withSave(ctx, id, s.config.Store.Claim, func(lease store.Lease) error {
		notes, err := readSaveNotes(ctx, lease)
		if savedAt = time.Unix(notes.SavedAt, 0); err != nil || time.Since(savedAt) < s.limits.SaveTime {
			return err
		}
		if err := lease.Delete(ctx); err != nil {
			return err
		}
		return fmt.Errorf("the saved match has expired, and is %w", store.ErrNotFound)
	})
	return savedAt, err
}
