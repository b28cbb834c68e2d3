package replay_test

import (
	"errors"
	"io"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

func TestRecordEndsWithTheMatchOrTheScript(t *testing.T) {
	record := func(at core.Tick, stop error) ([]byte, error) {
		match, drive := testgame.Start(t, 3, testgame.Setup{EndTick: 200}), testgame.Random(1)
		return replay.Record(match, func(frame *core.PackedFrame) error {
			if match.Tick() == at {
				return stop
			}
			drive(match.Tick(), frame)
			return nil
		})
	}
	for _, at := range []core.Tick{0, 70, 500} {
		file, err := record(at, io.EOF)
		testgame.Must(t, err)
		summary, err := replay.Verify(testgame.Game.Rules, file, replay.Limits{})
		testgame.Must(t, err)
		if summary.Ticks != min(at, 200) {
			t.Errorf("a script of %d ticks gave %d", at, summary.Ticks)
		}
	}
	fault := errors.New("interrupted")
	if file, err := record(70, fault); file != nil || !errors.Is(err, fault) {
		t.Errorf("a failed script gave %d bytes and %v", len(file), err)
	}
}
