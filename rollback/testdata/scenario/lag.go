package scenario

import (
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

const frameTime = time.Second / 60

// Lag returns the mean age of the newest input of another player that a predicted state reflects, less the time of
// its path through the host, in frames. Players take the links in turn, draw 60 frames a second, and have no input
// delay. Each seed puts their frames at other moments of a tick.
func Lag(players, seeds int, play time.Duration, links ...netsim.Conditions) (float64, error) {
	match, err := startCounter(players)
	if err != nil {
		return 0, err
	}
	all := make([]netsim.Conditions, players)
	for seat := range all {
		all[seat] = links[seat%len(links)]
	}
	var sum, samples time.Duration
	for seed := range uint64(seeds) {
		network, clients, err := Seat(match, all, rollback.FixedDelay(0), seed)
		if err != nil {
			return 0, err
		}
		givenAt := make([][]time.Duration, players)
		for seat, client := range clients {
			client.BeforeFrame = func() {
				client.Session.SetInput(seat, Counter.Pack(Count{uint32(len(givenAt[seat]))}))
				givenAt[seat] = append(givenAt[seat], network.Now())
			}
			client.AfterFrame = func(*rollback.Output) {
				for other, frame := range Counter.State(client.Session.Predicted()).Newest[:players] {
					if other != seat && network.Now() > warmUp {
						sum += network.Now() - givenAt[other][frame] - all[other].Latency - all[seat].Latency
						samples++
					}
				}
			}
		}
		if err := network.Run(warmUp + play); err != nil {
			return 0, err
		}
	}
	return float64(sum) / float64(samples) / float64(frameTime), nil
}
