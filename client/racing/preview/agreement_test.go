package preview

import (
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

var races = flag.Uint64("races", 12, "how many random races must agree with their replays")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// playAtRandom runs a solo room in which Ada drives well, or into a wall, and may quit or stop the race.
func playAtRandom(t *testing.T, seed uint64) (*message.Result, []byte) {
	draws := core.NewRand(seed, 0)
	race := picks.Race{Track: "oval", Laps: int(draws.Between(1, 2)), Bots: []string{"none", "basic", "ace"}[draws.Below(3)]}
	if seed%2 == 0 {
		race.Track, race.Minutes, race.Format = "esses", 1, []string{"race", "practice", "race"}[seed%3]
	}
	for _, pick := range picks.Table {
		if pick.IsSwitch() {
			_ = pick.Set(&race, fmt.Sprint(draws.Chance(1, 2)))
		}
	}
	client := must(play.Solo(play.SoloConfig{
		Rules: sim.Game.Rules, Lobby: lobby.Rules{}, Picks: picks.Encode(race), Seed: &seed, Players: []message.Entrant{{Name: "Ada"}},
	}))
	fate, at := seed/2%4, draws.Between(10, 30*sim.TickRate)
	for frame := int32(0); client.View().Result() == nil; frame++ {
		if client.Err() != nil || frame > 60*60*sim.TickRate {
			t.Fatalf("the race did not end: %v", client.Err())
		}
		if session := client.Session(); session != nil {
			in := sim.CourseOf(session.Predicted()).BotInput(sim.Game.State(session.Predicted()), 0)
			switch {
			case fate == 1 && frame > at:
				in = input.Input{Throttle: input.Full}
			case fate == 2 && frame == at:
				_ = session.SendCommand(0, sim.QuitCommand())
			case fate == 3 && frame == at:
				client.Stop()
			}
			client.SetInput(0, sim.Game.Pack(in))
		}
		client.Update(time.Second / sim.TickRate)
	}
	return client.View().Result(), must(client.Replay())
}

func TestHeadingTablePreviewAndPointsAgreeWithTheReplay(t *testing.T) {
	for seed := range *races {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			result, file := playAtRandom(t, seed)
			shown := must(picks.Decode[picks.Standings](result.Data))
			summary := must(replay.Verify(sim.Game.Rules, file, replay.Limits{}))
			if rerun := must(lobby.StandingsOf(summary.Match)); !reflect.DeepEqual(shown, rerun) {
				t.Fatalf("the room showed %+v, and the replay gives %+v", shown, rerun)
			}
			judged := lobby.StageOf(result.Label).Verdict(shown, verdict.Viewer{Racers: []int{0}})
			checkTable(t, judged, must(sim.RunOut(summary.Match)), summary.Match.Over())

			own, link := judged.Own, must(Of(summary.Replay))
			t.Log(judged.Heading, "|", own.Summary(), "|", link.Title, "|", link.Description)
			place := verdict.Ordinal(own.Place)
			claims := strings.Contains(judged.Heading, place) || judged.Heading == "You win!" && own.Place == 1
			if claims != own.Ranked || strings.HasPrefix(own.Summary(), place) != own.Ranked {
				t.Errorf("the heading %q and the summary %q do not go with %+v", judged.Heading, own.Summary(), own)
			}
			crowns := strings.Contains(link.Title, " wins ") || strings.Contains(link.Title, " is fastest ")
			if crowns != (judged.Winner != nil) || crowns && !strings.HasPrefix(link.Title, judged.Winner.Name) ||
				!strings.Contains(link.Description, "Ada "+own.Time) {
				t.Errorf("the preview %q, %q does not go with %+v", link.Title, link.Description, judged.Rows)
			}
		})
	}
}

// checkTable holds each row to the laps that were driven.
func checkTable(t *testing.T, judged verdict.Verdict, last *sim.State, over bool) {
	for rank, result := range last.Results() {
		row, driven := judged.Rows[rank], 0
		for _, lap := range result.Laps {
			driven += int(lap.Ticks)
		}
		points := 0
		if row.Ranked && !row.Timed && over {
			points = weekend.Points(result)
		}
		switch {
		case row.Racer != result.Racer || row.Points != points:
			t.Errorf("%+v is not %+v, with %d points", row, result, points)
		case row.Timed && !row.Human && !row.Ranked && !row.Retired:
			t.Errorf("a bot has no time: %+v", row)
		case !row.Timed && row.Ranked != (len(result.Laps) == last.LapCount()), row.Ranked && !row.Timed && row.Ticks < driven:
			t.Errorf("%+v drove the laps %v", row, result.Laps)
		case !row.Timed && over && !row.Ranked && row.Why == "":
			t.Errorf("%+v has neither a time nor a reason", row)
		case rank > 0 && row.Ranked && (!judged.Rows[rank-1].Ranked || row.Gap == "" || row.Ticks < judged.Rows[rank-1].Ticks):
			t.Errorf("%+v follows %+v", row, judged.Rows[rank-1])
		}
	}
}
