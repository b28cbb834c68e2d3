package soak

import (
	"cmp"
	"os"
	"regexp"
	"strconv"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// seedVariable names the environment variable that makes [Test] run one seed alone.
const seedVariable = "RETICK_SOAK_SEED"

const (
	testSeeds   = 8
	testSeconds = 15
)

// TB is the part of a *testing.T that [Test] uses.
type TB interface {
	Helper()
	Name() string
	Fatalf(format string, args ...any)
}

// Test soaks a match under chaos with a few seeds, in both modes. A failure gives the command that repeats it.
func Test(t TB, rules *core.Rules, spec core.Spec) {
	t.Helper()
	TestWith(t, rules, spec, Options{})
}

// TestWith is [Test] with options, such as the game's commands. It sets their Seed, Mode and Chaos itself.
func TestWith(t TB, rules *core.Rules, spec core.Spec, options Options) {
	t.Helper()
	options.Chaos, options.Ticks = true, cmp.Or(options.Ticks, core.Tick(testSeconds*spec.TicksPerSecond()))
	first, last := uint64(0), uint64(testSeeds-1)
	if text := os.Getenv(seedVariable); text != "" {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			t.Fatalf("%s is %q, which is not a seed", seedVariable, text)
			return
		}
		first, last = seed, seed
	}
	for seed := first; seed-first <= last-first; seed++ {
		options.Seed, options.Mode = seed, rollback.Mode(seed%2)
		report, err := Run(rules, spec, options)
		if err != nil {
			t.Fatalf("soak: %v", err)
			return
		}
		if !report.Converged {
			t.Fatalf("soak in %v mode: %s\nrepeat with: %s=%d go test -run '^%s$'",
				options.Mode, report.Failure, seedVariable, seed, regexp.QuoteMeta(t.Name()))
			return
		}
	}
}
