package server_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/fstest"
	"time"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/testdata/standin"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/server"
)

func TestADrainWaitsForAMatchUntilItsTimeIsUp(t *testing.T) {
	inVirtualTime(t, func(config *server.Config) {
		config.Rules, config.Lobby, config.Preview = tally.Game.Rules, nil, nil
	}, func(t *testing.T, v *virtualRig) {
		player := v.join(v.dial(), "", tally.Setup{Ticks: 600})
		player.Start()
		v.untilTick(player, 10)
		drain := func(limit time.Duration) error {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			ended := make(chan error, 1)
			go func() { ended <- v.Drain(ctx) }()
			v.until("the drain's end", func() bool { return len(ended) > 0 })
			return <-ended
		}
		if err := drain(2 * time.Second); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a drain that is shorter than the match gave %v", err)
		}
		v.get("/readyz").want(t, http.StatusServiceUnavailable)
		must(t, drain(time.Hour))
		if result := player.View().Result(); result == nil || v.verified(*result).Tick() != 600 {
			t.Errorf("after the drain the result is %+v", result)
		}
	})
}

func TestAServerFindsOutFromItsMatchesThatThePagesHaveOtherRules(t *testing.T) {
	for name, problem := range map[string]string{"its own": "", "stale": "another checksum"} {
		t.Run(name, func(t *testing.T) {
			inVirtualTime(t, func(config *server.Config) {
				config.Rules, config.Lobby, config.Preview = tally.Game.Rules, nil, nil
				config.Pages = fstest.MapFS{builds.RulesFile: {Data: standin.Answering(work.Outcome{Problem: problem})}}
			}, func(t *testing.T, v *virtualRig) {
				player := v.join(v.dial(), "", tally.Setup{Ticks: 60})
				player.Start()
				v.result(player)
				v.pass(61 * time.Second)
				if told := v.logged("does not rerun a match that was played here"); told != (problem != "") {
					t.Errorf("the operator is told: %v", told)
				}
			})
		})
	}
}
