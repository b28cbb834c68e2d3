package replay

import (
	"fmt"

	"github.com/retick/retick/core"
)

// Limits bound the work of verifying a file from a stranger. The zero value allows any replay.
type Limits struct {
	// MaxTicks refuses a longer replay before any of it is stepped.
	MaxTicks core.Tick
	// Progress, if set, is called every few hundred ticks. An error from it, such as a context's, ends the work.
	Progress func(done, total core.Tick) error
}

// Summary is what a rerun found.
type Summary struct {
	*Replay
	// Match is the state that the rerun reached.
	Match *core.Match
}

// Verify reruns a whole file and compares every checksum. Only a nil error means verified: a file that is cut short
// gives [ErrCutShort], along with the summary of its whole part.
func Verify(rules *core.Rules, data []byte, limits Limits) (Summary, error) {
	replay, err := Parse(data)
	if err != nil {
		return Summary{}, err
	}
	summary, err := rerun(rules, replay, limits)
	if err != nil {
		return summary, err
	}
	return summary, replay.CheckComplete()
}

func rerun(rules *core.Rules, replay *Replay, limits Limits) (Summary, error) {
	if limits.MaxTicks > 0 && replay.Ticks > limits.MaxTicks {
		return Summary{Replay: replay}, fmt.Errorf("%w: it has %d ticks, and the limit is %d", ErrTooLarge, replay.Ticks, limits.MaxTicks)
	}
	player, err := newPlayer(rules, replay, nil)
	if player == nil {
		return Summary{Replay: replay}, err
	}
	if err != nil {
		return Summary{Replay: replay, Match: player.match}, err
	}
	return runOut(player, limits)
}

// runOut steps a player to the end of its replay.
func runOut(player *Player, limits Limits) (_ Summary, err error) {
	const progressTicks = 600
	replay := player.replay
	for err == nil && !player.Done() {
		err = player.stepTo(min(player.match.Tick()+progressTicks, replay.Ticks))
		if err == nil && limits.Progress != nil {
			err = limits.Progress(player.match.Tick(), replay.Ticks)
		}
	}
	// This comes last, because rules that end too soon are better told by the checksum that they fail.
	if err == nil && player.overrun {
		err = damaged("it has frames after the end of the match")
	}
	return Summary{Replay: replay, Match: player.match}, err
}
