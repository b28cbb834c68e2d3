package store

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Finder is a [Store] that knows its replays by their contents, so that a file is stored once however often it is sent.
type Finder interface {
	// FindReplay returns the id of a replay of exactly these bytes, or ErrNotFound. For Prune, the replay counts as
	// stored now.
	FindReplay(ctx context.Context, data []byte) (id string, err error)
}

// sizeIndex needs no file of its own, and so holds for any folder, whatever the operator has copied in or deleted.
// Few replays have the same size, and each is read once, when a file of its size is first looked for.
type sizeIndex struct {
	mu sync.Mutex
	// sums has the hash of each replay of a size, or zero if it has not been read.
	sums map[int64]map[string]uint64
}

// add keeps a hash that is known already, unless it is given one.
func (x *sizeIndex) add(id string, size int64, sum uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.sums == nil {
		x.sums = map[int64]map[string]uint64{}
	}
	if x.sums[size] == nil {
		x.sums[size] = map[string]uint64{}
	}
	if sum != 0 || x.sums[size][id] == 0 {
		x.sums[size][id] = sum
	}
}

func (x *sizeIndex) remove(id string, size int64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if delete(x.sums[size], id); len(x.sums[size]) == 0 {
		delete(x.sums, size)
	}
}

func (x *sizeIndex) ofSize(size int64) map[string]uint64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	return maps.Clone(x.sums[size])
}

// FindReplay implements [Finder].
func (f *Folder) FindReplay(ctx context.Context, data []byte) (string, error) {
	size, wanted := int64(len(data)), xxhash.Sum64(data)
	for id, sum := range f.sizes.ofSize(size) {
		if sum != 0 && sum != wanted {
			continue
		}
		stored, err := f.Replay(ctx, id)
		switch {
		case errors.Is(err, ErrNotFound):
			f.sizes.remove(id, size)
		case err != nil: // One unreadable file is no reason to refuse another.
		case bytes.Equal(stored, data):
			// If its age cannot be renewed, a second copy is better than a link that is about to end.
			if os.Chtimes(f.path(replaysDir, id+".rtk"), time.Time{}, time.Now()) == nil {
				return id, nil
			}
		default:
			f.sizes.add(id, size, xxhash.Sum64(stored))
		}
	}
	return "", ErrNotFound
}
