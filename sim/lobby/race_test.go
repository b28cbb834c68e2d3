package lobby_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

const frame = time.Second / 60

// drive gives each of a client's seats the input that a bot would.
func drive(client *play.Client) {
	for player, seat := range client.Seats() {
		match := client.Session().Predicted()
		client.SetInput(player, sim.Game.Pack(sim.CourseOf(match).BotInput(sim.Game.State(match), seat)))
	}
}

func finish(client *play.Client) *message.Result {
	for range 3 * time.Minute / frame {
		drive(client)
		client.Update(frame)
		if result := client.View().Result(); result != nil {
			return result
		}
	}
	return nil
}

func Example() {
	client, err := play.Solo(play.SoloConfig{
		Rules: sim.Game.Rules, Lobby: lobby.Rules{},
		Picks:   picks.Encode(picks.Race{Track: "oval", Laps: 1, Bots: "none"}),
		Players: []message.Entrant{{Name: "Ada"}},
	})
	if err != nil {
		panic(err)
	}
	standings, _ := picks.Decode[picks.Standings](finish(client).Data)
	fmt.Println(len(standings), standings[0].Name, standings[0].Finished)
	// Output: 1 Ada true
}

func TestAnyKartOfASoloRaceCanBeTakenOver(t *testing.T) {
	config := play.SoloConfig{Rules: sim.Game.Rules, Lobby: lobby.Rules{}, Picks: picks.Encode(picks.Race{Laps: 1}), Seed: new(uint64(7))}
	race := func() (picks.Standings, replay.Summary) {
		client, err := play.Solo(config)
		if err != nil {
			t.Fatal(err)
		}
		result := finish(client)
		if result == nil {
			t.Fatal("the race did not end:", client.Err())
		}
		file, err := client.Replay()
		if err != nil {
			t.Fatal(err)
		}
		summary, err := replay.Verify(sim.Game.Rules, file, replay.Limits{})
		if err != nil || summary.Match.Checksum() != result.Checksum {
			t.Fatalf("the replay does not give the result: %v", err)
		}
		standings, _ := picks.Decode[picks.Standings](result.Data)
		return standings, summary
	}
	_, first := race()

	const moment, botSeat = 600, 5
	config.From, _ = replay.NewPlayer(sim.Game.Rules, first.Replay)
	config.Seats = []int{botSeat}
	if err := config.From.Seek(moment); err != nil {
		t.Fatal(err)
	}
	standings, second := race()
	before, _ := first.ChecksumAt(moment)
	if after, _ := second.ChecksumAt(moment); after != before || first.Spec.Seed != 7 {
		t.Errorf("the replays differ at the moment of taking over, or the seed is %d", first.Spec.Seed)
	}
	for _, standing := range standings {
		if standing.Human != (standing.Racer == botSeat) {
			t.Errorf("racer %d: human is %v", standing.Racer, standing.Human)
		}
	}
}
