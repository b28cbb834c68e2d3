// Package sandbox runs a game's rules that were compiled for wasip1. They get their standard streams, the clock and
// randomness, and no file, socket or variable of the environment. It serves the gate and kept builds, and any release
// may change it.
package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/builds/work"
)

const (
	pageBytes = 64 << 10
	// maxOutcomeBytes is room for the largest upload, and for every field of a large state.
	maxOutcomeBytes = 128 << 20
	// maxComplaintBytes holds the start of a crash, which names its cause.
	maxComplaintBytes = 300
)

// Options are those of [Compile].
type Options struct {
	// MemoryBytes bounds one run's memory. Zero means all that WebAssembly can address.
	MemoryBytes int
	// CacheDir, if set, keeps the machine code for another process.
	CacheDir string
	// Cores is how many may compile it, if more than two.
	Cores int
}

// Program is a compiled module. It is safe for concurrent use, and its memory is freed once nothing refers to it.
type Program struct {
	engine   wazero.Runtime
	compiled wazero.CompiledModule
}

// Compile takes a few seconds for a game's rules, unless they are in the cache. It stops soon after ctx ends.
func Compile(ctx context.Context, code []byte, options Options) (*Program, error) {
	// Compiled code cannot be preempted, so without CloseOnContextDone an endless
	// loop in the rules would stop this process's garbage collector, and so all of it.
	config := wazero.NewRuntimeConfig().WithCloseOnContextDone(true)
	if options.MemoryBytes > 0 {
		config = config.WithMemoryLimitPages(uint32(options.MemoryBytes / pageBytes))
	}
	if options.CacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(options.CacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	p := &Program{engine: wazero.NewRuntimeWithConfig(ctx, config)}
	runtime.AddCleanup(p, func(engine wazero.Runtime) { _ = engine.Close(context.Background()) }, p.engine)
	_, err := wasi_snapshot_preview1.Instantiate(ctx, p.engine)
	if err == nil {
		// With one worker, wazero never looks at the context.
		p.compiled, err = p.engine.CompileModule(experimental.WithCompilationWorkers(ctx, max(options.Cores, 2)), code)
	}
	return p, err
}

// Run runs the program once, in memory of its own, until it exits or ctx ends.
func (p *Program) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	defer runtime.KeepAlive(p)
	sleep := func(nanoseconds int64) {
		select {
		case <-time.After(time.Duration(nanoseconds)):
		case <-ctx.Done():
		}
	}
	// By default wazero fakes the clock and randomness, which would hide a game's use of them from the gate.
	config := wazero.NewModuleConfig().WithName("").WithArgs(append([]string{"runner"}, args...)...).
		WithStdin(stdin).WithStdout(stdout).WithStderr(stderr).
		WithSysWalltime().WithSysNanotime().WithNanosleep(sleep).WithRandSource(rand.Reader)
	module, err := p.engine.InstantiateModule(ctx, p.compiled, config)
	if err != nil {
		return err
	}
	return module.Close(ctx)
}

// ErrCrashed means that a program ended without an answer, as when it runs out of memory.
var ErrCrashed = errors.New("the kept rules stopped")

// Do has a kept build do a job. If ctx ends first, the error is ctx's.
func (p *Program) Do(ctx context.Context, job work.Job) (out work.Outcome, err error) {
	encoded, err := wire.Marshal(job)
	if err != nil {
		return out, err
	}
	stdout, stderr := &Excerpt{Limit: maxOutcomeBytes}, &Excerpt{Limit: maxComplaintBytes}
	err = p.Run(ctx, []string{work.Argument}, bytes.NewReader(encoded), stdout, stderr)
	if err != nil && ctx.Err() != nil {
		return out, ctx.Err()
	}
	if _, answer, marked := strings.Cut(stdout.String(), work.Mark); err == nil && marked {
		err = wire.Unmarshal([]byte(answer), &out)
	} else if err == nil {
		err = errors.New("it gave no answer")
	}
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return work.Outcome{}, fmt.Errorf("%w: %s", ErrCrashed, strings.Join(strings.Fields(cause+" "+stderr.String()), " "))
	}
	return out, nil
}
