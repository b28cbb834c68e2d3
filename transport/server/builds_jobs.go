package server

// This file runs jobs under the rules of kept builds.

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
)

// cachedPrograms is how many builds have their machine code on disk, at some 25 MB each.
const cachedPrograms = 8

// machineCode spares each worker the seconds that compiling a build's rules takes.
type machineCode struct {
	mu  sync.Mutex
	dir string
	// builds has the most recently used last.
	builds []string
}

// dirFor returns "" on a machine with no temporary folder.
func (m *machineCode) dirFor(build string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, err := os.Lstat(m.dir); err != nil {
		if m.dir, err = os.MkdirTemp("", "retick-builds"); err != nil {
			return ""
		}
	}
	m.builds = append(slices.DeleteFunc(m.builds, func(other string) bool { return other == build }), build)
	if len(m.builds) > cachedPrograms {
		_ = os.RemoveAll(filepath.Join(m.dir, m.builds[0])) // Then it goes with the rest.
		m.builds = m.builds[1:]
	}
	return filepath.Join(m.dir, build)
}

func (m *machineCode) remove() {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = os.RemoveAll(m.dir) // The system tidies its temporary folder.
}

// doUnderKept is a worker's side of a job that has kept rules. Its Limit includes the time for compiling them.
func doUnderKept(j job) (out outcome) {
	program, err := j.Kept.Compile(context.Background())
	if err == nil {
		out, err = program.Do(context.Background(), work.Job{Kind: j.Kind, Replay: j.Replay}, j.Limit-builds.CompileTime)
	}
	if err != nil {
		return outcome{Problem: err.Error(), Stack: "the kept rules of build " + j.Kept.Build}
	}
	return out
}

// runKept does a job under a kept build's rules. Unless the error is a *faultError, the job may be tried again.
func (s *Server) runKept(ctx context.Context, id string, j job) (out outcome, err error) {
	build, err := s.openBuild(ctx, id)
	if err == nil {
		out, err = s.runUnder(ctx, build, j)
	}
	if builds.Unplayable(err) {
		return outcome{Problem: err.Error()}, nil
	}
	return out, err
}

func (s *Server) runUnder(ctx context.Context, build *builds.Build, j job) (out outcome, err error) {
	rules, err := build.Rules()
	if err != nil {
		return out, err
	}
	limit := builds.Slowdown * j.Limit
	if s.config.Workers != nil {
		rules.CacheDir = s.machineCode.dirFor(build.ID)
	}
	j.Kept, j.Limit = &rules, limit+builds.CompileTime
	if out, err = s.runInWorker(ctx, j); !errors.Is(err, errNoWorker) {
		return out, err
	}
	out, err = build.Do(ctx, work.Job{Kind: j.Kind, Replay: j.Replay}, limit)
	if s.noteDamage(err); errors.Is(err, builds.ErrCrashed) {
		return out, &faultError{what: err.Error()}
	}
	return out, err
}

// findKept does a job under one kept build after another, until one has no problem with it. All of them together get
// the time of one. If none does, the outcome is that under the named build.
func (s *Server) findKept(ctx context.Context, named string, j job) (build string, out outcome, err error) {
	if s.library == nil {
		return "", out, &builds.UnknownError{ID: named}
	}
	limited, cancel := context.WithTimeout(ctx, builds.Slowdown*j.Limit+builds.CompileTime)
	defer cancel()
	var underNamed outcome
	found, err := s.library.Search(limited, named, func(build *builds.Build) (_ bool, err error) {
		out, err = s.runUnder(limited, build, j)
		if fault, ok := errors.AsType[*faultError](err); ok {
			out, err = outcome{Problem: "the game hit a fault in it", Stack: fault.what + "\n" + fault.stack, Slow: fault.stuck}, nil
		}
		if build.ID == named {
			underNamed = out
		}
		return out.Problem == "" || out.Padded, err
	})
	if s.noteDamage(err); err == nil {
		return found.ID, out, nil
	} else if limited.Err() != nil && ctx.Err() == nil {
		err = builds.ErrNoneReruns
	}
	return "", underNamed, err
}

// verifyUnderKept gives an upload that today's rules have failed a second chance. That takes far longer than the first,
// so it waits in a queue of its own.
func (s *Server) verifyUnderKept(ctx context.Context, j job, failed outcome, failure error) (out outcome, err error) {
	named, other := s.otherBuildOf(j.Replay)
	if !other || named == "" && !s.keepsOtherBuilds(ctx) {
		return failed, failure
	}
	waiting, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var found string
	err = inTurn(waiting, s.verifyingKept, func() (err error) {
		found, out, err = s.findKept(ctx, named, j)
		return err
	})
	switch {
	case builds.Unplayable(err):
		return outcome{Problem: err.Error()}, nil
	case errors.Is(err, builds.ErrNoneReruns) && out.Problem != "":
		return out, nil
	case errors.Is(err, builds.ErrNoneReruns):
		return failed, failure
	case err == nil && out.Problem == "":
		out, err = s.vetCommands(j, out)
	}
	if err != nil || out.Problem != "" || found == named {
		return out, err
	}
	// Its link then needs no search.
	if out.Smaller == nil {
		out.Smaller = j.Replay
	}
	out.Smaller, err = replay.WithBuild(out.Smaller, found)
	return out, err
}
