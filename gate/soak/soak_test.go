package soak_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func specOf(t *testing.T, rules *core.Rules) core.Spec {
	spec, err := rules.NewSpec(1, 3, rules.NewSetup())
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

// leakyGame keeps a count outside its state, so no two machines agree.
func leakyGame() *core.Rules {
	type state struct{ Steps uint32 }
	var steps uint32
	return core.Must(core.NewGame(core.Info{Name: "leaky"},
		func(*struct{}, core.Opening) state { return state{} },
		func(s *state, _ *struct{}, _ *core.Frame[testgame.Input]) { steps++; s.Steps = steps },
		func(*state) bool { return false })).Rules
}

type recorder struct{ failure string }

func (*recorder) Helper()      {}
func (*recorder) Name() string { return "TestMine" }

func (r *recorder) Fatalf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestSoundGamePasses(t *testing.T) {
	soak.Test(t, testgame.Game.Rules, specOf(t, testgame.Game.Rules))
}

func TestLeakyGameFailsWithTheFieldAndTheCommand(t *testing.T) {
	rules := leakyGame()
	report, err := soak.Run(rules, specOf(t, rules), soak.Options{})
	if err != nil || report.Converged || !strings.Contains(report.Failure, "desync at tick 60") || !strings.Contains(report.Failure, "Steps") {
		t.Errorf("got %+v and %v", report, err)
	}
	if parsed, err := replay.Parse(report.Replay); err != nil || parsed.Ticks != report.Ticks {
		t.Errorf("the replay does not reach the failure at tick %d: %v", report.Ticks, err)
	}
	for _, seed := range []string{"", "18446744073709551615"} {
		t.Setenv("RETICK_SOAK_SEED", seed)
		var test recorder
		soak.Test(&test, rules, specOf(t, rules))
		if want := seed + " go test -run '^TestMine$'"; !strings.HasSuffix(test.failure, want) {
			t.Errorf("the failure is %q", test.failure)
		}
	}
}

func TestSeedRepeatsARun(t *testing.T) {
	for seed := range uint64(10) {
		if first, second := chaosRun(t, seed), chaosRun(t, seed); !reflect.DeepEqual(first, second) {
			t.Errorf("seed %d gave %+v, then %+v", seed, first.Players, second.Players)
		}
	}
}

func TestProgressCanStopASoak(t *testing.T) {
	enough := errors.New("enough")
	for _, chaos := range []bool{false, true} {
		options := soak.Options{Chaos: chaos, Progress: func(core.Tick, core.Tick) error { return enough }}
		if _, err := soak.Run(testgame.Game.Rules, specOf(t, testgame.Game.Rules), options); !errors.Is(err, enough) {
			t.Errorf("got %v", err)
		}
	}
}

func TestGameOfCommandsAlone(t *testing.T) {
	type state struct{ Orders []uint8 }
	rules := core.Must(core.NewGame(core.Info{Name: "orders", TickRate: 5},
		func(*struct{}, core.Opening) state { return state{} },
		func(s *state, _ *struct{}, frame *core.Frame[struct{}]) {
			for _, command := range frame.Commands {
				s.Orders = append(s.Orders, command.Seat)
			}
		},
		func(*state) bool { return false })).Rules
	soak.Test(t, rules, specOf(t, rules))
}

func TestTrace(t *testing.T) {
	layout := testgame.Game.InputLayout(1)
	for _, size := range []int{0, 7, 9} {
		if _, err := soak.NewTrace(make([]byte, size), 2, layout); err == nil {
			t.Errorf("a trace of %d bytes was taken", size)
		}
	}
	trace, err := soak.NewTrace([]byte{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0}, 2, layout)
	if err != nil {
		t.Fatal(err)
	}
	if got := [...]byte{trace.Input(0, 1)[0], trace.Input(1, 0)[0], trace.Input(2, 0)[0], trace.Input(0, 3)[0]}; got != [...]byte{2, 3, 1, 4} {
		t.Errorf("got %v", got)
	}
}
