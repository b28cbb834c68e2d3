package server

import (
	"fmt"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds/work"
)

// vetCommands has the last word on an upload that has verified. Workers are not given the game's AcceptCommand, so it
// runs here, where it can be given up.
func (s *Server) vetCommands(j job, verified outcome) (outcome, error) {
	return s.superviseJob(j, func(bool) {}, func(j job, _ func()) (out outcome) {
		defer work.Contain(&out)
		if err := checkCommands(j.Replay, s.config.Netcode.AcceptCommand); err != nil {
			return outcome{Problem: err.Error(), Padded: true}
		}
		return verified
	})
}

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
