package builds

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/replay/builds/sandbox"
	"github.com/retick/retick/replay/builds/work"
)

const (
	// SandboxBytes bounds the memory of one job under kept rules.
	SandboxBytes = 1 << 30
	// Slowdown is how many times its native limit a job gets under kept rules. BenchmarkKeptRules in
	// cmd/internal/site measures what they need.
	Slowdown = 40
	// CompileTime bounds the compiling of a build's rules, which takes three seconds for the racing game's.
	CompileTime = 2 * time.Minute
)

// Rules are a build's rules. They are plain data, so that another process can run them.
type Rules struct {
	Build string
	Code  []byte
	// CacheDir, if set, keeps their machine code from one process to the next.
	CacheDir string
	// Cores is how many may compile them, if more than two.
	Cores int
}

// Program is rules that are ready for jobs. It is safe for concurrent use.
type Program struct{ compiled *sandbox.Program }

// compiling has one place, so that builds take turns.
var compiling = make(chan struct{}, 1)

// Compile returns ctx's error if that ends first, and otherwise fails with a [*DamagedError].
func (r Rules) Compile(ctx context.Context) (*Program, error) {
	select {
	case compiling <- struct{}{}:
		defer func() { <-compiling }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	compiled, err := sandbox.Compile(ctx, r.Code, sandbox.Options{MemoryBytes: SandboxBytes, CacheDir: r.CacheDir, Cores: r.Cores})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, &DamagedError{r.Build, err}
	}
	return &Program{compiled}, nil
}

// Do runs a job. One that passes its limit is Slow.
func (p *Program) Do(ctx context.Context, job work.Job, limit time.Duration) (work.Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out, err := p.compiled.Do(limited, job)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return work.Outcome{Problem: fmt.Sprintf("its build takes more than %v to rerun it", limit), Slow: true}, nil
	}
	return out, err
}

// Rules returns ErrNoRules if the build has none.
func (b *Build) Rules() (Rules, error) {
	if b.rules == nil {
		return Rules{}, ErrNoRules
	}
	return Rules{Build: b.ID, Code: b.rules}, nil
}

// Do runs a job under the build's rules, in this process. The first one also waits for them to be compiled, which the
// limit does not count.
func (b *Build) Do(ctx context.Context, job work.Job, limit time.Duration) (work.Outcome, error) {
	program, err := b.compile(ctx)
	if err != nil {
		return work.Outcome{}, err
	}
	return program.Do(ctx, job, limit)
}

func (b *Build) compile(ctx context.Context) (*Program, error) {
	select {
	case b.compileTurn <- struct{}{}:
		defer func() { <-b.compileTurn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	rules, err := b.Rules()
	if err == nil && b.program == nil {
		b.program, err = rules.Compile(ctx)
	}
	return b.program, err
}
