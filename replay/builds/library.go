package builds

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
)

const (
	// OpenAtOnce is how many builds stay unpacked and compiled. Each takes up to a hundred megabytes.
	OpenAtOnce = 4
	// KeptDrafts is how many builds of the author's loop are kept.
	KeptDrafts = 8
	// draftSuffix ends the name under which a draft is stored, so that it can never replace a build that was deployed.
	draftSuffix = "draft"
)

// Library is the builds in a store. It is safe for concurrent use.
type Library struct {
	shelf store.Builds
	// turn has one place, which guards open.
	turn chan struct{}
	// open has the most recently used last.
	open []opened
}

type opened struct {
	store.BuildInfo
	build *Build
	err   error
}

// NewLibrary returns the builds on a shelf.
func NewLibrary(shelf store.Builds) *Library {
	return &Library{shelf: shelf, turn: make(chan struct{}, 1)}
}

// Entry describes a kept build.
type Entry struct {
	ID    string
	Bytes int64
	Kept  time.Time
	// Draft is set for a build of the author's loop.
	Draft bool
}

// List returns the builds, oldest first.
func (l *Library) List(ctx context.Context) (entries []Entry, err error) {
	stored, err := l.shelf.ListBuilds(ctx)
	for _, info := range stored {
		id, draft := strings.CutSuffix(info.Name, draftSuffix)
		entries = append(entries, Entry{id, info.Bytes, info.Stored, draft})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(a.Kept.Compare(b.Kept), cmp.Compare(a.ID, b.ID)) })
	return entries, err
}

// Keep stores a build's archive, in place of any of that name. Keeping a draft removes the oldest drafts.
func (l *Library) Keep(ctx context.Context, id string, archive []byte, draft bool) error {
	if !draft {
		// A restart leaves it with the time at which it was first kept.
		if kept, err := l.shelf.Build(ctx, id); err == nil && bytes.Equal(kept, archive) {
			return nil
		}
		if err := l.shelf.PutBuild(ctx, id, archive); err != nil {
			return err
		}
		return ignoreMissing(l.shelf.RemoveBuild(ctx, id+draftSuffix))
	}
	if _, err := l.shelf.DescribeBuild(ctx, id); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err := l.shelf.PutBuild(ctx, id+draftSuffix, archive); err != nil {
		return err
	}
	entries, err := l.List(ctx)
	drafts := slices.DeleteFunc(entries, func(e Entry) bool { return !e.Draft || e.ID == id })
	for _, old := range drafts[:max(len(drafts)+1-KeptDrafts, 0)] {
		err = errors.Join(err, ignoreMissing(l.shelf.RemoveBuild(ctx, old.ID+draftSuffix)))
	}
	return err
}

func ignoreMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// Withdraw removes a build, or returns an [*UnknownError].
func (l *Library) Withdraw(ctx context.Context, id string) error {
	if _, err := l.describe(ctx, id); err != nil {
		return err
	}
	return errors.Join(ignoreMissing(l.shelf.RemoveBuild(ctx, id)), ignoreMissing(l.shelf.RemoveBuild(ctx, id+draftSuffix)))
}

// Check returns an [*UnknownError] unless a build is kept. It reads none of it.
func (l *Library) Check(ctx context.Context, id string) error {
	_, err := l.describe(ctx, id)
	return err
}

func (l *Library) describe(ctx context.Context, id string) (store.BuildInfo, error) {
	if id == "" || strings.HasSuffix(id, draftSuffix) {
		return store.BuildInfo{}, &UnknownError{id}
	}
	info, err := l.shelf.DescribeBuild(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		info, err = l.shelf.DescribeBuild(ctx, id+draftSuffix)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = &UnknownError{id}
	}
	return info, err
}

// Open returns a build, an [*UnknownError], a [*DamagedError] or the store's error. It asks the store each time, so a
// build that is withdrawn or mended is noticed at once.
func (l *Library) Open(ctx context.Context, id string) (*Build, error) {
	info, err := l.describe(ctx, id)
	if err != nil {
		return nil, err
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	found := opened{BuildInfo: info}
	if i := slices.IndexFunc(l.open, func(o opened) bool {
		return o.Name == info.Name && o.Bytes == info.Bytes && o.Stored.Equal(info.Stored)
	}); i >= 0 {
		found = l.open[i]
	} else if archive, err := l.shelf.Build(ctx, info.Name); errors.Is(err, store.ErrNotFound) {
		return nil, &UnknownError{id}
	} else if err != nil {
		return nil, err
	} else {
		found.build, found.err = Unpack(id, archive)
	}
	l.open = slices.DeleteFunc(l.open, func(o opened) bool { return o.Name == info.Name })
	l.open = append(slices.Delete(l.open, 0, max(len(l.open)+1-OpenAtOnce, 0)), found)
	return found.build, found.err
}

// ErrNoneReruns is Search's error once it has tried every build.
var ErrNoneReruns = errors.New("it names no build, and none of those that are kept reruns it")

// Search finds a build that reruns a replay which names none: one from before builds were kept, or from a desktop.
// The limit is for each build. Those that cannot be run are passed over.
func (l *Library) Search(ctx context.Context, file []byte, limit time.Duration) (*Build, error) {
	entries, err := l.List(ctx)
	if err != nil {
		return nil, err
	}
	// The first that was kept is the nearest to what ran before any were. After it the newest are the likeliest.
	slices.Reverse(entries[min(1, len(entries)):])
	for _, entry := range entries {
		var out work.Outcome
		build, err := l.Open(ctx, entry.ID)
		if err == nil {
			out, err = build.Do(ctx, work.Job{Kind: work.Rerun, Replay: file}, limit)
		}
		if err == nil && out.Problem == "" {
			return build, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return nil, ErrNoneReruns
}
