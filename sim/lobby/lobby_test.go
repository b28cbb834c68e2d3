package lobby_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func check(race picks.Race, assets ...[]byte) (picks.Race, error) {
	data, err := lobby.Rules{}.CheckPicks(picks.Encode(race), assets)
	if err != nil {
		return race, err
	}
	return picks.Decode[picks.Race](data)
}

func start(t testing.TB, draft room.Draft, players int) *core.Match {
	t.Helper()
	for id := range players {
		draft.Players = append(draft.Players, message.Player{ID: message.PlayerID(id + 1)})
	}
	plan, err := lobby.Rules{}.Plan(draft)
	if err != nil {
		t.Fatal(err)
	}
	match, err := sim.Game.Start(plan.Spec)
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestPicksAreTidiedOrRefusedWithTheCause(t *testing.T) {
	got, err := check(picks.Race{Track: " OVAL ", Bots: "Ace", Rain: true, CustomName: "made up"})
	if want := (picks.Race{Track: "oval", Class: "kart", Laps: 3, Bots: "ace", Rain: true, Format: "race"}); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	for want, race := range map[string]picks.Race{
		"not 100": {Laps: 100}, "not 257": {Laps: 257}, "not -1": {Laps: -1}, `"moon"`: {Track: "moon"}, `"boats"`: {Class: "boats"}, `"genius"`: {Bots: "genius"},
		`"sprint"`: {Format: "sprint"}, "not 61": {Minutes: 61}, "not 256": {Minutes: 256},
	} {
		if _, err := check(race); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", race, err, want)
		}
	}
}

func TestEveryTrackOnTheMenuCanBePicked(t *testing.T) {
	for _, entry := range lobby.Menu().Tracks {
		if got, err := check(picks.Race{Track: entry.ID}); err != nil || got.Track != entry.ID || got.Class != entry.Class {
			t.Errorf("%s: got %+v, %v", entry.ID, got, err)
		}
	}
}

func TestACustomTrackIsRaced(t *testing.T) {
	custom, err := track.Builtin("oval")
	if err != nil {
		t.Fatal(err)
	}
	renamed := *custom
	renamed.Name = "My own"
	file := track.Encode(&renamed)
	race, err := check(picks.Race{Track: "ignored"}, file)
	if err != nil || race.CustomName != "My own" {
		t.Fatalf("got %+v, %v", race, err)
	}
	match := start(t, room.Draft{Picks: picks.Encode(race), Assets: core.Assets{file}}, 1)
	if name := sim.CourseOf(match).Track.Name; name != "My own" {
		t.Errorf("the race is on %q", name)
	}
	for _, assets := range []core.Assets{{file[:len(file)/2]}, {file, file}} {
		if _, err := check(race, assets...); err == nil {
			t.Error("a damaged or second track was accepted")
		}
	}
}

func TestEachDriverGetsALiveryOfTheirOwn(t *testing.T) {
	var others [][]byte
	var liveries []uint8
	for range sim.MaxSeats {
		data, err := lobby.Rules{}.CheckPlayer(picks.Encode(picks.Driver{Livery: 18}), others)
		if err != nil {
			t.Fatal(err)
		}
		driver, _ := picks.Decode[picks.Driver](data)
		others, liveries = append(others, data), append(liveries, driver.Livery)
	}
	if got := fmt.Sprintf("%d", liveries); got != "[18 19 0 1 2 3 4 5]" {
		t.Error(got)
	}
	if _, err := (lobby.Rules{}).CheckPlayer(picks.Encode(picks.Driver{Livery: sim.LiveryCount}), nil); err == nil {
		t.Error("a livery that does not exist was accepted")
	}
}

func TestEveryPlayerHasAChanceOfPoleAndStartsAheadOfTheBots(t *testing.T) {
	var poles [3]int
	for seed := range uint64(60) {
		match := start(t, room.Draft{Seed: seed}, len(poles))
		for seat := range poles {
			slot := sim.Game.State(match).Racers[seat].GridSlot
			if slot == 0 {
				poles[seat]++
			} else if int(slot) >= len(poles) {
				t.Fatalf("seed %d: seat %d starts in slot %d", seed, seat, slot)
			}
		}
	}
	if min(poles[0], poles[1], poles[2]) < 10 {
		t.Errorf("poles: %v", poles)
	}
}

func TestTheFeedFollowsARaceWithoutAllocating(t *testing.T) {
	match := start(t, room.Draft{Seed: 1, Picks: picks.Encode(picks.Race{Laps: 2})}, 1)
	feeder, frame, state := lobby.Rules{}.NewFeed(match), match.NewFrame(), sim.Game.State(match)
	var data []byte
	var most feed.Feed
	var left int8
	for !match.Over() {
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
		feeder.Observe(match)
		for seat := range sim.MaxSeats {
			data = feeder.Append(data[:0], seat)
			got, _ := feed.Parse(data)
			if racer := &state.Racers[seat]; got.Place != racer.Place || got.Lap != racer.Lap || got.Item.String() != state.Karts[seat].Item.String() {
				t.Fatalf("tick %d, seat %d: %+v", match.Tick(), seat, got)
			}
			most.Phase, most.Lights, most.Flags = got.Phase, max(most.Lights, got.Lights), most.Flags|got.Flags
			most.Impacts, most.Pickups = max(most.Impacts, got.Impacts), max(most.Pickups, got.Pickups)
			left, most.RivalSide = min(left, got.RivalSide), max(most.RivalSide, got.RivalSide)
		}
	}
	const flags = feed.Done | feed.ItemReady | feed.Boosting | feed.BotDriving
	if most.Lights != 5 || left > -50 || most.RivalSide < 50 || most.Impacts == 0 || most.Pickups == 0 || most.Phase != feed.Finished || most.Flags&flags != flags {
		t.Errorf("the furthest left was %d, and the most %+v", left, most)
	}
	if allocations := testing.AllocsPerRun(10, func() { feeder.Observe(match); data = feeder.Append(data[:0], 3) }); allocations != 0 {
		t.Errorf("%v allocations a feed", allocations)
	}
}

func TestTheFeedNumbersSurfacesAndItemsAsTheRulesDo(t *testing.T) {
	got := fmt.Sprintf("%d", []any{feed.Asphalt, feed.Kerb, feed.Sand, feed.Grass, feed.Boost, feed.Hazard, feed.Homing, feed.Star, feed.Horn, feed.Racing, feed.Outro,
		feed.GreenFlag, feed.BlueFlag, feed.YellowFlag, feed.SafetyCarFlag})
	want := fmt.Sprintf("%d", []any{track.Asphalt, track.Kerb, track.Sand, track.Grass, sim.ItemBoost, sim.ItemHazard, sim.ItemHoming, sim.ItemStar, sim.ItemHorn, sim.Racing, sim.Outro,
		sim.GreenFlag, sim.BlueFlag, sim.YellowFlag, sim.SafetyCarFlag})
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPadIsToldOfItsOrdersAndFlags(t *testing.T) {
	race := picks.Race{Track: "esses", Bots: "none", RaceControl: true, Compounds: true, BatteryModes: true}
	driver := message.Player{ID: 1, Picks: picks.Encode(picks.Driver{Compound: uint8(input.Hard)})}
	match := start(t, room.Draft{Picks: picks.Encode(race), Players: []message.Player{driver}}, 1)
	feeder, frame := lobby.Rules{}.NewFeed(match), match.NewFrame()
	frame.Marks = core.AllPresent(1)
	// The car stands on the grid until it is a hazard.
	for match.Tick() < 17*sim.TickRate {
		if frame.Commands = nil; match.Tick() == 6*sim.TickRate {
			frame.Commands = []core.Command{{Data: input.PitCommand(input.Wet)}, {Data: input.BatteryCommand(input.Attack)}}
		}
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
		feeder.Observe(match)
	}
	data := feeder.Append(nil, 0)
	got, err := feed.Parse(data)
	if err != nil || len(data) > message.MaxFeed || got.Systems != feed.Compounds|feed.BatteryModes|feed.PitRequested ||
		got.Shown != feed.YellowFlag || got.Compound != input.Hard || got.NextCompound != input.Wet || got.BatteryMode != input.Attack {
		t.Errorf("got %+v, %v", got, err)
	}
}

// FuzzPicks holds the lobby rules to their word: what they accept can be raced.
func FuzzPicks(f *testing.F) {
	f.Add(picks.Encode(picks.Race{Track: "oval", Laps: 9, Bots: "none", FlyingStart: true}), picks.Encode(picks.Driver{Livery: 7}))
	f.Add(picks.Encode(picks.Race{Track: "esses", Format: picks.FullWeekend, Minutes: 1}), picks.Encode(picks.Driver{Vehicle: 3, Trim: 2}))
	f.Fuzz(func(t *testing.T, race, driver []byte) {
		race, raceErr := lobby.Rules{}.CheckPicks(race, nil)
		driver, driverErr := lobby.Rules{}.CheckPlayer(driver, nil)
		if raceErr == nil && driverErr == nil {
			start(t, room.Draft{Picks: race, Players: []message.Player{{ID: 9, Picks: driver}}}, 1)
		}
	})
}
