package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
)

// Create implements [store.Store].
func (s *Store) Create(ctx context.Context, code string) (store.Lease, error) {
	if err := store.CheckName(code); err != nil {
		return nil, err
	}
	l, err := s.take(ctx, code, func() (uint64, error) { return s.rooms.Create(ctx, code, []byte(s.id)) })
	if errors.Is(err, store.ErrLeaseLost) {
		return nil, store.ErrTaken
	}
	return l, err
}

// Claim implements [store.Store].
func (s *Store) Claim(ctx context.Context, code string) (store.Lease, error) {
	if err := store.CheckName(code); err != nil {
		return nil, err
	}
	for range maxClaimAttempts {
		entry, err := s.rooms.Get(ctx, code)
		if err != nil {
			return nil, explain(err)
		}
		if err := s.checkUnheld(ctx, code, string(entry.Value())); err != nil {
			return nil, err
		}
		l, err := s.take(ctx, code, func() (uint64, error) { return s.rooms.Update(ctx, code, []byte(s.id), entry.Revision()) })
		if !errors.Is(err, store.ErrLeaseLost) {
			return l, err
		}
	}
	return nil, errors.New("the room keeps changing hands")
}

func (s *Store) checkUnheld(ctx context.Context, code, holder string) error {
	if holder == s.id {
		if s.holds(code) {
			return &store.HeldError{}
		}
		return nil
	}
	node, err := s.nodes.Get(ctx, holder)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		if !s.steady() {
			return &store.HeldError{}
		}
		return nil
	}
	if err != nil {
		return err
	}
	return &store.HeldError{Node: string(node.Value())}
}

func (s *Store) holds(code string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[code] != nil
}

// take enters this server in the directory and then fences off the last holder.
// It reads the room's sequence first, so that a server which stalls between
// the two steps cannot fence off one that has taken the room since.
func (s *Store) take(ctx context.Context, code string, enter func() (uint64, error)) (store.Lease, error) {
	l := &lease{store: s, code: code, token: rand.Text()}
	last, err := s.files.GetLastMsgForSubject(ctx, l.subject(">"))
	if err == nil {
		l.sequence = last.Sequence
	} else if !errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, explain(err)
	}
	if l.revision, err = enter(); overtaken(err) {
		return nil, store.ErrLeaseLost
	} else if err != nil {
		return nil, err
	}
	if err := l.fence(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[code] = l
	return l, nil
}

// Unheld implements [store.Store].
func (s *Store) Unheld(ctx context.Context) ([]string, error) {
	rooms, err := contents(ctx, s.rooms)
	if err != nil {
		return nil, err
	}
	live, err := contents(ctx, s.nodes)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(rooms, func(code, holder string) bool {
		if holder == s.id {
			return s.holds(code)
		}
		return live[holder] != ""
	})
	return slices.Sorted(maps.Keys(rooms)), nil
}
