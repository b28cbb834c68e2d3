package replay_test

import (
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/internal/testgame"
)

func TestSteppingBackRerunsLittle(t *testing.T) {
	// Keyframes of this state are 1,920 ticks apart.
	const ticks, interval = 20_000, 1920
	match := testgame.Start(t, 1, testgame.Setup{Ballast: 1_000_000})
	player := play(t, rules, testgame.Record(t, match, ticks, testgame.Random(1)))
	sums := map[core.Tick]uint64{}
	for _, goal := range []core.Tick{3*interval + 10, 5*interval - 200, 5*interval - 1, ticks} {
		must(t, player.Seek(goal-30))
		for sums[goal-30] = player.Match().Checksum(); player.Match().Tick() < goal; {
			must(t, player.Step())
			sums[player.Match().Tick()] = player.Match().Checksum()
		}
	}
	for _, goal := range []core.Tick{ticks, 5*interval - 200, 5*interval - 1, 3*interval + 10} {
		must(t, player.Seek(goal))
		before := player.Steps()
		for tick := goal - 1; tick >= goal-30; tick-- {
			must(t, player.Seek(tick))
			if player.Match().Checksum() != sums[tick] || player.Frame() == nil {
				t.Fatalf("stepping back to tick %d reached another state, or no frame", tick)
			}
		}
		if steps := player.Steps() - before; steps > interval+300 {
			t.Errorf("thirty steps back from tick %d took %d", goal, steps)
		}
	}
}
