package shared

import (
	"context"
	"errors"
	"time"
)

const (
	// answerTimeout is how long to wait for a small answer before asking again.
	answerTimeout = time.Second
	retryPause    = 100 * time.Millisecond
)

// persist repeats a call, which must be safe to repeat, until it is answered or ctx ends. When a NATS server dies,
// its streams have no leader for some seconds, and a match that ended then would lose its replay.
func persist[Result any](ctx context.Context, call func(context.Context) (Result, error)) (Result, error) {
	return repeat(ctx, 1, call)
}

// PersistAtLength is persist for an answer of any size. Each attempt that runs out of time doubles the next one's.
func PersistAtLength[Result any](ctx context.Context, call func(context.Context) (Result, error)) (Result, error) {
	return repeat(ctx, 2, call)
}

// insist is persist for a call with no result.
func insist(ctx context.Context, call func(context.Context) error) error {
	_, err := persist(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, call(ctx) })
	return err
}

func repeat[Result any](ctx context.Context, growth time.Duration, call func(context.Context) (Result, error)) (Result, error) {
	for timeout := answerTimeout; ; {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		result, err := call(attempt)
		if attempt.Err() != nil {
			timeout *= growth
		}
		cancel()
		if !errors.Is(err, ErrUnanswered) {
			return result, err
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return result, err
		}
	}
}
