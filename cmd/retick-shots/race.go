package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// race opens a match at its start, with a function that steps it and reports whether there was a tick left.
type race func() (match *core.Match, step func() (bool, error), err error)

func botRace(setup sim.Setup, seed uint64) race {
	return func() (*core.Match, func() (bool, error), error) {
		spec, err := sim.Game.Spec(seed, 1, setup)
		if err != nil {
			return nil, nil, err
		}
		match, err := sim.Game.Start(spec)
		if err != nil {
			return nil, nil, err
		}
		frame := match.NewFrame()
		return match, func() (bool, error) { return !match.Over(), match.Step(&frame) }, nil
	}
}

func recordedRaces(folder string) ([]race, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.rtk"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("there are no .rtk files in %q: name the fixtures folder with -fixtures", folder)
	}
	var races []race
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		parsed, err := replay.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		races = append(races, func() (*core.Match, func() (bool, error), error) {
			player, err := replay.NewPlayer(sim.Game.Rules, parsed)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", path, err)
			}
			return player.Match(), func() (bool, error) {
				if player.Done() {
					return false, nil
				}
				return true, player.Step()
			}, nil
		})
	}
	return races, nil
}
