package server

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
)

var (
	errStoreFull  = limited("The server's store of replays is at its size limit.")
	errDailyLimit = limited("The network that opened this room is at the server's limit of replays a day.")
)

// ledger is what a runner knows of its room's files. It belongs to whoever holds runner.leasing.
type ledger struct {
	// journal is that of the room's last match.
	journal string
	// limits has an entry for each journal that is not finished: the limit that its replay is past, or nil.
	limits map[string]*transport.Refusal
	// spent are journals that are needed only while the stored record names them.
	spent []string
}

// turn is a lock that may be held while the store is waited for, which with a mutex would stop a test's virtual time.
// Make it with one place.
type turn chan struct{}

func (t turn) Lock()   { t <- struct{}{} }
func (t turn) Unlock() { <-t }

// withStore does a piece of work with the lease, away from the room's goroutine.
func (r *runner) withStore(work func(context.Context) error) (err error) {
	defer r.server.contain(r.code, &err)
	r.leasing.Lock()
	defer r.leasing.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	return work(ctx)
}

// carryOut is told whether the room has ended for good.
func (r *runner) carryOut(request room.Request, closed bool) (outcome room.Outcome) {
	start := time.Now()
	outcome.Err = r.withStore(func(ctx context.Context) error {
		if request.Kind == room.ReportMatch {
			return r.reportMatch(ctx, request, closed, &outcome)
		}
		return r.write(ctx, request, &outcome)
	})
	r.server.metrics.storeSeconds.Observe(time.Since(start).Seconds())
	if outcome.Err != nil {
		r.server.metrics.storeErrors.Inc()
	}
	return outcome
}

func (r *runner) write(ctx context.Context, request room.Request, outcome *room.Outcome) (err error) {
	switch request.Kind {
	case room.SaveRecord:
		if err := r.lease.Replace(ctx, store.Record, request.Data); err != nil {
			return err
		}
		r.removeSpent(ctx, request.Data)
		return nil
	case room.AppendJournal, room.ReplaceJournal:
		// A journal is written even past a limit on replays, since the match needs it to outlast a restart.
		if outcome.Limit, err = r.admit(ctx, request.Replay); err != nil {
			return err
		}
		if request.Kind == room.AppendJournal {
			return r.lease.Append(ctx, request.Replay, request.Data)
		}
		return r.lease.Replace(ctx, request.Replay, request.Data)
	case room.FinishReplay:
		outcome.Replay, err = r.finish(ctx, request)
		return err
	case room.SaveMatch:
		return r.saveMatch(ctx, request)
	case room.DeleteRecord:
		r.removeSpent(ctx, nil)
		if err := r.lease.Delete(ctx); err != nil && !errors.Is(err, store.ErrLeaseLost) {
			return err
		}
		r.server.logLater(slog.LevelInfo, "room ended", "room", r.code)
		return nil
	}
	return fmt.Errorf("the store cannot do request %d", request.Kind)
}

// admit decides, at a journal's first write, whether there is a place for its replay. A place that is given stands.
func (r *runner) admit(ctx context.Context, id string) (limit *transport.Refusal, err error) {
	limit, known := r.limits[id]
	if !known {
		if limit, err = r.reachedLimit(ctx); err != nil {
			return nil, err
		}
		r.journal, r.limits[id] = id, limit
	}
	return limit, nil
}

func (r *runner) reachedLimit(ctx context.Context) (*transport.Refusal, error) {
	if r.server.guard.stored.check(r.opener) != nil {
		return errDailyLimit, nil
	}
	err := r.server.checkSpace(ctx, r.server.limits.StoreBytes)
	if errors.Is(err, errStoreFull) {
		return errStoreFull, nil
	}
	return nil, err
}

// finish makes a journal a replay, and returns its id.
func (r *runner) finish(ctx context.Context, request room.Request) (id string, err error) {
	id = request.Replay
	if r.limits[id] != nil {
		limit, err := r.reachedLimit(ctx)
		if err != nil {
			return "", err
		}
		if limit != nil {
			delete(r.limits, id)
			r.spent = append(r.spent, id)
			return "", limit
		}
	}
	data := r.compact(request.Journal)
	if request.Continued && r.server.shared() != nil {
		id, err = r.publishContinued(ctx, request.Replay, data)
	} else {
		err = r.lease.Publish(ctx, id, data)
	}
	if err != nil {
		return "", err
	}
	delete(r.limits, request.Replay)
	r.server.guard.chargeReplay(r.opener, data)
	r.server.offerForAudit(data)
	r.server.metrics.replays.WithLabelValues("match").Inc()
	return id, nil
}

// compact leaves a journal as it is if it cannot be compacted, as when a panic has cut it short.
func (r *runner) compact(journal []byte) (data []byte) {
	data = journal
	defer r.server.contain(r.code, new(error))
	if compact, err := compactReplay(journal); err == nil {
		data = compact
	}
	return data
}

// compactReplay is a variable so that a test can make it panic.
var compactReplay = replay.Compact

// publishContinued stores a match that was recovered under an id that comes from its frames. The server that began it
// may have played it to another end, and two ends must never share a link.
func (r *runner) publishContinued(ctx context.Context, journal string, data []byte) (string, error) {
	sum := sha256.Sum256(append([]byte(journal), data...))
	id := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))[:len(journal)]
	if err := r.server.config.Store.PutReplay(ctx, id, data); err != nil {
		return "", err
	}
	r.spent = append(r.spent, journal)
	r.server.logLater(slog.LevelInfo, "a recovered match was stored under a new id", "room", r.code, "journal", journal, "replay", id)
	return id, nil
}

// removeSpent removes the spent journals but the one that a record names. Those that stay are tried again.
func (r *runner) removeSpent(ctx context.Context, record []byte) {
	if len(r.spent) == 0 {
		return
	}
	stored, _ := room.DescribeRecord(record) // With no record, none is named.
	r.spent = slices.DeleteFunc(r.spent, func(id string) bool { return id != stored.Journal && r.lease.Replace(ctx, id, nil) == nil })
}

func (s *Server) checkSpace(ctx context.Context, limit int64) error {
	used, err := s.config.Store.Used(ctx)
	if err == nil && used >= limit {
		s.metrics.refusals.WithLabelValues("store size").Inc()
		return errStoreFull
	}
	return err
}
