// Package headless runs a race with no window and no network, and records it.
package headless

import (
	"bytes"
	"context"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Script fills in the next frame of a match. The frame starts with every seat empty.
type Script func(match *core.Match, frame *core.PackedFrame)

// Record steps a match from tick 0 to its end, and returns its replay.
func Record(ctx context.Context, match *core.Match, script Script) ([]byte, error) {
	var journal bytes.Buffer
	writer, err := replay.NewWriter(&journal, match)
	if err != nil {
		return nil, err
	}
	frame := match.NewFrame()
	for !match.Over() {
		if match.AtChecksum() && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		frame.Marks = core.Marks{}
		clear(frame.Inputs)
		script(match, &frame)
		if err := match.Step(&frame); err != nil {
			return nil, err
		}
		if err := writer.Record(&frame, match); err != nil {
			return nil, err
		}
	}
	if err := writer.Finish(); err != nil {
		return nil, err
	}
	return replay.Compact(journal.Bytes())
}
