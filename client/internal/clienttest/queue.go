package clienttest

import (
	"context"
	"errors"

	"github.com/retick/retick/transport/room/quick"
	"github.com/retick/retick/transport/room/quick/testdata/quicktest"
)

// OpenQueue gives the server quick matches. Their rooms keep no replays.
func (w *World) OpenQueue(modes ...quick.Mode) {
	w.queue = quicktest.NewServer(modes)
	w.EachFrame(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.queue.Update(w.config)
	})
}

// reachQueue fails as the server's other requests do.
func (w *World) reachQueue(ctx context.Context, code string) error {
	if code == quick.Code && w.Hung.Load() {
		<-ctx.Done()
	}
	if code == quick.Code && w.Offline.Load() {
		return errors.New("it is offline")
	}
	return ctx.Err()
}
