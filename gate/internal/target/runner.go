package target

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/retick/retick/gate/internal/job"
	"github.com/retick/retick/replay/builds/sandbox"
)

// crashBytes is the start of what a runner writes, where a crash names its cause.
const crashBytes = 1000

// A Runner is the game, compiled for one target.
type Runner struct {
	launch  launcher
	workDir string
}

// Do runs jobs in one new process, and passes on each result as it comes. It
// fails if a job takes longer than patience, or if any gets no result.
func (r *Runner) Do(ctx context.Context, jobs []job.Job, patience time.Duration, handle func(*job.Result)) error {
	stdin, err := r.writeJobs(jobs)
	if err != nil {
		return err
	}
	defer stdin.Close()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watchdog := time.AfterFunc(patience, func() { stop(fmt.Errorf("no result after %v", patience)) })
	defer watchdog.Stop()

	results, stdout := io.Pipe()
	stderr := &sandbox.Excerpt{Limit: crashBytes}
	ended := make(chan error, 1)
	go func() {
		ended <- r.launch(ctx, stdin, stdout, stderr)
		_ = stdout.Close()
	}()
	done := 0
	err = job.Read(results, func(result *job.Result) error {
		if done == len(jobs) {
			return errors.New("more results than jobs")
		}
		watchdog.Reset(patience)
		handle(result)
		done++
		return nil
	})
	if err != nil {
		stop(err)
	}
	_ = results.Close()
	switch err := <-ended; {
	case context.Cause(ctx) != nil:
		return context.Cause(ctx)
	case err != nil:
		return errors.New(strings.TrimSpace(fmt.Sprintf("the runner failed: %v\n%s", err, stderr)))
	case done < len(jobs):
		return errors.New(strings.TrimSpace(fmt.Sprintf("the runner ended early\n%s", stderr)))
	}
	return nil
}

func (r *Runner) writeJobs(jobs []job.Job) (*os.File, error) {
	file, err := os.CreateTemp(r.workDir, "jobs")
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = job.Write(file, &jobs[i])
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return os.Open(file.Name())
}
