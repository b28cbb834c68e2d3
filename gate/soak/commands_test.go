package soak

import (
	"strings"
	"testing"

	"github.com/retick/retick/core"
)

func TestLedgerTakesEachCommandOnceAndInOrder(t *testing.T) {
	for _, c := range []struct {
		excused, kept, sealed string
		accepted, drained     bool
	}{
		{"", "aab", "aab", true, true},
		{"", "aab", "aa", true, false},
		{"", "aab", "ab", false, false},
		{"", "ab", "aab", false, false},
		{"", "ab", "ba", false, false},
		{"a", "ab", "ab", true, true},
		{"a", "ab", "aab", true, true},
		{"a", "ab", "b", false, false},
		{"ab", "", "ba", false, false},
		{"ab", "", "", true, true},
	} {
		var ledger commandLedger
		ledger[0].excused = len(c.excused)
		for _, command := range c.excused + c.kept {
			ledger[0].sent = append(ledger[0].sent, uint64(command))
		}
		accepted := true
		for _, command := range c.sealed {
			accepted = accepted && ledger[0].seal(uint64(command))
		}
		if accepted != c.accepted || accepted && ledger.drained() != c.drained {
			t.Errorf("%+v: accepted %v, drained %v", c, accepted, ledger.drained())
		}
	}
}

func soakOrders(t *testing.T, obey func(data []byte) uint32, options Options) *Report {
	t.Helper()
	type state struct{ Sum uint32 }
	game := core.Must(core.NewGame(core.Info{Name: "orders"},
		func(*struct{}, core.Opening) state { return state{} },
		func(s *state, _ *struct{}, frame *core.Frame[struct{}]) {
			for _, command := range frame.Commands {
				s.Sum += obey(command.Data)
			}
		},
		func(*state) bool { return false }))
	spec, err := game.Spec(1, 3, struct{}{})
	if err != nil {
		t.Fatal(err)
	}
	options.Ticks = 600
	report, err := Run(game.Rules, spec, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func build(_ *core.Match, _ int, luck *core.Rand) []byte {
	if luck.Chance(1, 10) {
		return []byte("build")
	}
	return nil
}

func TestTheGamesCommandsReachItsRules(t *testing.T) {
	var built uint32
	leak := func(data []byte) uint32 {
		if string(data) == "build" {
			built++
		}
		return built
	}
	if report := soakOrders(t, leak, Options{Command: build}); !strings.Contains(report.Failure, "Sum") {
		t.Errorf("a leak behind a command gave %+v", report)
	}
	silent := 0
	for seed := range uint64(20) {
		report := soakOrders(t, func(data []byte) uint32 { return uint32(len(data)) }, Options{Seed: seed, Chaos: true, Command: build})
		if report.Commands == 0 {
			silent++ // Now and then the faults keep every seat away from first to last.
		}
		if !report.Converged || silent > 2 {
			t.Errorf("seed %d: %d commands in %d ticks, after %v: %s", seed, report.Commands, report.Ticks, report.Faults, report.Failure)
		}
	}
}

func TestChaosSendsAnEmptyCommand(t *testing.T) {
	for seed := range uint64(testSeeds) {
		report := soakOrders(t, func(data []byte) uint32 { return uint32(data[0]) }, Options{Seed: seed, Chaos: true})
		if strings.Contains(report.Failure, "index out of range") {
			return
		}
	}
	t.Error("rules that read the first byte of every command passed")
}
