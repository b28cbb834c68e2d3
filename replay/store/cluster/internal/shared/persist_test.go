package shared

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestACallOutlastsAnElectionButNotAnOutage(t *testing.T) {
	errDown := errors.New("down")
	for _, c := range []struct {
		fault, want  error
		lasts, takes time.Duration
	}{
		{ErrUnanswered, nil, 4 * time.Second, 4 * time.Second},
		{ErrUnanswered, ErrUnanswered, time.Hour, 10 * time.Second},
		{errDown, errDown, time.Hour, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			start := time.Now()
			took, err := persist(ctx, func(context.Context) (time.Duration, error) {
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

func TestALongAnswerIsGivenTheTimeThatItNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := PersistAtLength(ctx, func(ctx context.Context) (time.Time, error) {
			select {
			case done := <-time.After(7 * time.Second):
				return done, nil
			case <-ctx.Done():
				return time.Time{}, ErrUnanswered
			}
		})
		if err != nil {
			t.Error(err)
		}
	})
}
