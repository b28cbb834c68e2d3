package rollback_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// A solo match: the host and one session in one process, with their packets handed straight across.
func Example() {
	type State struct{ Distance, Ticks int32 }
	type Input struct{ Speed uint8 }
	walk := core.Must(core.NewGame(core.Info{Name: "walk"},
		func(*struct{}, core.Opening) State { return State{} },
		func(state *State, _ *struct{}, frame *core.Frame[Input]) {
			state.Distance += int32(frame.Inputs[0].Speed)
			state.Ticks++
		},
		func(state *State) bool { return state.Ticks == 100 }))
	spec := must(walk.Spec(1, 1, struct{}{}))

	const player rollback.PeerID = 1
	seats := rollback.SeatsOf(0)
	host := must(rollback.NewHost(must(walk.Start(spec)), rollback.HostOptions{Players: seats}))
	session := must(rollback.NewSession(must(walk.Start(spec)), rollback.SessionOptions{}))
	check(host.Join(player, seats))

	for now := time.Duration(0); !session.Over(); now += time.Second / 60 {
		session.SetInput(0, walk.Pack(Input{Speed: 3}))
		for _, packet := range must(session.Advance(now)).Packets {
			check(host.Receive(now, player, packet.Data))
		}
		for _, packet := range must(host.Advance(now)) {
			check(session.Receive(now, packet.Data))
		}
		// A game would draw session.Predicted() here.
	}
	fmt.Println(walk.State(session.Sealed()).Distance, walk.State(host.Match()).Distance)
	// Output: 300 300
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
