package soak_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func soakBulk(t *testing.T, setup testgame.BulkSetup, options soak.Options) (*soak.Report, error) {
	t.Helper()
	spec, err := testgame.Bulk.Spec(1, 2, setup)
	if err != nil {
		t.Fatal(err)
	}
	return soak.Run(testgame.Bulk.Rules, spec, options)
}

func TestALineOfLimitedSpeedIsTriedWithALateJoiner(t *testing.T) {
	report, err := soakBulk(t, testgame.BulkSetup{Noise: 250_000}, soak.Options{Ticks: 1200, Network: netsim.Conditions{Kbits: 1000}})
	if err != nil || !report.Converged || report.LateJoin == nil {
		t.Fatalf("got %+v and %v", report, err)
	}
	if join := report.LateJoin; join.Seconds < 2 || join.Seconds > 2.6 || join.Bytes < 250_000 {
		t.Errorf("the late join took %+v", join)
	}
}

func TestSoakFailsWhenASeatCouldNotPlay(t *testing.T) {
	for name, c := range map[string]struct {
		options soak.Options
		want    string
	}{
		"too far":  {soak.Options{Ticks: 1800, SlowLatency: 2 * time.Second}, "seat 0"},
		"too slow": {soak.Options{Ticks: 1800, Network: netsim.Conditions{Kbits: 4}}, "seat 0 could not play"},
	} {
		report, err := soakBulk(t, testgame.BulkSetup{}, c.options)
		if err != nil || report.Converged || !strings.Contains(report.Failure, c.want) {
			t.Errorf("%s: got %+v and %v", name, report, err)
		}
	}
}

func TestSoakSaysThatAStateIsTooLarge(t *testing.T) {
	if _, err := soakBulk(t, testgame.BulkSetup{Zeros: rollback.MaxStateBytes}, soak.Options{}); !errors.Is(err, rollback.ErrStateTooLarge) {
		t.Errorf("at the start: got %v", err)
	}
	report, err := soakBulk(t, testgame.BulkSetup{GrowAt: 59, Growth: rollback.MaxStateBytes}, soak.Options{Mode: rollback.Lockstep})
	if err != nil || report.Converged || !strings.Contains(report.Failure, "at tick 60, and the limit is 64 MiB") {
		t.Errorf("when it grows: got %+v and %v", report, err)
	}
}
