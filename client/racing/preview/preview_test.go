package preview

import (
	"image"
	"strings"
	"testing"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

func TestEveryRaceUnfurlsWithItsTrack(t *testing.T) {
	paths, err := replay.Find("../../../fixtures")
	if err != nil {
		t.Fatal(err)
	}
	won := map[string]int{}
	for _, path := range paths {
		file, err := replay.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		race, err := replay.Parse(file)
		if err != nil {
			t.Fatal(err)
		}
		preview, err := Of(race)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		verb := " wins at "
		if setup, _ := sim.Game.Setup(race.Spec); setup.Session.Timed() {
			verb = " is fastest at "
		}
		if winner, _, found := strings.Cut(preview.Title, verb); found {
			won[verb]++
			if !strings.HasPrefix(preview.Description, "1. "+winner+" ") || strings.Contains(preview.Description, "0:00.00") {
				t.Errorf("%s: %q does not go with %q", path, preview.Description, preview.Title)
			}
		}
		road, picture := 0, preview.Image.(*image.RGBA)
		for y := mapBounds.Min.Y; y < mapBounds.Max.Y; y++ {
			for x := mapBounds.Min.X; x < mapBounds.Max.X; x++ {
				if picture.RGBAAt(x, y) == tar {
					road++
				}
			}
		}
		if road < 5000 {
			t.Errorf("%s: only %d pixels of road", path, road)
		}
	}
	if len(won) != 2 {
		t.Errorf("the fixtures should have winners of races and of timed sessions, and have %v", won)
	}
}
