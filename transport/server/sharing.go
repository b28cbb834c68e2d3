package server

// Servers that share a store can come to have two copies of one room: a server that is cut off from the store and
// from the others cannot be told from a dead one, yet its players race on. Five rules keep that honest.
//
//   - A room is taken over only for somebody who dials it, or when it has been nobody's for as long as an empty
//     room lasts, and only if its last server does not answer that it still has it.
//   - The new copy's match stands still until one of its players is there.
//   - A server that finds its lease lost takes it back if more of the room's members are with it than went to the
//     other copy, or as many if its copy is the first. Otherwise it sends them there.
//   - The new copy holds back the result of a match that most of its players did not come back to, and the copy that
//     gives way reports the results that the other has no better claim to.
//   - The copy that goes on tells each member whose receipts show that they played something else.

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/internal/rival"
	"github.com/retick/retick/transport/room"
)

const (
	// rollCallTime gives each member two pings to answer.
	rollCallTime = 2500 * time.Millisecond
	regainRetry  = time.Second
)

// shared is nil unless other servers use the store too.
func (s *Server) shared() store.Shared {
	shared, _ := s.config.Store.(store.Shared)
	return shared
}

// serveHolds answers another server. The holder's id is a secret of theirs, so nobody else learns of a room here.
func (s *Server) serveHolds(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if shared := s.shared(); shared != nil && shared.Holds(r.PathValue("holder"), r.PathValue("code")) {
		w.WriteHeader(http.StatusNoContent)
	} else {
		http.NotFound(w, r)
	}
}

// contest is a room's attempt to get back a lease that it has lost. No request is carried out while it lasts.
type contest struct {
	since, nextTry time.Time
}

// leaseLost begins a contest, or gives the room up if there can be none. It reports whether the room goes on.
func (r *runner) leaseLost() bool {
	if _, shared := r.lease.(store.SharedLease); !shared && !r.room.Closing() {
		r.abandon()
		return false
	}
	if r.contest == nil {
		r.contest = &contest{since: time.Now()}
	}
	return true
}

// abandon sends the players to look for the room's new server.
func (r *runner) abandon() {
	r.server.logLater(slog.LevelWarn, "room taken over by another server", "room", r.code)
	r.room.AsCopy().Abandon()
}

// contestErrand returns the next try, if one is due. The first counts nobody, and succeeds if there is no other copy.
func (r *runner) contestErrand(now time.Time) errand {
	c := r.contest
	if now.Before(c.nextTry) {
		return nil
	}
	counted, since := now.Sub(c.since) >= rollCallTime, c.since
	if counted {
		since = now.Add(-rollCallTime)
	}
	standing := r.room.AsCopy().Standing(since)
	return func() sequel {
		var other []byte
		wins := func(record []byte) bool {
			other = record
			return standing.Beats(record)
		}
		err := r.withStore(func(ctx context.Context) error { return r.regain(ctx, standing, wins) })
		return func() bool {
			switch {
			case err == nil:
				r.server.logLater(slog.LevelWarn, "the store had lost a room or given it away, and has it again", "room", r.code)
				r.contest = nil
				r.room.AsCopy().Reinstate(standing)
			case !errors.Is(err, store.ErrLeaseLost):
				r.server.storeFailed("cannot take back room "+r.code, err)
				c.nextTry = time.Now().Add(regainRetry)
			case r.room.Closing():
			case counted || r.room.Stats().Connections == 0:
				r.server.handOverLater(r.room.AsCopy().Bequest(other))
				r.abandon()
				return false
			default:
				c.nextTry = c.since.Add(rollCallTime)
			}
			return true
		}
	}
}

func (r *runner) regain(ctx context.Context, standing rival.Standing[room.Finished], wins func(record []byte) bool) error {
	if err := r.lease.(store.SharedLease).Regain(ctx, wins); err != nil {
		return err
	}
	record, err := r.lease.Read(ctx, store.Record)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	for _, journal := range standing.Strays(record) {
		if err := r.moveAside(ctx, journal); err != nil {
			return err
		}
	}
	r.server.handOverLater(standing.Orphans(record))
	return nil
}

// releaseToAny releases a lease so that any server may claim it at once. After a plain Release, a shared store keeps the
// room for its last holder as long as that server lives.
func releaseToAny(ctx context.Context, lease store.Lease) error {
	defer lease.Release()
	if shared, ok := lease.(interface{ Yield(context.Context) error }); ok {
		return shared.Yield(ctx)
	}
	return nil
}
