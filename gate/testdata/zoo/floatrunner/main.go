// Floatrunner runs the zoo's games with floats, which the gate builds otherwise than the rest.
package main

import (
	"log"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/runner"
	"github.com/retick/retick/gate/testdata/zoo"
)

func main() {
	var games []*core.Rules
	for _, exhibit := range zoo.FloatExhibits() {
		games = append(games, exhibit.Rules)
	}
	sound := zoo.SoundFloats()
	if sound.Err != nil {
		log.Fatal(sound.Err)
	}
	runner.Main(sound.Rules, games...)
}
