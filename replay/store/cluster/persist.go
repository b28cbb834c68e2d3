package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// answerTimeout is how long to wait for a small answer before asking again.
	answerTimeout = time.Second
	// slowestTransfer, in bytes a second, adds to that for a whole replay.
	slowestTransfer = 100_000
	retryPause      = 100 * time.Millisecond
)

// persist repeats a call, which must be safe to repeat, until it is answered or ctx ends. When a NATS server dies,
// its streams have no leader for some seconds, and a match that ended then would lose its replay.
func persist[Result any](ctx context.Context, timeout time.Duration, call func(context.Context) (Result, error)) (Result, error) {
	for {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		result, err := call(attempt)
		cancel()
		if !unanswered(err) {
			return result, err
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return result, err
		}
	}
}

func unanswered(err error) bool {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		const noLeader, streamOffline = 10008, 10118
		return api.ErrorCode == noLeader || api.ErrorCode == streamOffline
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrTimeout) ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrDisconnected)
}
