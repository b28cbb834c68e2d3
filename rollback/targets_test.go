package rollback_test

import (
	"fmt"
	"testing"

	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// These figures are counts in virtual time, so they are the same on every machine. They use -inputs if it is given.
func figures(t *testing.T, players int, options soak.Options) []soak.Player {
	t.Helper()
	options.Trace = benchmarkTrace()
	report := must(soak.Run(game.Rules, must(game.Spec(1, players, testgame.Setup{})), options))
	if !report.Converged {
		t.Fatal(report.Failure)
	}
	return report.Players
}

func TestBytesStayWithinTheirBudget(t *testing.T) {
	for players, budget := range map[int]int{2: 1800, 4: 3000, 8: 5000} {
		for _, player := range figures(t, players, soak.Options{Network: ordinary}) {
			expectBetween(t, fmt.Sprint("the bytes a second of ", players), max(player.UpBytesPerSecond, player.DownBytesPerSecond), 1, budget)
		}
	}
}

func TestSlowPlayerStallsNobody(t *testing.T) {
	options := soak.Options{Network: netsim.Conditions{Latency: 50 * ms, Loss: 0.05}, SlowLatency: 150 * ms}
	for _, player := range figures(t, 8, options) {
		expectBetween(t, "the stalled ticks", player.StalledTicks, 0, 0)
	}
}

func TestFewInputsAreLateOnAPoorLink(t *testing.T) {
	for seed := range uint64(4) {
		for _, player := range figures(t, 8, soak.Options{Seed: seed, Network: poor}) {
			expectBetween(t, "the late inputs", player.LateInputs, 0, soak.DefaultTicks/200)
			expectBetween(t, "the p99 rewind depth", player.RewindDepthP99, 1, 12)
		}
	}
}

func TestMarginGrowsForBurstsOfLoss(t *testing.T) {
	bursty := netsim.Conditions{Latency: 50 * ms, Loss: 0.05, Burst: 3}
	for _, player := range figures(t, 4, soak.Options{Network: bursty, Ticks: 7200}) {
		expectBetween(t, "the late inputs", player.LateInputs, 1, 7200*2/100)
	}
}
