package replay_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

func Example() {
	type Input struct{ Move int8 }
	type State struct{ X int32 }
	game := core.Must(core.NewGame(core.Info{Name: "walk"},
		func(*struct{}, core.Opening) State { return State{} },
		func(s *State, _ *struct{}, frame *core.Frame[Input]) { s.X += int32(frame.Inputs[0].Move) },
		func(s *State) bool { return s.X >= 300 }))
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	spec, err := game.Spec(1, 1, struct{}{})
	check(err)
	match, err := game.Start(spec)
	check(err)

	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, match)
	check(err)
	frame := match.NewFrame()
	for !match.Over() {
		match.SetInput(&frame, 0, game.Pack(Input{Move: 2}))
		check(match.Step(&frame))
		check(writer.Record(&frame, match))
	}
	check(writer.Finish())

	summary, err := replay.Verify(game.Rules, file.Bytes(), replay.Limits{})
	check(err)
	player, err := replay.NewPlayer(game.Rules, summary.Replay)
	check(err)
	check(player.Seek(100))
	fmt.Println(summary.Ticks, "ticks; at tick 100 X is", game.State(player.Match()).X)
	// Output: 150 ticks; at tick 100 X is 200
}
