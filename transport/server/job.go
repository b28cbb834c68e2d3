package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/preview"
)

// trialJob is the one kind of job that only today's rules are given.
const trialJob work.Kind = "trial"

// A job is a piece of work on a replay that runs the game's code outside any room. It and its outcome are plain data,
// so that it can be done in another process.
type job struct {
	Kind   work.Kind
	Replay []byte
	Limit  time.Duration
	// Stall, if set, gives a long job up sooner: when it has made no progress for that long.
	Stall time.Duration
	// Kept, if set, are the rules to use in place of today's.
	Kept *builds.Rules
}

type outcome = work.Outcome

// game is the code that jobs run.
type game struct {
	rules   *core.Rules
	preview preview.Func
}

// do calls progress now and then, where it can.
func (g game) do(j job, progress func()) (out outcome) {
	if j.Kept != nil {
		return doUnderKept(j)
	}
	if j.Kind == trialJob {
		defer work.Contain(&out)
		playOn(g.rules, j.Replay)
		return out
	}
	deadline := time.Now().Add(j.Limit)
	return work.Game{Rules: g.rules, Preview: g.preview}.Do(work.Job{Kind: j.Kind, Replay: j.Replay}, func(_, _ core.Tick) error {
		progress()
		if !time.Now().Before(deadline) {
			return context.DeadlineExceeded
		}
		return nil
	})
}

// patience is how long a job may be silent. One that keeps to its limit says so itself, and gets time to.
func (j job) patience() time.Duration { return j.Limit + time.Second }

// faultError is a call into the game that gave no answer.
type faultError struct {
	what, stack string
	// stuck says that it never returned. Otherwise it ended its process.
	stuck bool
}

func (e *faultError) Error() string { return e.what }

func stuckAfter(patience time.Duration, stack string) *faultError {
	return &faultError{what: fmt.Sprintf("the game's code has not returned after %v", patience), stack: stack, stuck: true}
}

// stackOf is for a log line about a fault in the game's code.
func stackOf(err error) string {
	if fault, ok := errors.AsType[*faultError](err); ok {
		return fault.stack
	}
	if fault, ok := errors.AsType[*core.PanicError](err); ok {
		return string(fault.Stack)
	}
	return ""
}

// runJob does an upload's or a preview's job, in a worker if there can be one. Unless the error is a *faultError, the
// job may be tried again.
func (s *Server) runJob(ctx context.Context, j job) (outcome, error) {
	out, err := s.runInWorker(ctx, j)
	if errors.Is(err, errNoWorker) {
		return s.runUnlessQuarantined(ctx, j)
	}
	return out, err
}

// runHere does a job in this process, where it can be given up but not stopped.
func (s *Server) runHere(j job, suspect func(bool)) (outcome, error) {
	return s.superviseJob(j, suspect, game{s.config.Rules, s.config.Preview}.do)
}

func (s *Server) superviseJob(j job, suspect func(bool), do func(j job, progress func()) outcome) (outcome, error) {
	done := make(chan outcome, 1)
	err := s.supervise(cmp.Or(j.Stall, j.patience()), suspect, func(w *watch) {
		w.enter()
		out := do(j, func() {
			w.leave()
			w.enter()
		})
		w.leave()
		done <- out
	})
	select {
	case out := <-done:
		return out, nil
	default:
		return outcome{}, err
	}
}

// untilStopping is the context of work that nobody may cancel for the others who wait for it.
func (s *Server) untilStopping() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		select {
		case <-s.stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
