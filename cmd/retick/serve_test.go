package main

import (
	"image"
	"strings"
	"testing"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/replay"
)

func TestEveryRaceUnfurlsWithItsTrack(t *testing.T) {
	paths, err := replay.Find("../../fixtures")
	if err != nil {
		t.Fatal(err)
	}
	won := 0
	for _, path := range paths {
		race, err := cli.ReadReplay(path)
		if err != nil {
			t.Fatal(err)
		}
		preview, err := previewRace(race)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if winner, _, found := strings.Cut(preview.Title, " wins at "); found {
			won++
			if !strings.HasPrefix(preview.Description, "1. "+winner+" ") {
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
	if won == 0 {
		t.Error("no fixture has a winner")
	}
}
