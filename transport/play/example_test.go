package play_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
)

const frame = time.Second / 60

// Two players in a room that starts when both are there. Online, play.Join with a Dial takes the place of host.Join.
func Example() {
	game := tally.Game
	host, err := play.NewHost(room.Config{Rules: game.Rules, Lobby: room.DefaultLobby{Rules: game.Rules, Seats: 2}})
	if err != nil {
		panic(err)
	}
	ada := host.Join(play.Config{Rules: game.Rules, Name: "Ada"})
	bo := host.Join(play.Config{Rules: game.Rules, Name: "Bo"})

	for ada.Session() == nil || !ada.Session().Over() {
		bo.SetInput(0, game.Pack(tally.Input{Push: 2}))
		ada.Update(frame)
		bo.Update(frame)
		host.Update(frame)
	}
	fmt.Println(ada.View().Players[1].Name, "pushed", game.State(ada.Session().Sealed()).Seats[1].Pushed)
	// Output: Bo pushed 600
}

func ExampleSolo() {
	client, err := play.Solo(play.SoloConfig{Rules: tally.Game.Rules})
	if err != nil {
		panic(err)
	}
	for client.View().Result() == nil {
		client.Update(frame)
	}
	file, _ := client.Replay()
	summary, err := replay.Verify(tally.Game.Rules, file, replay.Limits{})
	fmt.Println(summary.Ticks, err)
	// Output: 300 <nil>
}
