package target

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/retick/retick/gate/program"
)

const lockRetry = 50 * time.Millisecond

// A Source is a runner's main package, with the folders that its builds go to.
type Source struct {
	dir, importPath, goroot string
	// cacheDir keeps the newest build for each target, and workDir is this run's own.
	cacheDir, workDir string
	// buildFlags tell the go command of a runner that is generated.
	buildFlags []string

	// usesFloats asks the game, the first time that a target needs to know.
	usesFloats func() bool
}

// Open finds the package named runner as the go command would from the first of
// dirs that has it. The caller must close the source.
func Open(ctx context.Context, runner string, dirs []string) (*Source, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("the gate compiles the game for each target, and there is no go command on PATH: " +
			"install Go from https://go.dev/dl/, or use `replay verify` to check this build alone")
	}
	s := &Source{dir: dirs[0]}
	found, err := program.Find(ctx, s.dir, runner)
	for _, dir := range dirs[1:] {
		if err == nil {
			break
		}
		if there, failure := program.Find(ctx, dir, runner); failure == nil {
			s.dir, found, err = dir, there, nil
		}
	}
	if err != nil {
		return nil, err
	}
	s.importPath = found.ImportPath
	if s.goroot, err = program.Go(ctx, s.dir, nil, "env", "GOROOT"); err != nil {
		return nil, err
	}
	s.usesFloats = sync.OnceValue(func() bool { return s.askAboutFloats(ctx) })

	userCache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	s.cacheDir = filepath.Join(userCache, "retick", "gate", url.QueryEscape(s.importPath))
	if err := os.MkdirAll(s.cacheDir, 0o700); err != nil {
		return nil, err
	}
	if s.workDir, err = os.MkdirTemp(s.cacheDir, "run"); err != nil {
		return nil, err
	}
	if s.buildFlags, err = found.Flags(s.workDir); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close removes this run's files.
func (s *Source) Close() error { return os.RemoveAll(s.workDir) }

func (s *Source) wasmExec() string { return filepath.Join(s.goroot, "lib", "wasm", "wasm_exec.js") }

// Build compiles the runner for a target. The go command leaves a cached file
// alone if it is up to date.
func (s *Source) Build(ctx context.Context, t Target) (*Runner, error) {
	load, err := t.find()
	if err != nil {
		return nil, err
	}
	return s.build(ctx, t, load, t.fuses && s.usesFloats())
}

func (s *Source) build(ctx context.Context, t Target, load loader, unfused bool) (*Runner, error) {
	cacheDir := filepath.Join(s.cacheDir, t.build)
	if unfused {
		cacheDir += "-unfused"
	}
	flags, env := t.floatSettings(unfused)
	lock := flock.New(cacheDir + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	defer lock.Close()

	// Windows runs only files that end in .exe, and the others do not mind.
	cached := filepath.Join(cacheDir, "runner.exe")
	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", cached}, s.buildFlags, flags, []string{s.importPath})
	if _, err := program.Go(ctx, s.dir, append([]string{"CGO_ENABLED=0"}, t.env...), args...); err != nil {
		return nil, fmt.Errorf("does not compile: %w", err)
	}
	// Another checkout's gate may replace the cached file, but not this link to it.
	path := filepath.Join(s.workDir, t.Name+".exe")
	if err := os.Link(cached, path); err != nil {
		return nil, err
	}
	launch, err := load(ctx, artifact{path, cacheDir, s, env})
	if err != nil {
		return nil, err
	}
	return &Runner{launch, s.workDir}, nil
}
