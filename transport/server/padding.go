package server

import (
	"fmt"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds/work"
)

// checkCommands refuses an upload that is padded with commands which no room would have sealed.
func checkCommands(data []byte, accept func([]byte) bool) error {
	if accept == nil || len(data) <= work.SlackBytes {
		return nil
	}
	parsed, err := replay.Parse(data)
	if err != nil {
		return err
	}
	frames, foreign := parsed.Frames(), 0
	for tick := range parsed.Ticks {
		frame, err := frames.At(tick)
		if err != nil {
			return err
		}
		for _, command := range frame.Commands {
			if !accept(command.Data) {
				foreign += len(command.Data)
			}
		}
		if foreign > work.SlackBytes {
			return fmt.Errorf("%w with commands that the game does not accept", work.ErrPadded)
		}
	}
	return nil
}
