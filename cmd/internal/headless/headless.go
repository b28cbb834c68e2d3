// Package headless runs a race with no window and no network, and records it.
package headless

import (
	"context"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Script fills in the next frame of a match. The frame starts with every seat empty.
type Script func(match *core.Match, frame *core.PackedFrame)

// Record steps a match from tick 0 to its end, and returns its replay.
func Record(ctx context.Context, match *core.Match, script Script) ([]byte, error) {
	return replay.Record(match, func(frame *core.PackedFrame) error {
		if match.AtChecksum() && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		frame.Marks = core.Marks{}
		clear(frame.Inputs)
		script(match, frame)
		return nil
	})
}
