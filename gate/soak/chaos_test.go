package soak_test

import (
	"cmp"
	"flag"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/testgame"
)

var (
	seeds     = flag.Uint64("seeds", 300, "how many chaos seeds to run")
	firstSeed = flag.Uint64("first", 0, "the first chaos seed")
)

var games = []*core.Game[testgame.Setup, testgame.State, testgame.Input]{
	testgame.Game, testgame.Game, testgame.Game,
	testgame.New(core.Info{Name: "slow", TickRate: 10}),
	testgame.New(core.Info{Name: "fast", TickRate: 120}),
}

type mouseInput struct {
	X       int16 `retick:"delta"`
	Wheel   uint8 `retick:"delta"`
	Buttons uint8 `retick:"press=0x03"`
}

type mouseState struct {
	Left core.Tick
	Hash uint64
}

var mouseGame = core.Must(core.NewGame(core.Info{Name: "mouse"},
	func(setup *testgame.Setup, _ core.Opening) mouseState {
		return mouseState{Left: cmp.Or(setup.Ticks, -1)}
	},
	func(state *mouseState, _ *testgame.Setup, frame *core.Frame[mouseInput]) {
		state.Left--
		for _, input := range frame.Inputs {
			state.Hash = state.Hash*0x9e3779b97f4a7c15 + uint64(uint16(input.X))<<16 + uint64(input.Wheel)<<8 + uint64(input.Buttons)
		}
	},
	func(state *mouseState) bool { return state.Left == 0 }))

// chaosRun derives the match from the seed too: 2 to 32 seats, either mode, three tick rates, one match in three that
// ends among the faults, one in seven at another speed, one in eleven whose snapshots take many pieces, and three in
// eleven with relative inputs.
func chaosRun(t *testing.T, seed uint64) *soak.Report {
	t.Helper()
	game := games[seed%uint64(len(games))]
	options := soak.Options{Seed: seed, Mode: rollback.Mode(seed % 2), Ticks: core.Tick(15 * game.TickRate), Chaos: true}
	var setup testgame.Setup
	if seed%3 == 0 {
		setup.Ticks = 1 + core.Tick(seed*7919%uint64(options.Ticks))
	}
	rules := game.Rules
	spec, err := game.Spec(seed, 2+int(seed%31), setup)
	if seed%11 == 0 {
		rules = testgame.Bulk.Rules
		spec, err = testgame.Bulk.Spec(seed, 2+int(seed%4), testgame.BulkSetup{Setup: setup, Noise: int(seed * 7919 % 100_000), Zeros: 20_000})
	}
	if seed%11 >= 8 {
		rules = mouseGame.Rules
		spec, err = mouseGame.Spec(seed, 2+int(seed%15), setup)
	}
	if seed%7 == 0 {
		spec.Speed = 50 + int(seed%4)*40
	}
	if err != nil {
		t.Fatal(err)
	}
	report, err := soak.Run(rules, spec, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestChaosConverges(t *testing.T) {
	faults, desyncs := map[string]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		report := chaosRun(t, seed)
		if !report.Converged {
			t.Errorf("%s\nrepeat with: go test ./gate/soak -run TestChaosConverges -first %d -seeds 1", report.Failure, seed)
		}
		for name, count := range report.Faults {
			faults[name] += count
		}
		desyncs += report.Desyncs
	}
	t.Logf("%d seeds, %d desyncs healed, faults: %v", *seeds, desyncs, faults)
	if *seeds >= 100 && (desyncs == 0 || faults["host crash"]*faults["link speed"]*faults["pause"]*faults["slow steps"] == 0) {
		t.Error("chaos left out desyncs, crashes, slow lines, pauses or slow steps")
	}
}

// Each of these once lost movement: an input that came late just as its seat was about to be away, and inputs that were
// over a second old when an outage ended.
func TestChaosThatOnceLostMovement(t *testing.T) {
	for _, seed := range []uint64{2021, 5642} {
		if report := chaosRun(t, seed); !report.Converged {
			t.Errorf("seed %d: %s", seed, report.Failure)
		}
	}
}
