package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/retick/retick/replay/store/internal/durable"
)

const buildsDir, buildExtension = "builds", ".zip"

// Builds is the shelf on which a [Store] keeps the builds that have been deployed on it. They count in Used, and Prune
// never deletes one. A server whose store has no such shelf keeps none.
type Builds interface {
	// PutBuild stores an archive, whole or not at all, in place of any that has its name.
	PutBuild(ctx context.Context, name string, archive []byte) error
	// Build, DescribeBuild and RemoveBuild return ErrNotFound if there is none of that name.
	Build(ctx context.Context, name string) ([]byte, error)
	DescribeBuild(ctx context.Context, name string) (BuildInfo, error)
	RemoveBuild(ctx context.Context, name string) error
	ListBuilds(ctx context.Context) ([]BuildInfo, error)
}

// BuildInfo describes a stored build.
type BuildInfo struct {
	Name   string
	Bytes  int64
	Stored time.Time
}

// BuildsIn returns the builds of a data folder. It takes no lock, so a server may be running on the folder.
func BuildsIn(dir string) Builds { return folderBuilds(dir) }

type folderBuilds string

func (f folderBuilds) buildPath(name string) (string, error) {
	return filepath.Join(string(f), buildsDir, name+buildExtension), CheckName(name)
}

func (f folderBuilds) PutBuild(_ context.Context, name string, archive []byte) error {
	path, err := f.buildPath(name)
	if err != nil {
		return err
	}
	return durable.Replace(filepath.Join(string(f), tempDir), path, archive)
}

func (f folderBuilds) Build(_ context.Context, name string) ([]byte, error) {
	path, err := f.buildPath(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return data, notFound(err)
}

func (f folderBuilds) DescribeBuild(_ context.Context, name string) (BuildInfo, error) {
	path, err := f.buildPath(name)
	if err != nil {
		return BuildInfo{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return BuildInfo{}, notFound(err)
	}
	return BuildInfo{name, info.Size(), info.ModTime()}, nil
}

func (f folderBuilds) RemoveBuild(ctx context.Context, name string) error {
	if _, err := f.DescribeBuild(ctx, name); err != nil {
		return err
	}
	path, _ := f.buildPath(name) // It has been described.
	return durable.Remove(path)
}

func (f folderBuilds) ListBuilds(ctx context.Context) (builds []BuildInfo, err error) {
	entries, err := os.ReadDir(filepath.Join(string(f), buildsDir))
	if errors.Is(err, fs.ErrNotExist) {
		// No server that keeps builds has run on it.
		_, err = os.Stat(string(f))
	}
	for _, entry := range entries {
		name, isBuild := strings.CutSuffix(entry.Name(), buildExtension)
		if info, err := f.DescribeBuild(ctx, name); isBuild && err == nil {
			builds = append(builds, info)
		}
	}
	return builds, err
}

// PutBuild implements [Builds].
func (f *Folder) PutBuild(ctx context.Context, name string, archive []byte) error {
	defer f.countBuilds(ctx)
	return f.folderBuilds.PutBuild(ctx, name, archive)
}

// RemoveBuild implements [Builds].
func (f *Folder) RemoveBuild(ctx context.Context, name string) error {
	defer f.countBuilds(ctx)
	return f.folderBuilds.RemoveBuild(ctx, name)
}

func (f *Folder) countBuilds(ctx context.Context) {
	builds, _ := f.ListBuilds(ctx) // What cannot be listed cannot be counted.
	used := int64(0)
	for _, build := range builds {
		used += onDisk(build.Bytes)
	}
	f.usedByBuilds.Store(used)
}
