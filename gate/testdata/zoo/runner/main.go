// Runner runs every game of the zoo, so that the gate needs one build for each target.
package main

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/runner"
	"github.com/retick/retick/gate/testdata/zoo"
)

func main() {
	var games []*core.Rules
	for _, exhibits := range []map[string]zoo.Exhibit{zoo.Exhibits, zoo.Mishaps} {
		for _, exhibit := range exhibits {
			if exhibit.Err == nil {
				games = append(games, exhibit.Rules)
			}
		}
	}
	runner.Main(zoo.Sound.Rules, games...)
}
