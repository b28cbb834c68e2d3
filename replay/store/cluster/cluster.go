package cluster

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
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
	// Replicas is how many NATS servers keep each piece of data. If it is zero, streams that exist are
	// left as they are, and those that are missing are made with three if NATS has as many servers, or else with one.
	Replicas int
	// Lease is how long a server may be silent before its rooms can be taken. It defaults to 2 s,
	// and must be the same for every server.
	Lease time.Duration
}

// Store is one server's handle on the shared store. It is a [store.Shared].
type Store struct {
	*sharedStore
	backend *backend
	// The copies are set by UseFolder.
	buildCopies atomic.Pointer[store.Builds]
	boardCopies atomic.Pointer[boardCopies]
}

type sharedStore = shared.Store

var _ store.Shared = (*Store)(nil)

// Open connects to NATS, makes the buckets and the stream if they are missing, and starts the heartbeat.
func Open(ctx context.Context, options Options) (*Store, error) {
	options.Name = notInNames.ReplaceAllString(cmp.Or(options.Name, "retick"), "_")
	options.Lease = cmp.Or(options.Lease, shared.DefaultLease)
	if options.Node == "" {
		return nil, errors.New("a server in a cluster needs the URL at which players reach it")
	}
	backend, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	s, err := shared.Open(ctx, backend, shared.Options{Node: options.Node, Lease: options.Lease, Ask: askNode})
	if err != nil {
		backend.Close()
		return nil, err
	}
	return &Store{sharedStore: s, backend: backend}, nil
}

// Connect is [Open] in the shape that the serve command takes.
func Connect(ctx context.Context, url, game, node string, replicas int) (store.Store, error) {
	s, err := Open(ctx, Options{URL: url, Name: game, Node: node, Replicas: replicas})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func askNode(ctx context.Context, node, holder, code string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, node+store.HoldsPath+holder+"/"+code, nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	_ = response.Body.Close()
	return response.StatusCode == http.StatusNoContent
}
