package track_test

import (
	"fmt"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

func ExampleTrack_Locate() {
	oval, err := track.Builtin("oval")
	if err != nil {
		fmt.Println(err)
		return
	}
	// Drive 20 m down the straight while drifting to the left.
	var spot track.Spot
	start := oval.Stations[0]
	for tick := range fixed.Num(41) {
		pos := start.Point(tick * fixed.One / 4).Add(start.Dir.Scale(tick * fixed.Half))
		spot = oval.Locate(pos, spot.Station)
	}
	fmt.Println(spot.Progress.Round(), spot.Offset.Round(), oval.Surface(spot))
	// Output: 20 10 grass
}
