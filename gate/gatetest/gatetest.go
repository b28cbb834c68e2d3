package gatetest

import (
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/rewind"
	"github.com/retick/retick/gate/vet"
	"github.com/retick/retick/replay"
)

// syncSeeds is the number of matches that [Sync] plays.
const syncSeeds = 3

// Sync runs the sync test on a few matches of generated inputs. For commands, or
// another length, call [rewind.Generated].
func Sync[Setup, State, Input any](t testing.TB, game *core.Game[Setup, State, Input], seats int, setup Setup, assets ...[]byte) {
	t.Helper()
	for seed := uint64(1); seed <= syncSeeds; seed++ {
		spec, err := game.Spec(seed, seats, setup, assets...)
		if err == nil {
			err = rewind.Generated(game.Rules, spec, rewind.Options{})
		}
		if err != nil {
			t.Errorf("sync test with seed %d: %v", seed, err)
			return
		}
	}
}

// SyncReplays runs the sync test on a replay file, or on a folder of them.
func SyncReplays(t testing.TB, rules *core.Rules, path string) {
	t.Helper()
	files, err := replay.Find(path)
	if err != nil {
		t.Error(err)
	}
	for _, file := range files {
		if err := rewind.File(rules, file); err != nil {
			t.Error(err)
		}
	}
}

// Gate runs the gate on a replay file, or a folder of them, with the module's
// games or its one runner. Targets that are named must run; with none, those that can run do.
func Gate(t testing.TB, path string, targets ...string) {
	t.Helper()
	GateWith(t, gate.Options{Paths: []string{path}, Targets: targets})
}

// GateWith is [Gate] with every option.
func GateWith(t testing.TB, options gate.Options) {
	t.Helper()
	switch report, err := gate.Run(t.Context(), options); {
	case err != nil:
		t.Error(err)
	case !report.OK:
		t.Errorf("\n%v", report)
	default:
		t.Logf("\n%v", report)
	}
}

// Vet runs the static check on the games in the packages that match patterns.
func Vet(t testing.TB, patterns ...string) {
	t.Helper()
	report, err := vet.Check(t.Context(), "", patterns...)
	if err != nil {
		t.Error(err)
		return
	}
	for _, finding := range report.Findings {
		t.Error(finding)
	}
}
