// Retick-fixtures records the races in the fixtures folder. Run it with `go generate ./fixtures`.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/retick/retick/cmd/internal/headless"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/trackbuild"
)

//go:embed obstacle-course.txt
var obstacleCourse []byte

// fixture is one race to record.
type fixture struct {
	name  string
	seed  uint64
	setup sim.Setup
	// layout, if there is one, is built into a custom track.
	layout  []byte
	players []player
}

func fixtures() []fixture {
	crowd := make([]player, sim.MaxSeats)
	for seat := range crowd {
		crowd[seat] = player{keys: seat%2 == 0, lapses: int32(seat)}
	}
	crowd[3].reckless, crowd[5].reckless, crowd[6].jumpsTheStart = true, true, true
	return []fixture{
		{name: "bots-oval", seed: 1, setup: sim.Setup{Track: "oval", Laps: 2, Bots: sim.Basic}},
		{name: "bots-harbour-tyres", seed: 2, setup: sim.Setup{Track: "harbour", Bots: sim.Ace, Tyres: true}},
		{name: "one-human", seed: 3, setup: sim.Setup{Track: "airfield", Laps: 2, Bots: sim.Pro, Rain: true},
			players: []player{{keys: true, lapses: 3}}},
		{name: "eight-humans", seed: 4, setup: sim.Setup{Track: "fairground", Laps: 2, Bots: sim.NoBots}, players: crowd},
		{name: "away-and-back", seed: 5, setup: sim.Setup{Track: "oval", Laps: 2, Bots: sim.Pro},
			players: []player{{keys: true}, {away: seconds(12, 20)}, {away: seconds(0, 8)}}},
		{name: "away-for-good", seed: 6, setup: sim.Setup{Track: "oval", Bots: sim.Basic, Field: 3},
			players: []player{{away: seconds(15, 600), wrongWay: seconds(8, 14)}}},
		{name: "stranded", seed: 9, setup: sim.Setup{Track: "harbour", Laps: 1, Bots: sim.NoBots}, players: []player{
			{idles: seconds(0, 7), away: seconds(7, 15)}, {swerves: seconds(5, 7), away: seconds(7, 15)},
			{swerves: seconds(8, 12), away: seconds(12, 20)}, {quitsAt: 10 * sim.TickRate},
		}},
		{name: "ghost-flying-start", seed: 7, setup: sim.Setup{Track: "airfield", Laps: 1, Bots: sim.Ace, Ghost: true, FlyingStart: true},
			players: []player{{}}},
		{name: "out-of-time", seed: 10, setup: sim.Setup{Track: "oval", Laps: 1, Bots: sim.NoBots},
			players: []player{{idles: seconds(0, 600), orders: map[core.Tick][]byte{9: sim.TakeOverCommand("Bob")}}}},
		{name: "custom-track", seed: 8, setup: sim.Setup{Laps: 4, Bots: sim.Pro, Tyres: true, Rain: true},
			layout: obstacleCourse, players: crowd[2:6]},
	}
}

func main() {
	log.SetFlags(0)
	for _, f := range slices.Concat(fixtures(), carFixtures(), pickFixtures()) {
		if _, err := f.record(); err != nil {
			log.Fatalf("%s: %v", f.name, err)
		}
	}
	if err := recordWeekend(); err != nil {
		log.Fatalf("the weekend: %v", err)
	}
}

// record writes the fixture into the working directory. Its name holds the revision, so that a new revision's
// fixtures never replace an older one's.
func (f fixture) record() ([]sim.Result, error) {
	var assets [][]byte
	if f.layout != nil {
		built, err := trackbuild.Build(f.layout, trackbuild.Options{})
		if err != nil {
			return nil, err
		}
		assets, f.setup.CustomTrack = [][]byte{built.File}, core.AssetIDOf(built.File)
	}
	spec, err := sim.Game.Spec(f.seed, max(len(f.players), 1), f.setup, assets...)
	if err != nil {
		return nil, err
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return nil, err
	}
	recording, err := headless.Record(context.Background(), match, script(f.seed, f.players))
	if err != nil {
		return nil, err
	}
	return sim.Game.State(match).Results(), os.WriteFile(fmt.Sprintf("r%d-%s%s", sim.Revision, f.name, replay.Extension), recording, 0o644)
}
