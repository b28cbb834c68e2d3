package replay

import (
	"bytes"
	"errors"
	"io"

	"github.com/retick/retick/core"
)

// Record runs a match from tick 0 to its end with no host, and returns its compact replay: for a fixture, or a match
// of bots. Before each step script changes the last frame into the next; in the first, every seat is empty. It returns
// io.EOF to end the replay there. Any other error gives up the recording.
func Record(match *core.Match, script func(frame *core.PackedFrame) error) ([]byte, error) {
	var journal bytes.Buffer
	writer, err := NewWriter(&journal, match)
	if err != nil {
		return nil, err
	}
	frame := match.NewFrame()
	for !match.Over() {
		if err := script(&frame); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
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
	return Compact(journal.Bytes())
}
