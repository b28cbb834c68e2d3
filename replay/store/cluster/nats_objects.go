package cluster

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

// storedKey, in an object's metadata, keeps the age of a replay that was copied in from a folder.
const storedKey = "stored"

func (b *backend) shelfStream(shelf shared.Shelf) string { return "OBJ_" + b.bucket(string(shelf)) }

func objectOf(info *jetstream.ObjectInfo) shared.Object {
	stored, err := time.Parse(time.RFC3339Nano, info.Metadata[storedKey])
	if err != nil {
		stored = info.ModTime
	}
	digest, _ := jetstream.DecodeObjectDigest(info.Digest) // One that is removed has none.
	return shared.Object{Name: info.Name, Digest: hex.EncodeToString(digest), Stored: stored, Removed: info.Deleted}
}

func (b *backend) Put(ctx context.Context, shelf shared.Shelf, name string, data []byte, stored time.Time) error {
	meta := jetstream.ObjectMeta{Name: name, Metadata: map[string]string{storedKey: stored.UTC().Format(time.RFC3339Nano)}}
	_, err := b.shelves[shelf].Put(ctx, meta, bytes.NewReader(data))
	return b.explain(err)
}

func (b *backend) Read(ctx context.Context, name string) ([]byte, error) {
	data, err := b.shelves[shared.Replays].GetBytes(ctx, name)
	return data, b.explain(err)
}

func (b *backend) Describe(ctx context.Context, name string) (shared.Object, error) {
	info, err := b.shelves[shared.Replays].GetInfo(ctx, name, jetstream.GetObjectInfoShowDeleted())
	if err != nil {
		return shared.Object{}, b.explain(err)
	}
	return objectOf(info), nil
}

func (b *backend) Renew(ctx context.Context, name string) error {
	return b.explain(b.shelves[shared.Replays].UpdateMeta(ctx, name, jetstream.ObjectMeta{Name: name}))
}

func (b *backend) Remove(ctx context.Context, name string) error {
	return b.explain(b.shelves[shared.Replays].Delete(ctx, name))
}

func (b *backend) List(ctx context.Context) (objects []shared.Object, err error) {
	infos, err := b.list(ctx, shared.Replays)
	for _, info := range infos {
		objects = append(objects, objectOf(info))
	}
	return objects, err
}

func (b *backend) list(ctx context.Context, shelf shared.Shelf) ([]*jetstream.ObjectInfo, error) {
	infos, err := b.shelves[shelf].List(ctx, jetstream.ListObjectsShowDeleted())
	if ctx.Err() != nil {
		err = ctx.Err() // The library can take a watcher that ctx has closed for the end of the list.
	} else if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return nil, nil
	}
	return infos, b.explain(err)
}

func (b *backend) Used(ctx context.Context) (used int64, err error) {
	for shelf := range b.shelves {
		stream, err := b.js.Stream(ctx, b.shelfStream(shelf))
		if err != nil {
			return 0, b.explain(err)
		}
		used += int64(stream.CachedInfo().State.Bytes)
	}
	return used, nil
}
