package online

import (
	"errors"
	"sync"
	"time"
)

// requestTime is how long a download or an upload may take. It carries the longest replay over a slow line.
const requestTime = 2 * time.Minute

var errNoAnswer = errors.New("the server has not answered in two minutes")

// requests runs slow work off the game's loop, and brings what comes of it back there.
type requests struct {
	// fetching stands for the download that is still wanted, if any.
	fetching *int
	uploads  int

	mu  sync.Mutex
	due []func()
}

func (r *requests) abandonFetch() { r.fetching = nil }

// run calls done once, from deliver.
func (r *requests) run(work func() ([]byte, error), done func([]byte, error)) {
	timeout := time.AfterFunc(requestTime, func() { r.post(func() { done(nil, errNoAnswer) }) })
	go func() {
		if answer, err := work(); timeout.Stop() {
			r.post(func() { done(answer, err) })
		}
	}()
}

// post may be called from any goroutine.
func (r *requests) post(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.due = append(r.due, f)
}

func (r *requests) deliver() {
	r.mu.Lock()
	due := r.due
	r.due = nil
	r.mu.Unlock()
	for _, f := range due {
		f()
	}
}
