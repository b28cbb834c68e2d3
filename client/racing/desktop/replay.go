//go:build !js

package desktop

import (
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/client/theatre"
)

// Watch plays a replay, and blocks until the window closes or ctx ends.
func Watch(ctx context.Context, opened *theatre.Theatre) error {
	return open(ctx, screening{opened}, opened.FirstSeat())
}

type screening struct{ *theatre.Theatre }

func (s screening) shot() *smooth.Shot { return &s.Shot }

func (s screening) press(w *window, key controls.Key) {
	switch key {
	case "KeyC":
		w.NextCamera(len(stage.Cameras))
	case "ArrowUp":
		w.FollowNext(&s.Shot, -1)
	case "ArrowDown":
		w.FollowNext(&s.Shot, 1)
	case "Enter":
		s.Press("Space")
	default:
		s.Press(string(key))
	}
}

func (s screening) advance(w *window, elapsed time.Duration) (string, error) {
	s.Advance(elapsed)
	w.Options.Inputs = true
	if err := s.Fault(); err != nil {
		return fmt.Sprintf("%v× · %v", s.Speed, err), nil
	}
	return fmt.Sprintf("%v× · %s", s.Speed, s.Verdict()), nil
}
