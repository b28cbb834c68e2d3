package gate

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/gate/internal/target"
)

// DefaultTimeout is how long one replay may take on one target: room for hours
// of play under emulation.
const DefaultTimeout = 10 * time.Minute

const allTargets = "all"

// ErrUnknownTarget is the error for a name that is not one of [Targets].
var ErrUnknownTarget = errors.New("unknown target")

// Options says what [Run] checks.
type Options struct {
	// Runner is a package, as an import path or a relative folder: a main that calls
	// runner.Main, or else one that declares or imports `var Game = core.Must(...)`,
	// for which the gate generates that main. If it is empty, the gate takes the
	// module's only runner, or with none the module's games.
	Runner string
	// Dir is a folder in the game's module. If it is empty the gate tries the
	// current folder, and then the one that this program was compiled in.
	Dir string
	// Paths are replay files, and folders of them.
	Paths []string
	// Targets must all run and pass, and "all" names every one. If there are none, every target is tried, and
	// those that this machine cannot run are reported as [Unavailable].
	Targets []string
	// Sync also runs the sync test on each replay, in the native build.
	Sync bool
	// Timeout bounds one replay on one target. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Progress, if set, is called as work is done, from one goroutine at a time.
	Progress func(done, total int)
}

// Targets returns the name of every target.
func Targets() []string {
	var names []string
	for _, t := range target.All() {
		names = append(names, t.Name)
	}
	return names
}

func (o *Options) targets() ([]target.Target, error) {
	var names []string
	for _, given := range o.Targets {
		name := strings.ToLower(strings.TrimSpace(given))
		if name != allTargets && !slices.Contains(Targets(), name) {
			return nil, fmt.Errorf("%w %q: choose from %s, or %s", ErrUnknownTarget, given, strings.Join(Targets(), ", "), allTargets)
		}
		names = append(names, name)
	}
	if len(names) == 0 || slices.Contains(names, allTargets) {
		return target.All(), nil
	}
	return slices.DeleteFunc(target.All(), func(t target.Target) bool { return !slices.Contains(names, t.Name) }), nil
}

// sourceDirs lists where to look for the game's module.
func (o *Options) sourceDirs() []string {
	dirs := []string{o.Dir}
	for depth := 0; o.Dir == ""; depth++ {
		pc, file, _, ok := runtime.Caller(depth)
		if !ok {
			break
		}
		if runtime.FuncForPC(pc).Name() == "main.main" {
			dirs = append(dirs, filepath.Dir(file))
		}
	}
	return dirs
}
