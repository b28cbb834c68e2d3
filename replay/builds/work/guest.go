package work

import (
	"io"
	"os"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/preview"
)

// A kept build is started with Argument. It reads one job from standard input, and prints Mark and then the outcome.
// Both are msgpack. Whatever the game prints as it starts comes before the mark.
const (
	Argument = "kept-job"
	Mark     = "\nretick-outcome-1:"
)

// KeptPreview is the game's preview function in a kept build. The main package that is generated for one sets it.
var KeptPreview preview.Func

// Serve is a kept build's side of one job. Of several games it takes the one that the replay names.
func Serve(games ...*core.Rules) error {
	answer := os.Stdout
	os.Stdout = os.Stderr
	encoded, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var job Job
	if err := wire.Unmarshal(encoded, &job); err != nil {
		return err
	}
	game := Game{games[0], KeptPreview}
	if parsed, err := replay.Parse(job.Replay); err == nil {
		for _, rules := range games {
			if rules.Name == parsed.Spec.Game {
				game.Rules = rules
			}
		}
	}
	if encoded, err = wire.Marshal(game.Do(job, func(_, _ core.Tick) error { return nil })); err != nil {
		return err
	}
	_, err = answer.Write(append([]byte(Mark), encoded...))
	return err
}
