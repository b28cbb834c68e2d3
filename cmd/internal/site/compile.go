package site

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
)

const (
	lockRetry = 50 * time.Millisecond
	// quietBuild is longer than a build that has nothing to do.
	quietBuild = 2 * time.Second
)

var wasmEnv = []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"}

// compile returns the programs, and the toolchain's own script that runs them.
func compile(ctx context.Context, options Options) (fstest.MapFS, error) {
	src, err := findSource(ctx, options.Dir)
	if err != nil {
		return nil, err
	}
	cacheDir, err := src.cacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is no folder to compile the browser's client into: %w", err)
	}
	lock := flock.New(filepath.Join(cacheDir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	defer lock.Close()

	if changed := src.changedSinceLinking(ctx); changed != "" && options.Dir == "" {
		_, _ = fmt.Fprintf(options.Notices, "%s is newer than this program. If the rules have changed, build the program again, "+
			"or its players will run other rules than it does.\n", changed)
	}
	slow := time.AfterFunc(quietBuild, func() {
		_, _ = fmt.Fprintln(options.Notices, "Compiling the browser's client. The first time takes up to a minute.")
	})
	defer slow.Stop()

	goroot, err := src.goCommand(ctx, nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	paths := map[string]string{"wasm_exec.js": filepath.Join(goroot, "lib", "wasm", "wasm_exec.js")}
	for _, name := range slices.Sorted(maps.Keys(options.Programs)) {
		paths[name] = filepath.Join(cacheDir, name)
		if err := src.build(ctx, options.Programs[name], paths[name], options.BuildFlags); err != nil {
			return nil, err
		}
	}
	files := fstest.MapFS{}
	for name, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	return files, nil
}

// cacheDir is the source's own, so that two checkouts do not undo each other's builds.
func (s source) cacheDir() (string, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(userCache, "retick", "site", fmt.Sprintf("%s-%016x", filepath.Base(s.dir), xxhash.Sum64String(s.dir)))
	return dir, os.MkdirAll(dir, 0o700)
}

// build relies on the go command to leave an output alone that is up to date. -buildmode=exe refuses a package that
// is not a main, and -trimpath keeps this machine's folders from players.
func (s source) build(ctx context.Context, program, output string, flags []string) error {
	build := []string{"build", "-buildmode=exe", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output}
	_, err := s.goCommand(ctx, wasmEnv, slices.Concat(build, flags, []string{"--", program})...)
	if err != nil && ctx.Err() == nil {
		return &CompileError{Program: program, Output: err.Error()}
	}
	return err
}

// CompileError is the compiler's refusal of a program.
type CompileError struct {
	Program string
	// Output is what the go command printed, in lines.
	Output string
}

func (e *CompileError) Error() string {
	return e.Program + " does not compile for the browser:\n" + e.Output
}
