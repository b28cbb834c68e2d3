package netsim_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/examples/tug/rules"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// One of two players loses the network for ten seconds. The other never stalls, and both reach the same end.
func Example() {
	game := rules.Game
	spec := must(game.Spec(1, 2, rules.Setup{}))
	host := must(rollback.NewHost(must(game.Start(spec)), rollback.HostOptions{Players: rollback.FirstSeats(2)}))
	network := netsim.New(host, 42)

	wifi := netsim.Conditions{Latency: 40 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.03, Burst: 2}
	var clients [2]*netsim.Client
	for seat := range clients {
		session := must(rollback.NewSession(must(game.Start(spec)), rollback.SessionOptions{}))
		clients[seat] = must(network.Join(session, rollback.SeatsOf(seat), wifi))
		clients[seat].BeforeFrame = func() {
			// Seat 1 pulls a little more often, and wins slowly.
			session.SetInput(seat, game.Pack(rules.Input{Pull: int(session.InputTick())%(180-60*seat) < 10}))
		}
	}
	if err := network.Run(20 * time.Second); err != nil {
		log.Fatal(err)
	}
	clients[0].Cut(10 * time.Second)
	if err := network.RunUntil(host.Done, time.Minute); err != nil {
		log.Fatal(err)
	}

	fmt.Println(clients[0].Session.Sealed().Checksum() == clients[1].Session.Sealed().Checksum())
	fmt.Println(clients[1].Session.Stats().StalledTicks)
	// Output:
	// true
	// 0
}

// A link in front of a real connection makes it slower.
func ExampleLink() {
	link := netsim.NewLink(netsim.Conditions{Latency: 80 * time.Millisecond}, 1)
	link.Send(0, []byte("hello"), false)
	_, early := link.Receive(50 * time.Millisecond)
	delivery, _ := link.Receive(100 * time.Millisecond)
	fmt.Println(early, delivery.At, string(delivery.Data))
	// Output: false 80ms hello
}
