package shared

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/replay/store"
)

// Digest is a replay's key in [Digests].
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// PutReplay implements store.Store.
func (s *Store) PutReplay(ctx context.Context, id string, data []byte) error {
	if err := store.CheckName(id); err != nil {
		return err
	}
	object, err := s.describe(ctx, id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err == nil && !object.Removed && object.Digest != Digest(data) {
		return nil
	}
	// The same bytes are put again, since a put that failed halfway can leave a description with nothing behind it.
	if err := s.put(ctx, Replays, id, data, time.Now()); err != nil {
		return err
	}
	if copies, _ := s.local(); copies != nil {
		if err := copies.Put(id, data); err != nil {
			return fmt.Errorf("cannot keep a copy of the replay in the data folder: %w", err)
		}
	}
	indexing, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	_, _ = s.backend.Set(indexing, Digests, Digest(data), id) // Prune mends the index.
	return nil
}

func (s *Store) put(ctx context.Context, shelf Shelf, name string, data []byte, stored time.Time) error {
	_, err := PersistAtLength(ctx, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, s.backend.Put(ctx, shelf, name, data, stored)
	})
	return err
}

func (s *Store) describe(ctx context.Context, id string) (Object, error) {
	return persist(ctx, func(ctx context.Context) (Object, error) { return s.backend.Describe(ctx, id) })
}

// Replay implements store.Store.
func (s *Store) Replay(ctx context.Context, id string) ([]byte, error) {
	if err := store.CheckName(id); err != nil {
		return nil, err
	}
	data, err := PersistAtLength(ctx, func(ctx context.Context) ([]byte, error) { return s.backend.Read(ctx, id) })
	copies, _ := s.local()
	if !errors.Is(err, store.ErrNotFound) || copies == nil {
		return data, err
	}
	// The copy may be one that has yet to go into the store.
	if data, err = copies.Get(id); err != nil {
		return nil, err
	}
	object, err := s.describe(ctx, id)
	if object.Removed {
		return nil, store.ErrNotFound
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	return data, nil
}

// RemoveReplay implements store.Boards. Other servers remove their copies when they next prune.
func (s *Store) RemoveReplay(ctx context.Context, id string) error {
	if err := store.CheckName(id); err != nil {
		return err
	}
	object, err := s.describe(ctx, id)
	if err == nil && !object.Removed {
		err = insist(ctx, func(ctx context.Context) error { return s.backend.Remove(ctx, id) })
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if copies, _ := s.local(); copies != nil {
		return copies.Remove(id)
	}
	return nil
}

// FindReplay implements store.Finder.
func (s *Store) FindReplay(ctx context.Context, data []byte) (string, error) {
	id, err := s.get(ctx, Digests, Digest(data))
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(id, store.BoardReplayPrefix) {
		return "", store.ErrNotFound
	}
	if err := insist(ctx, func(ctx context.Context) error { return s.backend.Renew(ctx, id) }); err != nil {
		return "", err
	}
	return id, nil
}

// Prune implements store.Store. It also brings this server's copies and the index of digests into step with the replays.
func (s *Store) Prune(ctx context.Context, cutoff time.Time) (deleted int, err error) {
	select {
	case s.comparing <- struct{}{}:
		defer func() { <-s.comparing }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	// The index is read first, so that each replay that it names is in the list.
	digests, err := within(ctx, func(ctx context.Context) (map[string]string, error) { return s.entries(ctx, Digests) })
	if err != nil {
		return 0, err
	}
	listed, err := within(ctx, func(ctx context.Context) ([]Object, error) { return PersistAtLength(ctx, s.backend.List) })
	if err != nil {
		return 0, err
	}
	objects := map[string]Object{}
	for _, object := range listed {
		if !object.Removed && object.Stored.Before(cutoff) && !strings.HasPrefix(object.Name, store.BoardReplayPrefix) {
			if err := chore(ctx, func(ctx context.Context) error { return s.backend.Remove(ctx, object.Name) }); err != nil {
				return deleted, err
			}
			object.Removed = true
			deleted++
		}
		objects[object.Name] = object
	}
	return deleted, errors.Join(s.compareCopies(ctx, objects), s.mendIndex(ctx, digests, objects))
}

func (s *Store) mendIndex(ctx context.Context, digests map[string]string, objects map[string]Object) error {
	for digest, id := range digests {
		if object, listed := objects[id]; !listed || object.Removed {
			if err := chore(ctx, func(ctx context.Context) error { return s.backend.Unset(ctx, Digests, digest, 0) }); err != nil {
				return err
			}
			delete(digests, digest)
		}
	}
	for id, object := range objects {
		if !object.Removed && digests[object.Digest] == "" {
			err := chore(ctx, func(ctx context.Context) error {
				_, err := s.backend.Set(ctx, Digests, object.Digest, id)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// choreTime bounds each step of work that has no deadline as a whole.
const choreTime = time.Minute

func within[Result any](ctx context.Context, call func(context.Context) (Result, error)) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, choreTime)
	defer cancel()
	return call(ctx)
}

func chore(ctx context.Context, call func(context.Context) error) error {
	_, err := within(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, insist(ctx, call) })
	return err
}
