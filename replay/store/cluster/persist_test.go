package cluster

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

func TestACallOutlastsAnElectionButNotAnOutage(t *testing.T) {
	for _, c := range []struct {
		fault, want  error
		lasts, takes time.Duration
	}{
		{jetstream.ErrNoStreamResponse, nil, 4 * time.Second, 4 * time.Second},
		{nats.ErrNoResponders, nats.ErrNoResponders, time.Hour, 10 * time.Second},
		{nats.ErrReconnectBufExceeded, nats.ErrReconnectBufExceeded, time.Hour, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			start := time.Now()
			took, err := persist(ctx, answerTimeout, func(context.Context) (time.Duration, error) {
				if time.Since(start) < c.lasts {
					return time.Since(start), c.fault
				}
				return time.Since(start), nil
			})
			if !errors.Is(err, c.want) || (took-c.takes).Abs() > retryPause {
				t.Errorf("%v: got %v after %v", c.fault, err, took)
			}
		})
	}
}
