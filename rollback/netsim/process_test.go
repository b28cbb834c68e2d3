package netsim_test

import (
	"testing"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func TestDriftAndFreezingChangeTheHostsPace(t *testing.T) {
	match := must(testgame.Game.Start(must(testgame.Game.Spec(1, 1, testgame.Setup{}))))
	network := netsim.New(must(rollback.NewHost(match, rollback.HostOptions{})), 1)
	ticksIn := func(d time.Duration) int {
		from := match.Tick()
		if err := network.Run(d); err != nil {
			t.Fatal(err)
		}
		return int(match.Tick() - from)
	}
	ticksIn(time.Second)
	for drift, want := range map[float64]int{0: 6000, 0.01: 6060, -0.02: 5880} {
		network.Server.SetDrift(drift)
		if got := ticksIn(100 * time.Second); got < want-1 || got > want+1 {
			t.Errorf("with a drift of %v there were %d ticks, not %d", drift, got, want)
		}
	}
	network.Server.Freeze(time.Minute)
	if got := ticksIn(59 * time.Second); got != 0 {
		t.Errorf("a frozen host sealed %d frames", got)
	}
}
