package core

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/retick/retick/core/portable"
)

// This file refuses a game with floats in a build that would round them otherwise than the other builds do. The
// compiler's flag is meant for debugging, and can be given to some packages and not to others, so the probes look at
// results and not at flags.

// holdsFloat reports whether any of the types leads to a float, other than through a field that is left out.
func holdsFloat(roots ...reflect.Type) bool {
	seen := map[reflect.Type]bool{}
	var holds func(reflect.Type) bool
	holds = func(t reflect.Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
			return true
		case reflect.Map:
			return holds(t.Key()) || holds(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			return holds(t.Elem())
		case reflect.Struct:
			for i := range t.NumField() {
				if field := t.Field(i); field.Tag.Get("retick") != "-" && holds(field.Type) {
					return true
				}
			}
		}
		return false
	}
	return slices.ContainsFunc(roots, holds)
}

// checkFloats is generic so that it is compiled in the game's package, with that package's flags.
func checkFloats[State any]() error {
	fused := fuses[State](1+0x1p-30, 1-0x1p-30, -1)
	if !fused && mathAgrees() {
		return nil
	}
	vector := runtime.GOARCH == "s390x" && !strings.Contains(os.Getenv("GODEBUG"), "cpu.vx=off")
	text := fmt.Sprintf("the rules use floats, and this %s build by %s rounds them otherwise than other builds do", runtime.GOARCH, runtime.Version())
	if fused || !vector {
		text += "\nBuild it with this flag, which you can also add to GOFLAGS:\n\t" + buildCommand()
	}
	if !fused && !vector {
		text += "\nIf it has the flag, then this version of Go has changed package math: use the one that the other builds use."
	}
	if vector {
		text += "\nRun it with:\n\t" + portable.S390XEnv + " " + strings.Join(os.Args, " ")
	}
	return errors.New(text)
}

// fuses takes an x and a y whose product is just under -z, and rounds to it.
//
//go:noinline
func fuses[State any](x, y, z float64) bool { return x*y+z != 0 }

// mathAgrees reports whether package math gives the bits that it does when nothing is fused.
func mathAgrees() bool {
	var sum uint64
	for i := range 64 {
		x := float64(i) / 37
		sum = (sum ^ math.Float64bits(math.Sin(x))) * 0x100000001b3
		sum = (sum ^ math.Float64bits(math.Atan(x))) * 0x100000001b3
	}
	return sum == 0x9dde1cd3cd697407
}

// buildCommand returns the command that makes the running program again, with the flag.
func buildCommand() string {
	verb, program := "build", "."
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" && !strings.HasPrefix(info.Path, "command-line-arguments") {
		program = info.Path
	}
	if tested, ok := strings.CutSuffix(program, ".test"); ok {
		verb, program = "test", tested
	}
	return fmt.Sprintf("go %s %s %s", verb, portable.BuildFlag, program)
}
