package target

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	runnerPackage = "github.com/retick/retick/gate/runner"
	lockRetry     = 50 * time.Millisecond
)

// A Source is a runner's main package, with the folders that its builds go to.
type Source struct {
	dir, importPath, goroot string
	// cacheDir keeps the newest build for each target, and workDir is this run's own.
	cacheDir, workDir string
	// games are set if the runner is generated, and buildFlags then tell the go command of it.
	games      []gameVariable
	buildFlags []string

	// usesFloats asks the game, the first time that a target needs to know.
	usesFloats func() bool

	mutex    sync.Mutex
	cleanups []func()
}

// Open finds the package named runner as the go command would from the first of
// dirs that has it. The caller must close the source.
func Open(ctx context.Context, runner string, dirs []string) (*Source, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("the gate compiles the game for each target, and there is no go command on PATH: " +
			"install Go from https://go.dev/dl/, or use `replay verify` to check this build alone")
	}
	s, err := locate(ctx, runner, dirs[0])
	for _, dir := range dirs[1:] {
		if err == nil {
			break
		}
		if found, failure := locate(ctx, runner, dir); failure == nil {
			s, err = found, nil
		}
	}
	if err != nil {
		return nil, err
	}
	goroot, err := s.goCommand(ctx, nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	s.goroot = strings.TrimSpace(string(goroot))
	s.usesFloats = sync.OnceValue(func() bool { return s.askAboutFloats(ctx) })

	userCache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	s.cacheDir = filepath.Join(userCache, "retick", "gate", url.QueryEscape(s.importPath))
	if err := os.MkdirAll(s.cacheDir, 0o700); err != nil {
		return nil, err
	}
	if s.workDir, err = os.MkdirTemp(s.cacheDir, "run"); err != nil || s.games == nil {
		return s, err
	}
	overlay, err := s.writeRunner()
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.buildFlags = []string{overlay}
	return s, nil
}

// locate resolves runner, or with none given finds the module's only one. Where there is none, it finds the games for
// which to generate one.
func locate(ctx context.Context, runner, dir string) (*Source, error) {
	s := &Source{dir: dir}
	const describe = `{{if eq .Name "main"}}{{range .Imports}}{{if eq . "` + runnerPackage + `"}}{{$.ImportPath}}{{end}}{{end}}{{end}}`
	args := []string{"list", "-f", describe, "--", runner}
	if runner == "" {
		args = []string{"list", "-e", "-f", describe, "work"}
	}
	listing, err := s.goCommand(ctx, nil, args...)
	if err != nil {
		return nil, fmt.Errorf("the gate compiles the game and cannot find its source, so run it inside the game's module: %s",
			strings.Join(strings.Fields(err.Error()), " "))
	}
	switch found := strings.Fields(string(listing)); len(found) {
	case 0:
		if s.games, err = s.findGames(ctx, cmp.Or(runner, "work")); err != nil {
			return nil, err
		}
		if s.games == nil {
			return nil, fmt.Errorf("no runner in %s, and no game to make one for: declare `var Game = core.Must(...)` outside package main, "+
				"or name a main package that calls Main in %s", cmp.Or(runner, "this module"), runnerPackage)
		}
		s.importPath = s.games[0].importPath + "/" + generatedDir
		return s, nil
	case 1:
		s.importPath = found[0]
		return s, nil
	default:
		return nil, fmt.Errorf("there are several runners, so name one: %s", strings.Join(found, ", "))
	}
}

// Close frees what the source's runners hold, and removes this run's files.
func (s *Source) Close() error {
	for _, cleanup := range s.cleanups {
		cleanup()
	}
	return os.RemoveAll(s.workDir)
}

func (s *Source) onClose(cleanup func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

func (s *Source) wasmExec() string { return filepath.Join(s.goroot, "lib", "wasm", "wasm_exec.js") }

func (s *Source) goCommand(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = s.dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"CGO_ENABLED=0"}, env)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return nil, errors.New(string(bytes.TrimSpace(failed.Stderr)))
	}
	return out, err
}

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
	if _, err := s.goCommand(ctx, t.env, args...); err != nil {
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
