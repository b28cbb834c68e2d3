package cluster

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

// copyTime is for one build to go from the data folder into NATS.
const copyTime = time.Minute

var _ store.Builds = (*Store)(nil)

func (s *Store) buildShelf() jetstream.ObjectStore { return s.backend.shelves[shared.Builds] }

// PutBuild implements [store.Builds]. As with replays, the data folder has a copy, for a NATS that loses data.
func (s *Store) PutBuild(ctx context.Context, name string, archive []byte) error {
	if err := store.CheckName(name); err != nil {
		return err
	}
	err := s.backend.Put(ctx, shared.Builds, name, archive, time.Now())
	if copies := s.buildCopies.Load(); copies != nil {
		err = errors.Join(err, (*copies).PutBuild(ctx, name, archive))
	}
	return err
}

// Build implements [store.Builds]. It leaves a copy in the data folder, since another node may have put the build.
func (s *Store) Build(ctx context.Context, name string) ([]byte, error) {
	if _, err := s.DescribeBuild(ctx, name); err != nil {
		return nil, err
	}
	archive, err := s.buildShelf().GetBytes(ctx, name)
	if copies := s.buildCopies.Load(); copies != nil {
		switch copied, missing := (*copies).Build(ctx, name); {
		case err != nil && missing == nil:
			return copied, nil
		case err == nil && !bytes.Equal(copied, archive):
			_ = (*copies).PutBuild(ctx, name, archive) // A full disk must not keep a build from its players.
		}
	}
	return archive, s.backend.explain(err)
}

// DescribeBuild implements [store.Builds].
func (s *Store) DescribeBuild(ctx context.Context, name string) (store.BuildInfo, error) {
	if err := store.CheckName(name); err != nil {
		return store.BuildInfo{}, err
	}
	info, err := s.buildShelf().GetInfo(ctx, name, jetstream.GetObjectInfoShowDeleted())
	switch copies := s.buildCopies.Load(); {
	case errors.Is(err, jetstream.ErrObjectNotFound) && copies != nil:
		return (*copies).DescribeBuild(ctx, name) // It has yet to go into NATS.
	case err != nil:
		return store.BuildInfo{}, s.backend.explain(err)
	case info.Deleted:
		return store.BuildInfo{}, store.ErrNotFound
	}
	return buildInfoOf(info), nil
}

func buildInfoOf(info *jetstream.ObjectInfo) store.BuildInfo {
	return store.BuildInfo{Name: info.Name, Bytes: int64(info.Size), Stored: objectOf(info).Stored}
}

// RemoveBuild implements [store.Builds]. Each server removes its copy when it next prunes.
func (s *Store) RemoveBuild(ctx context.Context, name string) error {
	if _, err := s.DescribeBuild(ctx, name); err != nil {
		return err
	}
	return s.backend.explain(s.buildShelf().Delete(ctx, name))
}

// ListBuilds implements [store.Builds].
func (s *Store) ListBuilds(ctx context.Context) (builds []store.BuildInfo, err error) {
	infos, err := s.backend.list(ctx, shared.Builds)
	for _, info := range infos {
		if !info.Deleted {
			builds = append(builds, buildInfoOf(info))
		}
	}
	return builds, err
}

// Prune implements [store.Store]. It also brings the data folder's builds and boards into step with those in NATS.
func (s *Store) Prune(ctx context.Context, cutoff time.Time) (int, error) {
	deleted, err := s.sharedStore.Prune(ctx, cutoff)
	if copies := s.buildCopies.Load(); copies != nil && err == nil {
		err = s.compareBuilds(ctx, *copies)
	}
	if copies := s.boardCopies.Load(); copies != nil && err == nil {
		err = errors.Join(s.restoreBoards(ctx, copies), copies.compact(ctx))
	}
	return deleted, err
}

func (s *Store) compareBuilds(ctx context.Context, copies store.Builds) error {
	local, err := copies.ListBuilds(ctx)
	if err != nil || len(local) == 0 {
		return err
	}
	listing, cancel := context.WithTimeout(ctx, copyTime)
	defer cancel()
	infos, err := s.backend.list(listing, shared.Builds)
	if err != nil {
		return err
	}
	for _, build := range local {
		switch i := slices.IndexFunc(infos, func(info *jetstream.ObjectInfo) bool { return info.Name == build.Name }); {
		case i < 0:
			err = errors.Join(err, s.copyBuildIn(ctx, copies, build))
		case infos[i].Deleted && infos[i].ModTime.After(build.Stored):
			err = errors.Join(err, copies.RemoveBuild(ctx, build.Name))
		}
	}
	return err
}

func (s *Store) copyBuildIn(ctx context.Context, copies store.Builds, build store.BuildInfo) error {
	ctx, cancel := context.WithTimeout(ctx, copyTime)
	defer cancel()
	archive, err := copies.Build(ctx, build.Name)
	if err != nil {
		return err
	}
	return s.backend.Put(ctx, shared.Builds, build.Name, archive, build.Stored)
}
