package jsonreplay

import (
	"errors"
	"testing"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

func TestExportGivesUpAtItsLimit(t *testing.T) {
	parsed, err := replay.Parse(testgame.Record(t, testgame.Start(t, 4, testgame.Setup{}), 600, testgame.Random(1)))
	testgame.Must(t, err)
	whole, err := Export(testgame.Game.Rules, parsed)
	testgame.Must(t, err)
	for limit, want := range map[int]error{len(whole): nil, len(whole) / 2: replay.ErrTooLarge} {
		if _, err := exportWithin(testgame.Game.Rules, parsed, limit); !errors.Is(err, want) {
			t.Errorf("%d bytes within %d: got %v", len(whole), limit, err)
		}
	}
}
