package shared

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/replay/store"
)

const (
	// DefaultLease is shorter than a client's patience, so that a dead server's rooms are free when its players redial.
	DefaultLease = 2 * time.Second
	beatsInLease = 5
	// mendEvery is how often to look for a stream that has gone, and mendTime how long it may take to make them again.
	mendEvery, mendTime = 5 * time.Second, 30 * time.Second
	// returnTime is how long after the store has lost data its rooms may take to be stored again by their servers.
	returnTime = 20 * time.Second
)

// Options configure a [Store].
type Options struct {
	// Node is the URL at which players reach this server.
	Node  string
	Lease time.Duration
	// Ask puts the question of [Store.Holds] to the server at a URL. No answer is a no.
	Ask func(ctx context.Context, node, holder, code string) bool
}

// Store is one server's handle on the shared store.
type Store struct {
	backend Backend
	options Options
	// id is new for each process, so a server that restarts holds nothing. Only those who can read the store know it.
	id string

	stopWork func()
	// troubled and outOfStep wake the goroutines that mend the backend, and that compare it with the copies.
	troubled, outOfStep chan struct{}
	// comparing has one place.
	comparing chan struct{}

	mu     sync.Mutex
	held   map[string]*lease
	copies Copies
	log    *slog.Logger
	// lastBeat is when the last heartbeat was stored, and steadyFrom is one lease after the last gap in them.
	lastBeat, steadyFrom time.Time
	beatRevision         uint64
	// lostDataAt is when the backend was last found to have lost something.
	lostDataAt time.Time
}

// Open starts the heartbeat. If it succeeds, Close closes the backend.
func Open(ctx context.Context, backend Backend, options Options) (*Store, error) {
	s := &Store{
		backend: backend, options: options, id: rand.Text(), held: map[string]*lease{}, log: slog.Default(),
		troubled: make(chan struct{}, 1), outOfStep: make(chan struct{}, 1), comparing: make(chan struct{}, 1),
	}
	if err := insist(ctx, s.beat); err != nil {
		return nil, err
	}
	working, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var workers sync.WaitGroup
	workers.Go(func() { s.keepAlive(working) })
	workers.Go(func() { s.keepWhole(working) })
	workers.Go(func() { s.keepInStep(working) })
	s.stopWork = func() {
		cancel()
		workers.Wait()
	}
	return s, nil
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// pause reports whether ctx has lasted.
func pause(ctx context.Context, length time.Duration, wake <-chan struct{}) bool {
	select {
	case <-time.After(length):
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (s *Store) keepAlive(ctx context.Context) {
	for failing := false; pause(ctx, s.options.Lease/beatsInLease, nil); {
		attempt, cancel := context.WithTimeout(ctx, answerTimeout)
		err := s.beat(attempt)
		cancel()
		if err != nil {
			signal(s.troubled)
		} else if failing {
			signal(s.outOfStep) // NATS may have come back without its last writes.
		}
		failing = err != nil
	}
}

func (s *Store) beat(ctx context.Context) error {
	revision, err := s.backend.Set(ctx, Nodes, s.id, s.options.Node)
	if err != nil {
		return err
	}
	s.mu.Lock()
	now, rewound := time.Now(), revision <= s.beatRevision
	if !s.lastBeat.IsZero() && now.Sub(s.lastBeat) > s.options.Lease {
		s.steadyFrom = now.Add(s.options.Lease)
	}
	s.lastBeat, s.beatRevision = now, revision
	s.mu.Unlock()
	if rewound {
		s.noteLostData()
	}
	return nil
}

func (s *Store) keepWhole(ctx context.Context) {
	for pause(ctx, mendEvery, s.troubled) {
		attempt, cancel := context.WithTimeout(ctx, mendTime)
		mended, _ := s.backend.Mend(attempt) // The rooms' own writes report an outage.
		cancel()
		if mended {
			s.noteLostData()
		}
	}
}

func (s *Store) noteLostData() {
	s.mu.Lock()
	known, log := time.Since(s.lostDataAt) < returnTime, s.log
	s.lostDataAt, s.steadyFrom = time.Now(), time.Now().Add(s.options.Lease)
	s.mu.Unlock()
	signal(s.outOfStep)
	if !known {
		// The heartbeat must not wait for the log.
		go log.Error("NATS has lost data: each server stores its rooms again, and the replays that it has copies of")
	}
}

// steady says whether another server's silence is its own. When NATS comes back from an outage every
// lease has lapsed, and taking a room then would rewind a match that is still being played.
func (s *Store) steady() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	return now.Sub(s.lastBeat) <= s.options.Lease && !now.Before(s.steadyFrom)
}

func (s *Store) lostDataSince(then time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lostDataAt.After(then)
}

func (s *Store) entries(ctx context.Context, table Table) (map[string]string, error) {
	return PersistAtLength(ctx, func(ctx context.Context) (map[string]string, error) { return s.backend.Entries(ctx, table) })
}

func (s *Store) get(ctx context.Context, table Table, key string) (string, error) {
	return persist(ctx, func(ctx context.Context) (string, error) { return s.backend.Get(ctx, table, key) })
}

func (s *Store) set(ctx context.Context, table Table, key, value string) (uint64, error) {
	return persist(ctx, func(ctx context.Context) (uint64, error) { return s.backend.Set(ctx, table, key, value) })
}

// Nodes implements store.Store.
func (s *Store) Nodes(ctx context.Context) ([]string, error) {
	live, err := s.entries(ctx, Nodes)
	return slices.Sorted(maps.Values(live)), err
}

// Pass implements store.Peers.
func (s *Store) Pass() string { return s.id }

// IsPass implements store.Peers.
func (s *Store) IsPass(ctx context.Context, pass string) bool {
	if store.CheckName(pass) != nil {
		return false
	}
	_, err := s.get(ctx, Nodes, pass)
	return err == nil
}

// Used implements store.Store.
func (s *Store) Used(ctx context.Context) (int64, error) { return persist(ctx, s.backend.Used) }

// Close implements store.Store.
func (s *Store) Close() error {
	s.stopWork()
	defer s.backend.Close()
	s.mu.Lock()
	clear(s.held)
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	_ = s.backend.Unset(ctx, Nodes, s.id, 0) // It only spares the others the wait for the lease.
	return nil
}
