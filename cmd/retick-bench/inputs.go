package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback/testdata/scenario"
	"github.com/retick/retick/sim"
)

const (
	fullGrid   = 8
	traceTicks = 7200
	inputBytes = 4
)

// inputs is a trace that drives the seats. The kinds keys and analog have targets of their own, and any other is
// held to those of people on sticks.
type inputs struct {
	name, kind, path string
	trace            *soak.Trace
}

// findInputs reads the traces in a folder, if one is given, and generates those of the kinds that are left.
func findInputs(folder string) (found []inputs, err error) {
	generated := map[string][]byte{"keys": scenario.Keyboard(traceTicks), "analog": generate(wheel)}
	if folder == "" {
		generated["sticks"] = generate(sticks)
	} else {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.bin"))
		if len(paths) == 0 {
			return nil, fmt.Errorf("there is no .bin file in %s", folder)
		}
		for _, path := range paths {
			kind := strings.TrimSuffix(filepath.Base(path), ".bin")
			delete(generated, kind)
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			in, err := newInputs(kind, kind, data)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			found = append(found, in)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(generated)) {
		in, err := newInputs("generated "+kind, kind, generated[kind])
		if err != nil {
			return nil, err
		}
		found = append(found, in)
	}
	return found, nil
}

// newInputs also writes the trace where the test programs can read it.
func newInputs(name, kind string, data []byte) (inputs, error) {
	trace, err := soak.NewTrace(data, fullGrid, sim.Game.InputLayout(sim.Revision))
	path := filepath.Join(scratch, kind+".bin")
	return inputs{name, kind, path, trace}, errors.Join(err, os.WriteFile(path, data, 0o644))
}

var sticks = soak.GenerateTrace(sim.Game.InputLayout(sim.Revision), fullGrid, traceTicks, 1).Input

// wheel steers a little differently in nearly every tick, with the throttle down.
func wheel(tick core.Tick, seat int) core.PackedInput {
	phase := float64(tick) + 1000*float64(seat)
	return core.PackedInput{byte(int8(90*math.Sin(phase/41) + 30*math.Sin(phase/7.3))), 255}
}

func generate(input func(core.Tick, int) core.PackedInput) (data []byte) {
	for tick := range core.Tick(traceTicks) {
		for seat := range fullGrid {
			packed := input(tick, seat)
			data = append(data, packed[:inputBytes]...)
		}
	}
	return data
}

// listed names the inputs in the order of a row that has a figure for each.
func listed(drivers []inputs) string {
	var names []string
	for _, in := range drivers {
		names = append(names, in.name)
	}
	return strings.Join(names, " / ")
}

// forEach is the same limit for each of the inputs.
func forEach(drivers []inputs, limit float64) target {
	return atMost(slices.Repeat([]float64{limit}, len(drivers))...)
}
