package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

const (
	// A NATS server that is frozen or cut off closes no connection. It is left after missing two pings.
	pingEvery, pingsOut = time.Second, 2
	// socketTime bounds a handshake with a server, and a write to one that has stopped reading.
	socketTime    = 2 * time.Second
	reconnectWait = 400 * time.Millisecond
	// switchTime is how long calls wait for a connection to another server, before they begin to fail at once.
	switchTime = 5 * time.Second
	// strandedTime is how long to stay with a server that answers pings and takes no heartbeat.
	strandedTime = 5 * time.Second
	// lookTime is the wait for an answer about one stream.
	lookTime = 2 * time.Second
	// preferredReplicas outlast the loss of one server.
	preferredReplicas = 3
)

var errOutOfReach = errors.New("NATS is out of reach")

// backend is a shared.Backend on JetStream. Its handles hold only names, so they outlast a stream that is made again.
type backend struct {
	options Options
	conn    *nats.Conn
	js      jetstream.JetStream
	tables  map[shared.Table]jetstream.KeyValue
	files   jetstream.Stream
	boards  jetstream.Stream
	shelves map[shared.Shelf]jetstream.ObjectStore
	// lostAt is when the connection was last lost.
	lostAt atomic.Pointer[time.Time]
	// unansweredSince belongs to the heartbeat.
	unansweredSince time.Time
}

func connect(ctx context.Context, options Options) (_ *backend, err error) {
	b := &backend{options: options, tables: map[shared.Table]jetstream.KeyValue{}, shelves: map[shared.Shelf]jetstream.ObjectStore{}}
	// With no reconnect buffer a write fails now, and does not land long after it was given up.
	b.conn, err = nats.Connect(options.URL, nats.Name(options.Name), nats.ReconnectBufSize(-1),
		nats.MaxReconnects(-1), nats.ReconnectWait(reconnectWait), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(pingEvery), nats.MaxPingsOutstanding(pingsOut), nats.Timeout(socketTime), nats.FlusherTimeout(socketTime),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { b.lostAt.Store(new(time.Now())) }),
		nats.ReconnectHandler(func(*nats.Conn) { b.lostAt.Store(nil) }),
		// The calls that they affect fail too, and the library would print them.
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if errors.As(err, new(*url.Error)) {
		// The parser's error quotes the URL, password and all.
		err = errors.New("its URL is malformed; punctuation in a password must be percent-encoded")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w", err)
	}
	if b.js, err = jetstream.New(b.conn); err == nil {
		err = b.prepare(ctx)
	}
	// A cluster that has just started, or lost a server, takes some seconds to elect its leaders.
	for b.clustered() && errors.Is(b.explain(err), shared.ErrUnanswered) && ctx.Err() == nil {
		time.Sleep(reconnectWait)
		err = b.prepare(ctx)
	}
	if err != nil {
		b.conn.Close()
		return nil, fmt.Errorf("cannot set up JetStream (is nats-server 2.11 or later running with -js?): %w", err)
	}
	return b, nil
}

func (b *backend) clustered() bool { return b.conn.ConnectedClusterName() != "" }

func (b *backend) bucket(suffix string) string { return b.options.Name + "-" + suffix }

// prepare makes what is missing, gives it the replicas that were asked for, and opens it.
func (b *backend) prepare(ctx context.Context) error {
	if _, err := b.Mend(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, switchTime)
	defer cancel()
	for name := range b.streams() {
		stream, err := b.js.Stream(ctx, name)
		if err != nil {
			return err
		}
		// With none asked for they stay, or one server that was started without them would strip the store of its copies.
		if config := stream.CachedInfo().Config; b.options.Replicas != 0 && config.Replicas != b.options.Replicas {
			config.Replicas = b.options.Replicas
			if _, err := b.js.UpdateStream(ctx, config); err != nil {
				return err
			}
		}
	}
	var err error
	for _, table := range []shared.Table{shared.Nodes, shared.Rooms, shared.Digests} {
		if b.tables[table], err = b.js.KeyValue(ctx, b.bucket(string(table))); err != nil {
			return err
		}
	}
	for _, shelf := range []shared.Shelf{shared.Replays, shared.Builds, shared.Aside} {
		if b.shelves[shelf], err = b.js.ObjectStore(ctx, b.bucket(string(shelf))); err != nil {
			return err
		}
	}
	if b.boards, err = b.js.Stream(ctx, b.bucket("boards")); err != nil {
		return err
	}
	b.files, err = b.js.Stream(ctx, b.bucket("journals"))
	return err
}

// streams gives the name of each stream, and how to make it.
func (b *backend) streams() map[string]func(ctx context.Context, replicas int) error {
	streams := map[string]func(context.Context, int) error{}
	for name, subjects := range map[string]string{"journals": ".rooms.>", "boards": ".boards.>"} {
		streams[b.bucket(name)] = func(ctx context.Context, replicas int) error {
			// Writes are fenced by sequence, so a stream that is made again must not count through the old one's.
			_, err := b.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: b.bucket(name), Replicas: replicas, Subjects: []string{b.options.Name + subjects},
				AllowRollup: true, FirstSeq: uint64(time.Now().UnixMicro()),
			})
			return err
		}
	}
	// A marker's lifetime is what lets a key that is removed vanish altogether.
	for table, config := range map[shared.Table]jetstream.KeyValueConfig{
		shared.Nodes: {TTL: b.options.Lease}, shared.Rooms: {LimitMarkerTTL: markerTime}, shared.Digests: {LimitMarkerTTL: markerTime},
	} {
		streams["KV_"+b.bucket(string(table))] = func(ctx context.Context, replicas int) error {
			config.Bucket, config.Replicas = b.bucket(string(table)), replicas
			_, err := b.js.CreateKeyValue(ctx, config)
			return err
		}
	}
	for _, shelf := range []shared.Shelf{shared.Replays, shared.Builds, shared.Aside} {
		streams[b.shelfStream(shelf)] = func(ctx context.Context, replicas int) error {
			_, err := b.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: b.bucket(string(shelf)), Replicas: replicas})
			return err
		}
	}
	return streams
}

func (b *backend) Mend(ctx context.Context) (mended bool, err error) {
	for name, create := range b.streams() {
		looking, cancel := context.WithTimeout(ctx, lookTime)
		_, err := b.js.Stream(looking, name)
		cancel()
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			mended, err = true, b.create(ctx, create)
		}
		if err != nil {
			return mended, err
		}
	}
	return mended, nil
}

// noteBeat tries another server when this one seems to be cut off from the rest of its cluster. Only a write shows that.
func (b *backend) noteBeat(err error) {
	if err == nil || !b.clustered() {
		b.unansweredSince = time.Time{}
	} else if b.unansweredSince.IsZero() {
		b.unansweredSince = time.Now()
	} else if time.Since(b.unansweredSince) > strandedTime {
		b.unansweredSince = time.Now()
		_ = b.conn.ForceReconnect() // It fails only once the connection is closed.
	}
}

func (b *backend) create(ctx context.Context, create func(context.Context, int) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*switchTime)
	defer cancel()
	replicas := cmp.Or(b.options.Replicas, 1)
	if b.options.Replicas == 0 && b.clustered() {
		replicas = preferredReplicas
	}
	const noPeers = 10005
	err := create(ctx, replicas)
	if b.options.Replicas == 0 && hasCode(err, noPeers) {
		err = create(ctx, 1)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return nil // Another server was quicker.
	}
	return err
}

func (b *backend) Close() { b.conn.Close() }

// explain gives the library's errors the names that callers and operators know.
func (b *backend) explain(err error) error {
	// A replicated stream has a second code for a wrong sequence.
	const wrongLastSequenceInCluster, noLeader, streamOffline = 10164, 10008, 10118
	switch {
	case err == nil:
		return nil
	case isAny(err, jetstream.ErrKeyNotFound, jetstream.ErrObjectNotFound, jetstream.ErrMsgNotFound, jetstream.ErrUpdateMetaDeleted):
		return store.ErrNotFound
	case hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence), hasCode(err, wrongLastSequenceInCluster):
		return shared.ErrOvertaken
	case !b.conn.IsConnected():
		if lostAt := b.lostAt.Load(); b.conn.IsClosed() || lostAt != nil && time.Since(*lostAt) > switchTime {
			return errOutOfReach
		}
		return shared.ErrUnanswered
	case hasCode(err, noLeader), hasCode(err, streamOffline), isAny(err,
		context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders, jetstream.ErrNoStreamResponse,
		nats.ErrDisconnected, nats.ErrReconnectBufExceeded, nats.ErrConnectionReconnecting,
		// These last until the stream has been made again, or a replica has caught up.
		jetstream.ErrStreamNotFound, nats.ErrStreamNotFound, jetstream.ErrBucketNotFound, jetstream.ErrDigestMismatch, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: %w", shared.ErrUnanswered, err)
	}
	return err
}

func isAny(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

func hasCode(err error, code jetstream.ErrorCode) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	old, wasOld := errors.AsType[*nats.APIError](err)
	return ok && api.ErrorCode == code || wasOld && old.ErrorCode == nats.ErrorCode(code)
}
