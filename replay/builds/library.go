package builds

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/replay/store"
)

const (
	// OpenAtOnce is how many builds stay unpacked and compiled. Each takes up to a hundred megabytes.
	OpenAtOnce = 4
	// unpacksAtOnce keeps a large build from holding up a small one, and leaves the other cores to the matches.
	unpacksAtOnce = 2
	// unpackTime is for a build to come from the store.
	unpackTime = time.Minute
	// KeptDrafts is how many builds of the author's loop are kept.
	KeptDrafts = 8
	// draftSuffix ends the name under which a draft is stored, so that it can never replace a build that was deployed.
	draftSuffix = "draft"
)

// Library is the builds in a store. It is safe for concurrent use.
type Library struct {
	shelf     store.Builds
	unpacking chan struct{}

	mu sync.Mutex
	// open has the most recently used last, and pending those that are on their way.
	open, pending []*opened
}

// opened has its build or its error once done is closed.
type opened struct {
	store.BuildInfo
	done  chan struct{}
	build *Build
	err   error
}

// NewLibrary returns the builds on a shelf.
func NewLibrary(shelf store.Builds) *Library {
	return &Library{shelf: shelf, unpacking: make(chan struct{}, unpacksAtOnce)}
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

// Keep stores a build's archive, in place of any of that name. It returns ErrNoRoom if the store would grow by more than
// room bytes. Keeping a draft removes the oldest drafts.
func (l *Library) Keep(ctx context.Context, id string, archive []byte, draft bool, room int64) error {
	entries, err := l.List(ctx)
	if err != nil {
		return err
	}
	var drafts, replaced []Entry
	for _, entry := range entries {
		switch {
		case entry.ID == id && !entry.Draft && draft:
			return nil
		case entry.ID == id:
			replaced = append(replaced, entry)
		case entry.Draft && draft:
			drafts = append(drafts, entry)
		}
	}
	name := Entry{ID: id, Draft: draft}.name()
	// A restart leaves it with the time at which it was first kept.
	if kept, err := l.shelf.Build(ctx, name); !draft && err == nil && bytes.Equal(kept, archive) {
		return nil
	}
	replaced = append(replaced, drafts[:max(len(drafts)+1-KeptDrafts, 0)]...)
	growth := int64(len(archive))
	for _, entry := range replaced {
		growth -= entry.Bytes
	}
	if growth > max(room, 0) {
		return ErrNoRoom
	}
	if err := l.shelf.PutBuild(ctx, name, archive); err != nil {
		return err
	}
	for _, entry := range replaced {
		if entry.name() != name {
			err = errors.Join(err, ignoreMissing(l.shelf.RemoveBuild(ctx, entry.name())))
		}
	}
	return err
}

func (e Entry) name() string {
	if e.Draft {
		return e.ID + draftSuffix
	}
	return e.ID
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
	found := l.begin(ctx, id, info)
	select {
	case <-found.done:
		return found.build, found.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Archive returns a build's files as [Pack] left them, unchecked.
func (l *Library) Archive(ctx context.Context, id string) (fs.FS, error) {
	data, err := l.shelf.Build(ctx, id)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, &DamagedError{id, err}
	}
	return archive, nil
}

// IsOpen reports whether Open would be likely to find a build unpacked, or being unpacked.
func (l *Library) IsOpen(id string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	isIt := func(o *opened) bool { return strings.TrimSuffix(o.Name, draftSuffix) == id }
	return slices.ContainsFunc(l.open, isIt) || slices.ContainsFunc(l.pending, isIt)
}

// begin starts to unpack a build unless that has been done. No one caller can cancel it for the others.
func (l *Library) begin(ctx context.Context, id string, info store.BuildInfo) *opened {
	l.mu.Lock()
	defer l.mu.Unlock()
	isIt := func(o *opened) bool {
		return o.Name == info.Name && o.Bytes == info.Bytes && o.Stored.Equal(info.Stored)
	}
	if i := slices.IndexFunc(l.open, isIt); i >= 0 {
		return l.use(l.open[i])
	}
	if i := slices.IndexFunc(l.pending, isIt); i >= 0 {
		return l.pending[i]
	}
	o := &opened{BuildInfo: info, done: make(chan struct{})}
	l.pending = append(l.pending, o)
	go func() {
		defer close(o.done)
		o.build, o.err = l.unpack(context.WithoutCancel(ctx), id, info.Name)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pending = slices.DeleteFunc(l.pending, func(other *opened) bool { return other == o })
		if o.err == nil || errors.As(o.err, new(*DamagedError)) {
			l.use(o)
		}
	}()
	return o
}

func (l *Library) use(o *opened) *opened {
	l.open = slices.DeleteFunc(l.open, func(other *opened) bool { return other.Name == o.Name })
	l.open = append(slices.Delete(l.open, 0, max(len(l.open)+1-OpenAtOnce, 0)), o)
	return o
}

func (l *Library) unpack(ctx context.Context, id, name string) (*Build, error) {
	l.unpacking <- struct{}{}
	defer func() { <-l.unpacking }()
	ctx, cancel := context.WithTimeout(ctx, unpackTime)
	defer cancel()
	archive, err := l.shelf.Build(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, &UnknownError{id}
	} else if err != nil {
		return nil, err
	}
	return Unpack(id, archive)
}

// Search returns the first build that suits a replay. It begins with the one that the replay names, if any, and fails
// if that cannot be run. Others that cannot be run are passed over.
func (l *Library) Search(ctx context.Context, named string, suits func(*Build) (bool, error)) (*Build, error) {
	entries, err := l.List(ctx)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == named }); at >= 0 {
		// Its server was ahead of its pages, so the rules that it needs are likeliest to have come next.
		entries = slices.Concat(entries[at:], entries[:at])
	} else if named != "" {
		return nil, &UnknownError{named}
	} else {
		// The first that was kept is the nearest to what ran before any were. After it the newest are the likeliest.
		slices.Reverse(entries[min(1, len(entries)):])
	}
	for _, entry := range entries {
		found := false
		build, err := l.Open(ctx, entry.ID)
		if err == nil {
			found, err = suits(build)
		}
		if err == nil && found {
			return build, nil
		} else if err != nil && !errors.Is(err, ErrCrashed) && (!Unplayable(err) || entry.ID == named) {
			return nil, err
		}
	}
	return nil, ErrNoneReruns
}
