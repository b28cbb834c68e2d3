package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
)

// lookEvery is how often the source is looked at. An editor's several writes of one save fit between two looks.
const lookEvery = 40 * time.Millisecond

// Loop compiles a game's server and its programs again whenever their source changes.
type Loop struct {
	// Server is the compiled server, and Compiled the folder for [Options.Compiled].
	Server, Compiled string

	compiler compiler
	lock     *flock.Flock
	// watched are the files, and the folders in which new ones would appear.
	watched []string
	// seen is of the source that was last compiled, and built of what came of it.
	seen, built uint64
}

// OpenLoop finds the running program's source. Close the loop.
func OpenLoop(ctx context.Context, options Options) (*Loop, error) {
	src, err := findSource(ctx, options.Dir)
	if err != nil {
		return nil, err
	}
	cacheDir, err := src.cacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cacheDir, "loop")
	// Windows runs only files that end in .exe, and the others do not mind.
	l := &Loop{Server: filepath.Join(dir, "server.exe"), Compiled: filepath.Join(dir, "programs"), lock: flock.New(dir + ".lock")}
	// Most of a round is linking, which this makes a sixth quicker for a tenth more memory.
	l.compiler = compiler{source: src, options: options, output: l.Compiled, workDir: dir, tuning: []string{"GOGC=400"}}
	if locked, err := l.lock.TryLock(); !locked {
		return nil, cmp.Or(err, fmt.Errorf("another server is watching %s", src.dir))
	}
	if err := os.MkdirAll(l.Compiled, 0o700); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.compiler.followProgram(ctx)
	l.list(ctx)
	return l, nil
}

// Close lets another loop watch the source.
func (l *Loop) Close() error { return l.lock.Close() }

// Compile builds everything at once, and reports whether anything came out otherwise than the last time.
func (l *Loop) Compile(ctx context.Context) (changed bool, err error) {
	var paths map[string]string
	// A save meanwhile could leave the server on other rules than its client.
	for again := true; again && ctx.Err() == nil; again = stamp(l.watched) != l.seen {
		l.seen = stamp(l.watched)
		server := make(chan error, 1)
		go func() { server <- l.compileServer(ctx) }()
		paths, err = l.compiler.run(ctx)
		err = cmp.Or(<-server, err)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return false, err
	}
	if script := paths["wasm_exec.js"]; script != "" {
		data, err := os.ReadFile(script)
		if err == nil {
			err = os.WriteFile(filepath.Join(l.Compiled, "wasm_exec.js"), data, 0o600)
		}
		if err != nil {
			return false, err
		}
	}
	// The go command touches an output that it leaves alone, so times say nothing here.
	hash := xxhash.New()
	for _, path := range append(slices.Sorted(maps.Values(paths)), l.Server) {
		data, err := os.ReadFile(path)
		if err != nil {
			return false, err
		}
		_, _ = hash.Write(data) // It never fails.
	}
	changed, l.built = hash.Sum64() != l.built, hash.Sum64()
	return changed, nil
}

// compileServer keeps the running program's tags and compiler flags, and leaves out all that it can to link sooner.
func (l *Loop) compileServer(ctx context.Context) error {
	tags := strings.Join(append(splitTags(linkedWith("-tags")), releaseTag), ",")
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-tags=" + tags, "-o", l.Server}
	if flags := linkedWith("-gcflags"); flags != "" {
		args = append(args, "-gcflags="+flags)
	}
	_, err := l.compiler.goCommand(ctx, l.compiler.tuning, append(args, ".")...)
	if err != nil && ctx.Err() == nil {
		return &CompileError{Program: "the server", Output: err.Error(), target: runtime.GOOS}
	}
	return err
}

// Wait returns once the source is no longer what Compile last saw, or with ctx's error.
func (l *Loop) Wait(ctx context.Context) error {
	// The last change may have imported another package. Asking can wait until the pages have loaded.
	relist := time.After(2 * time.Second)
	for last := l.seen; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-relist:
			before := l.watched
			if l.list(ctx); stamp(before) != l.seen {
				return nil
			}
			l.seen = stamp(l.watched)
			last = l.seen
		case <-time.After(lookEvery):
			now := stamp(l.watched)
			if now != l.seen && now == last {
				return nil
			}
			last = now
		}
	}
}

// list finds the source outside the module cache and the standard library. If it cannot, what was watched stays so.
func (l *Loop) list(ctx context.Context) {
	const local = `{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{.GoMod}}{{"\n"}}{{$.Dir}}{{"\n"}}` +
		`{{range $.GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range $.IgnoredGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}` +
		`{{range $.EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}{{end}}`
	args := []string{"list", "-e", "-deps", "-f", local}
	server, err := l.compiler.goCommand(ctx, nil, append(args, ".")...)
	var clients string
	if programs := slices.Collect(maps.Values(l.compiler.options.Programs)); err == nil && len(programs) > 0 {
		clients, err = l.compiler.goCommand(ctx, wasmEnv, slices.Concat(args, l.compiler.clientFlags(), []string{"--"}, programs)...)
	}
	if err == nil {
		l.watched = slices.Compact(slices.Sorted(strings.SplitSeq(server+"\n"+clients, "\n")))
	} else if l.watched == nil {
		l.watched = []string{l.compiler.dir, filepath.Join(l.compiler.dir, "go.mod")}
	}
}

func stamp(paths []string) uint64 {
	hash := xxhash.New()
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			// Its own time would change with a data folder, a log or an editor's files.
			names, _ := fs.Glob(os.DirFS(path), "*.go") // The pattern is valid.
			_, _ = fmt.Fprintln(hash, path, names)
		} else if err == nil {
			_, _ = fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano()) // It never fails.
		}
	}
	return hash.Sum64()
}
