package shared

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/replay/store"
)

const (
	maxTakeAttempts = 5
	// askTime is what a frozen server adds to the wait of its players.
	askTime = time.Second
)

// holder is who has a room, as its fence says. The fences of the first release give only an id, through the index.
type holder struct{ id, node string }

// Create implements store.Store.
func (s *Store) Create(ctx context.Context, code string) (store.Lease, error) {
	return s.newLease(ctx, code, func(last Message) error {
		if last.Sequence != 0 || s.holds(code) {
			return store.ErrTaken
		}
		return nil
	})
}

// Claim implements store.Store.
func (s *Store) Claim(ctx context.Context, code string) (store.Lease, error) {
	return s.newLease(ctx, code, func(Message) error {
		holder, err := s.holderOf(ctx, code)
		if errors.Is(err, store.ErrNotFound) && s.lostDataSince(time.Now().Add(-returnTime)) {
			return &store.HeldError{}
		}
		if err != nil {
			return err
		}
		return s.checkUnheld(ctx, code, holder)
	})
}

func (s *Store) newLease(ctx context.Context, code string, allow func(last Message) error) (store.Lease, error) {
	if err := store.CheckName(code); err != nil {
		return nil, err
	}
	l := &lease{store: s, code: code, token: rand.Text()}
	if err := l.take(ctx, allow); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[code] = l
	return l, nil
}

// take fences off whoever has had the room, if allow agrees. The fence is added only if nothing has been
// since before allow was asked, so whatever allow read of the room still stands.
func (l *lease) take(ctx context.Context, allow func(last Message) error) error {
	s := l.store
	for range maxTakeAttempts {
		began := time.Now()
		last, err := s.last(ctx, l.code, AnyName)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if err := allow(last); err != nil {
			return err
		}
		if l.revision, err = s.set(ctx, Rooms, l.code, s.id); err != nil {
			return err
		}
		if err := l.addAfter(ctx, l.fenceMessage(), last.Sequence); !errors.Is(err, store.ErrLeaseLost) {
			if err == nil {
				l.takenAt = began
			}
			return err
		}
	}
	return errors.New("the room keeps changing hands")
}

// Regain implements store.SharedLease.
func (l *lease) Regain(ctx context.Context, wins func(record []byte) bool) error {
	if err := l.checkHeld(); err != nil {
		return err
	}
	return l.take(ctx, func(last Message) error {
		// Nobody else has had it: the store has only lost some of it, or all.
		if l.wrote(last) || last.Sequence == 0 && l.store.lostDataSince(l.takenAt) {
			return nil
		}
		record, err := l.Read(ctx, store.Record)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if !wins(record) {
			return store.ErrLeaseLost
		}
		return nil
	})
}

func (s *Store) last(ctx context.Context, code, name string) (Message, error) {
	return persist(ctx, func(ctx context.Context) (Message, error) { return s.backend.Last(ctx, code, name) })
}

func (s *Store) holderOf(ctx context.Context, code string) (holder, error) {
	fence, err := s.last(ctx, code, fenceName)
	if id, node, named := strings.Cut(string(fence.Data), " "); named {
		return holder{id, node}, nil
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return holder{}, err
	}
	id, err := s.get(ctx, Rooms, code)
	return holder{id: id}, err
}

func (s *Store) checkUnheld(ctx context.Context, code string, h holder) error {
	if h.id == s.id {
		if s.holds(code) {
			return &store.HeldError{}
		}
		return nil
	}
	node, err := s.get(ctx, Nodes, h.id)
	if err == nil {
		return &store.HeldError{Node: node}
	}
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	// A server that has only lost the store still has the room's players.
	if h.node != "" && h.node != s.options.Node {
		asking, cancel := context.WithTimeout(ctx, askTime)
		defer cancel()
		if s.options.Ask(asking, h.node, h.id, code) {
			return &store.HeldError{Node: h.node}
		}
	}
	if !s.steady() {
		return &store.HeldError{}
	}
	return nil
}

// Holds implements store.Shared.
func (s *Store) Holds(holder, code string) bool { return holder == s.id && s.holds(code) }

func (s *Store) holds(code string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[code] != nil
}

// Unheld implements store.Store. It goes by the index and the heartbeats alone, so Claim may still refuse.
func (s *Store) Unheld(ctx context.Context) ([]string, error) {
	rooms, err := s.entries(ctx, Rooms)
	if err != nil {
		return nil, err
	}
	live, err := s.entries(ctx, Nodes)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(rooms, func(code, id string) bool { return s.holds(code) || id != s.id && live[id] != "" })
	return slices.Sorted(maps.Keys(rooms)), nil
}
