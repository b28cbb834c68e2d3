package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/replay/store"
)

// quarantineTime lets a replay in again once the game may have been mended.
const quarantineTime = 24 * time.Hour

// runUnlessQuarantined is for a server with no workers. A replay whose job hangs or overflows the stack costs it a
// core or its life, so that is noted in the store, and happens once. The note is kept as a room under a name that no
// code can be.
func (s *Server) runUnlessQuarantined(ctx context.Context, j job) (outcome, error) {
	name := fmt.Sprintf("%s%.16x", j.Kind, sha256.Sum256(j.Replay))
	if quarantined, err := s.quarantined(ctx, name); err != nil {
		return outcome{}, err
	} else if quarantined {
		return outcome{}, &faultError{what: "this replay has hung or crashed the server before"}
	}
	var lease store.Lease
	quarantine := func(on bool) {
		ctx, cancel := context.WithTimeout(context.Background(), storeTime)
		defer cancel()
		var err error
		if on && lease == nil {
			if lease, err = s.config.Store.Create(ctx, name); err == nil {
				err = lease.Replace(ctx, store.Notes, time.Now().AppendFormat(nil, time.RFC3339))
			} else {
				lease = nil
			}
		} else if !on && lease != nil {
			err, lease = lease.Delete(ctx), nil
		}
		if err != nil && !errors.Is(err, store.ErrTaken) {
			s.storeFailed("cannot note a replay that may crash the server", err)
		}
	}
	out, err := s.runHere(j, quarantine)
	quarantine(err != nil)
	if lease != nil {
		lease.Release()
	}
	return out, err
}

func (s *Server) quarantined(ctx context.Context, name string) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	lease, err := s.config.Store.Claim(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer lease.Release()
	note, err := lease.Read(ctx, store.Notes)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	if since, err := time.Parse(time.RFC3339, string(note)); err == nil && time.Since(since) < quarantineTime {
		return true, nil
	}
	return false, lease.Delete(ctx)
}
