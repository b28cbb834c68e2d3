package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
)

// PutReplay implements [store.Store].
func (s *Store) PutReplay(ctx context.Context, id string, data []byte) error {
	if err := store.CheckName(id); err != nil {
		return err
	}
	timeout := 2*answerTimeout + time.Duration(len(data))*time.Second/slowestTransfer
	_, err := persist(ctx, timeout, func(ctx context.Context) (*jetstream.ObjectInfo, error) {
		if info, err := s.replays.GetInfo(ctx, id); !errors.Is(err, jetstream.ErrObjectNotFound) {
			return info, err
		}
		return s.replays.PutBytes(ctx, id, data)
	})
	return explain(err)
}

// Replay implements [store.Store].
func (s *Store) Replay(ctx context.Context, id string) ([]byte, error) {
	if err := store.CheckName(id); err != nil {
		return nil, err
	}
	data, err := s.replays.GetBytes(ctx, id)
	return data, explain(err)
}

// Prune implements [store.Store].
func (s *Store) Prune(ctx context.Context, cutoff time.Time) (deleted int, err error) {
	if cutoff.IsZero() {
		return 0, nil
	}
	objects, err := s.replays.List(ctx)
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return 0, nil
	}
	for _, object := range objects {
		if object.ModTime.Before(cutoff) {
			if err := s.replays.Delete(ctx, object.Name); err != nil {
				return deleted, err
			}
			deleted++
		}
	}
	return deleted, err
}
