package trackbuild_test

import (
	"fmt"

	"github.com/retick/retick/sim/trackbuild"
)

func ExampleBuild() {
	layout := `
name Paperclip
straight 150
left 180 radius 30
straight auto
left 180 radius 30
`
	built, err := trackbuild.Build([]byte(layout), trackbuild.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s: %d m, %d checkpoints\n", built.Track.ID, built.Track.Length.Round(), len(built.Track.Checkpoints))
	// Output: paperclip: 488 m, 12 checkpoints
}
