package online

import (
	"context"
	"errors"
	"sync"
	"time"
)

// requestTime is how long a download or an upload may take. It carries the longest replay over a slow line.
const requestTime = 2 * time.Minute

var errNoAnswer = errors.New("the server has not answered in two minutes")

// request is slow work that is under way.
type request struct {
	// abandon stops it. Its outcome is then never told.
	abandon func()
	// cancelled is an upload's, and tells whoever waits for it.
	cancelled func()
}

// requests runs slow work off the game's loop, and brings what comes of it back there.
type requests struct {
	// fetching is the download that is still wanted, if any.
	fetching *request
	uploads  []*request

	mu  sync.Mutex
	due []func()
}

// fetch is run for a download, which takes the place of any other.
func (r *requests) fetch(work func(context.Context) ([]byte, error), done func([]byte, error)) {
	r.abandonFetch()
	r.fetching = r.run(work, func(answer []byte, err error) {
		r.fetching = nil
		done(answer, err)
	})
}

func (r *requests) abandonFetch() {
	if r.fetching != nil {
		r.fetching.abandon()
		r.fetching = nil
	}
}

// run calls done once, from deliver, unless the request is abandoned first.
func (r *requests) run(work func(context.Context) ([]byte, error), done func([]byte, error)) *request {
	ctx, cancel := context.WithCancel(context.Background())
	finish := func(answer []byte, err error) {
		r.post(func() {
			if ctx.Err() == nil {
				cancel()
				done(answer, err)
			}
		})
	}
	timeout := time.AfterFunc(requestTime, func() { finish(nil, errNoAnswer) })
	go func() {
		defer timeout.Stop()
		finish(work(ctx))
	}()
	return &request{abandon: cancel}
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
