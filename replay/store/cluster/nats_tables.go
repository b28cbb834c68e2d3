package cluster

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

// markerTime is how long the mark of a removed key stays.
const markerTime = time.Second

func (b *backend) Set(ctx context.Context, table shared.Table, key, value string) (uint64, error) {
	revision, err := b.tables[table].PutString(ctx, key, value)
	if table == shared.Nodes {
		b.noteBeat(err)
	}
	return revision, b.explain(err)
}

func (b *backend) Get(ctx context.Context, table shared.Table, key string) (string, error) {
	entry, err := b.tables[table].Get(ctx, key)
	if err != nil {
		return "", b.explain(err)
	}
	return string(entry.Value()), nil
}

func (b *backend) Unset(ctx context.Context, table shared.Table, key string, revision uint64) error {
	if table == shared.Nodes {
		return b.explain(b.tables[table].Delete(ctx, key))
	}
	return b.explain(b.tables[table].Purge(ctx, key, jetstream.LastRevision(revision), jetstream.PurgeTTL(markerTime)))
}

func (b *backend) Entries(ctx context.Context, table shared.Table) (map[string]string, error) {
	watcher, err := b.tables[table].WatchAll(ctx, jetstream.IgnoreDeletes())
	if err != nil {
		return nil, b.explain(err)
	}
	defer func() { go func() { _ = watcher.Stop() }() }() // It waits for the server, and not by ctx.
	values := map[string]string{}
	for entry := range watcher.Updates() {
		if entry == nil {
			return values, nil
		}
		values[entry.Key()] = string(entry.Value())
	}
	return nil, b.explain(cmp.Or(ctx.Err(), io.ErrUnexpectedEOF))
}
