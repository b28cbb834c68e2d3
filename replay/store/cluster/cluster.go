package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
)

const (
	// defaultLease is shorter than a client's patience, so that a dead server's rooms are free when its players redial.
	defaultLease     = 2 * time.Second
	beatsInLease     = 5
	maxClaimAttempts = 5
)

// notInNames matches what NATS does not allow in the name of a bucket.
var notInNames = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Options configure a [Store].
type Options struct {
	// URL is the NATS server's, or several with commas between them.
	URL string
	// Node is the URL at which players reach this server and no other.
	Node string
	// Name keeps the games that share a NATS server apart. It defaults to "retick".
	Name string
	// Replicas is how many NATS servers keep each piece of data. If it is zero, streams
	// that exist are left as they are, and those that are missing are made with one.
	Replicas int
	// Lease is how long a server may be silent before its rooms can be taken. It defaults to 2 s,
	// and must be the same for every server.
	Lease time.Duration
}

// Store is one server's handle on the shared store.
type Store struct {
	options Options
	// id is new for each process, so a server that restarts holds nothing.
	id string

	conn           *nats.Conn
	js             jetstream.JetStream
	nodes, rooms   jetstream.KeyValue
	files          jetstream.Stream
	replays, aside jetstream.ObjectStore

	stopBeating func()
	mu          sync.Mutex
	held        map[string]*lease
	// lastBeat is when the last heartbeat was stored, and steadyFrom is one lease after the last gap in them.
	lastBeat, steadyFrom time.Time
}

// Open connects to NATS, makes the buckets and the stream if they are missing, and starts the heartbeat.
func Open(ctx context.Context, options Options) (*Store, error) {
	options.Name = notInNames.ReplaceAllString(cmp.Or(options.Name, "retick"), "_")
	options.Lease = cmp.Or(options.Lease, defaultLease)
	if options.Node == "" {
		return nil, errors.New("a server in a cluster needs the URL at which players reach it")
	}
	// With no reconnect buffer a write fails now, and does not land long after it was given up.
	conn, err := nats.Connect(options.URL, nats.Name(options.Name), nats.MaxReconnects(-1),
		nats.ReconnectWait(options.Lease/beatsInLease), nats.ReconnectBufSize(-1))
	if errors.As(err, new(*url.Error)) {
		// The parser's error quotes the URL, password and all.
		err = errors.New("its URL is malformed; punctuation in a password must be percent-encoded")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w", err)
	}
	s := &Store{options: options, id: rand.Text(), conn: conn, held: map[string]*lease{}}
	if err := s.prepare(ctx); err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot set up JetStream (is nats-server 2.11 or later running with -js?): %w", err)
	}
	beating, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beater sync.WaitGroup
	beater.Go(func() { s.keepAlive(beating) })
	s.stopBeating = func() {
		cancel()
		beater.Wait()
	}
	return s, nil
}

// Connect is [Open] in the shape that the serve command takes.
func Connect(ctx context.Context, url, game, node string, replicas int) (store.Store, error) {
	s, err := Open(ctx, Options{URL: url, Name: game, Node: node, Replicas: replicas})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) (err error) {
	name, replicas := s.options.Name, s.options.Replicas
	if s.js, err = jetstream.New(s.conn); err != nil {
		return err
	}
	nodes := jetstream.KeyValueConfig{Bucket: name + "-nodes", Replicas: replicas, TTL: s.options.Lease}
	if s.nodes, err = ensure(ctx, replicas, nodes.Bucket, nodes, s.js.KeyValue, s.js.CreateOrUpdateKeyValue); err != nil {
		return err
	}
	// The marker's lifetime is what lets the key of a deleted room vanish altogether.
	rooms := jetstream.KeyValueConfig{Bucket: name + "-rooms", Replicas: replicas, LimitMarkerTTL: time.Second}
	if s.rooms, err = ensure(ctx, replicas, rooms.Bucket, rooms, s.js.KeyValue, s.js.CreateOrUpdateKeyValue); err != nil {
		return err
	}
	files := jetstream.StreamConfig{Name: name + "-journals", Replicas: replicas, Subjects: []string{name + ".rooms.>"}, AllowRollup: true}
	if s.files, err = ensure(ctx, replicas, files.Name, files, s.js.Stream, s.js.CreateOrUpdateStream); err != nil {
		return err
	}
	for suffix, bucket := range map[string]*jetstream.ObjectStore{"-replays": &s.replays, "-aside": &s.aside} {
		objects := jetstream.ObjectStoreConfig{Bucket: name + suffix, Replicas: replicas}
		if *bucket, err = ensure(ctx, replicas, objects.Bucket, objects, s.js.ObjectStore, s.js.CreateOrUpdateObjectStore); err != nil {
			return err
		}
	}
	return s.beat(ctx)
}

// ensure opens a stream or a bucket as it is, unless it is missing or the replicas are given.
// Otherwise one server that was started without them would strip the whole store of its copies.
func ensure[Config, Handle any](ctx context.Context, replicas int, name string, config Config,
	open func(context.Context, string) (Handle, error), set func(context.Context, Config) (Handle, error),
) (Handle, error) {
	if replicas == 0 {
		if handle, err := open(ctx, name); !errors.Is(err, jetstream.ErrStreamNotFound) && !errors.Is(err, jetstream.ErrBucketNotFound) {
			return handle, err
		}
	}
	return set(ctx, config)
}

func (s *Store) beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, max(s.options.Lease, defaultLease))
	defer cancel()
	if _, err := s.nodes.PutString(ctx, s.id, s.options.Node); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if !s.lastBeat.IsZero() && now.Sub(s.lastBeat) > s.options.Lease {
		s.steadyFrom = now.Add(s.options.Lease)
	}
	s.lastBeat = now
	return nil
}

// steady says whether another server's silence is its own. When NATS comes back from an outage every
// lease has lapsed, and taking a room then would rewind a match that is still being played.
func (s *Store) steady() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	return now.Sub(s.lastBeat) <= s.options.Lease && !now.Before(s.steadyFrom)
}

func (s *Store) keepAlive(ctx context.Context) {
	ticker := time.NewTicker(s.options.Lease / beatsInLease)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			_ = s.beat(ctx) // Missed beats cost the leases, which the next write reports.
		case <-ctx.Done():
			return
		}
	}
}

// Nodes implements [store.Store].
func (s *Store) Nodes(ctx context.Context) ([]string, error) {
	live, err := contents(ctx, s.nodes)
	return slices.Sorted(maps.Values(live)), err
}

func contents(ctx context.Context, bucket jetstream.KeyValue) (map[string]string, error) {
	watcher, err := bucket.WatchAll(ctx, jetstream.IgnoreDeletes())
	if err != nil {
		return nil, explain(err)
	}
	defer func() { _ = watcher.Stop() }()
	values := map[string]string{}
	for entry := range watcher.Updates() {
		if entry == nil {
			return values, nil
		}
		values[entry.Key()] = string(entry.Value())
	}
	return nil, cmp.Or(ctx.Err(), nats.ErrConnectionClosed)
}

// Used implements [store.Store].
func (s *Store) Used(ctx context.Context) (used int64, err error) {
	for _, bucket := range []string{"-replays", "-aside"} {
		stream, err := s.stream(ctx, "OBJ_"+s.options.Name+bucket)
		if err != nil {
			return 0, explain(err)
		}
		used += int64(stream.CachedInfo().State.Bytes)
	}
	return used, nil
}

// stream returns a new handle, because asking for a stream's state rewrites the handle's copy.
func (s *Store) stream(ctx context.Context, name string) (jetstream.Stream, error) {
	return persist(ctx, answerTimeout, func(ctx context.Context) (jetstream.Stream, error) { return s.js.Stream(ctx, name) })
}

// Close implements [store.Store].
func (s *Store) Close() error {
	s.stopBeating()
	defer s.conn.Close()
	s.mu.Lock()
	clear(s.held)
	s.mu.Unlock()
	if s.conn.IsConnected() {
		ctx, cancel := context.WithTimeout(context.Background(), defaultLease)
		defer cancel()
		_ = s.nodes.Delete(ctx, s.id) // It only spares the others the wait for the lease.
	}
	return nil
}

// explain gives the library's errors the names that callers and operators know.
func explain(err error) error {
	switch {
	case errors.Is(err, jetstream.ErrKeyNotFound), errors.Is(err, jetstream.ErrObjectNotFound), errors.Is(err, jetstream.ErrMsgNotFound):
		return store.ErrNotFound
	case errors.Is(err, nats.ErrReconnectBufExceeded):
		return errors.New("NATS is out of reach")
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("NATS did not answer in time: %w", err)
	}
	return err
}

// overtaken says whether a write failed because it expected an older sequence.
func overtaken(err error) bool {
	// A replicated stream has a second code for it.
	const wrongLastSequenceInCluster = 10164
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || api.ErrorCode == wrongLastSequenceInCluster)
}
