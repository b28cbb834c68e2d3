// Package job runs a page's long work on a goroutine, so that the page goes on answering.
package job

import (
	"errors"
	"sync/atomic"
	"time"
)

// yieldTime is long enough that the runtime goes back to the browser's event loop.
const yieldTime = 2 * time.Millisecond

var errCancelled = errors.New("cancelled")

// Job runs one piece of work at a time. The zero value is idle.
type Job struct{ run *run }

type run struct {
	cancelled atomic.Bool
	progress  atomic.Pointer[Progress]
	// finish brings what is left to do back to the page.
	finish chan func()
}

// Progress is how far the work has come.
type Progress struct {
	Doing       string
	Share       float64
	Cancellable bool
}

// Report is called by the work every few milliseconds, and lets the page have its turn. An error from it ends the work.
type Report func(doing string, share float64) error

// Start begins work on an idle job. A later [Job.Finish] calls done, unless the work was cancelled.
func Start[T any](j *Job, first Progress, work func(Report) (T, error), done func(T, error)) {
	r := &run{finish: make(chan func(), 1)}
	r.progress.Store(&first)
	j.run = r
	go func() {
		result, err := work(func(doing string, share float64) error {
			r.progress.Store(&Progress{doing, share, first.Cancellable})
			if time.Sleep(yieldTime); r.cancelled.Load() {
				return errCancelled
			}
			return nil
		})
		r.finish <- func() { done(result, err) }
	}()
}

// Finish reports whether the work has just ended. Call it in every frame.
func (j *Job) Finish() bool {
	r := j.run
	if r == nil || len(r.finish) == 0 {
		return false
	}
	if j.run = nil; !r.cancelled.Load() {
		(<-r.finish)()
	}
	return true
}

// Busy reports whether work is under way.
func (j *Job) Busy() bool { return j.run != nil }

// Progress returns that of the work under way, if there is any.
func (j *Job) Progress() Progress {
	if j.run == nil {
		return Progress{}
	}
	return *j.run.progress.Load()
}

// Cancel gives up work that allows it.
func (j *Job) Cancel() {
	if j.Progress().Cancellable {
		j.run.cancelled.Store(true)
	}
}
