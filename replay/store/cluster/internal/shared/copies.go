package shared

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// copiesAtOnce hides the round trips of a folder's worth of small replays.
	copiesAtOnce = 8
	// compareRetry is the wait after a comparison that failed.
	compareRetry = 10 * time.Second
)

// KeepCopies makes the store keep a copy of each replay that it is given. NATS acknowledges a write before it is on a
// disk, so the copies are what a result's link rests on after a power cut. Those that the store lacks go into it.
// It is no method, because the public store has them all.
func KeepCopies(s *Store, copies Copies, log *slog.Logger) {
	s.mu.Lock()
	s.copies, s.log = copies, log
	s.mu.Unlock()
	signal(s.outOfStep)
}

func (s *Store) local() (Copies, *slog.Logger) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.copies, s.log
}

func (s *Store) keepInStep(ctx context.Context) {
	for {
		select {
		case <-s.outOfStep:
		case <-ctx.Done():
			return
		}
		if _, err := s.Prune(ctx, time.Time{}); err != nil && ctx.Err() == nil {
			_, log := s.local()
			log.Error("cannot check that NATS has every replay of the data folder", "error", err)
			pause(ctx, compareRetry, s.outOfStep)
			signal(s.outOfStep)
		}
	}
}

// compareCopies removes the copies of replays that have been removed, and stores those that the store has never heard of.
func (s *Store) compareCopies(ctx context.Context, objects map[string]Object) error {
	copies, log := s.local()
	if copies == nil {
		return nil
	}
	listed, err := copies.List()
	var restored atomic.Int64
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(copiesAtOnce)
	for id, stored := range listed {
		if object, known := objects[id]; object.Removed {
			err = errors.Join(err, copies.Remove(id))
		} else if !known && ctx.Err() == nil {
			work.Go(func() error {
				data, err := copies.Get(id)
				if err != nil {
					log.Error("cannot read a replay in the data folder", "error", err)
					return nil
				}
				ctx, cancel := context.WithTimeout(ctx, choreTime)
				defer cancel()
				if err := s.put(ctx, Replays, id, data, stored); err != nil {
					return err
				}
				restored.Add(1)
				_, err = s.set(ctx, Digests, Digest(data), id)
				return err
			})
		}
	}
	err = errors.Join(err, work.Wait())
	if restored.Load() > 0 {
		log.Info("copied replays from the data folder into NATS", "count", restored.Load())
	}
	return err
}
