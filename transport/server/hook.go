package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

// maxHookCalls bounds the calls of one hook that are under way, counting those that were given up and have not returned.
const maxHookCalls = 1024

// hook is a function of the game's that may talk to its backend, and so may be slow, hang or panic.
type hook struct {
	name     string
	patience time.Duration
	calls    chan struct{}
}

func newHook(name string, patience time.Duration) *hook {
	return &hook{name: name, patience: patience, calls: make(chan struct{}, maxHookCalls)}
}

// callHook returns within the hook's patience, whatever work does. It keeps secret out of what it logs.
func callHook[Answer any](ctx context.Context, s *Server, h *hook, secret string, work func(context.Context) (Answer, error)) (none Answer, _ error) {
	select {
	case h.calls <- struct{}{}:
	default:
		return none, fmt.Errorf("%s has %d calls that have not returned", h.name, maxHookCalls)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, h.patience, fmt.Errorf("%s did not answer within %v", h.name, h.patience))
	defer cancel()
	var answer Answer
	done := make(chan error, 1)
	go func() {
		err := errors.New(h.name + " panicked")
		defer func() {
			if value := recover(); value != nil {
				s.metrics.panics.Inc()
				s.logLater(slog.LevelError, "a panic in "+h.name, "error", without(secret, value), "stack", string(debug.Stack()))
			}
			<-h.calls
			done <- err
		}()
		answer, err = work(ctx)
	}()
	select {
	case err := <-done:
		if err == nil {
			return answer, nil
		} else if ctx.Err() == nil {
			return none, err
		}
	case <-ctx.Done():
	}
	return none, context.Cause(ctx)
}
