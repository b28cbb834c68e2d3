package testgame_test

import (
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/testgame"
)

func Example() {
	spec, _ := testgame.Game.Spec(1, 1, testgame.Setup{Ticks: 1})
	match, _ := testgame.Game.Start(spec)
	frame := core.PackedFrame{Marks: core.AllPresent(1), Inputs: []byte{0, 0, 0, 1}}
	_ = match.Step(&frame)
	fmt.Println(testgame.Game.State(match).Presses[0], match.Over())
	// Output: 1 true
}
