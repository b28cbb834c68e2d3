package scenario

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// Keyboard returns a trace of eight seats of four bytes, in which each presses or lets go of a key seven times a second.
func Keyboard(ticks int) []byte {
	const seats, size = 8, 4
	random, trace, row := rand.New(rand.NewPCG(1, 2)), make([]byte, 0, ticks*seats*size), make([]byte, seats*size)
	for range ticks {
		for input := range slices.Chunk(row, size) {
			switch key := random.IntN(60); key {
			case 0, 1, 2, 3: // left, right or neither
				input[0] = []byte{0, 127, 129}[(slices.Index([]byte{0, 127, 129}, input[0])+1+key%2)%3]
			case 4, 5: // the pedals
				input[key-3] ^= 255
			case 6:
				input[3] ^= 1
			}
		}
		trace = append(trace, row...)
	}
	return trace
}

// Packets returns the most packets a second that any player sends, and that any is sent.
func Packets(players int, link netsim.Conditions, play time.Duration, input func(core.Tick, int) core.PackedInput) (up, down float64, err error) {
	spec, err := testgame.Game.Spec(1, players, testgame.Setup{})
	if err != nil {
		return 0, 0, err
	}
	match, err := testgame.Game.Start(spec)
	if err != nil {
		return 0, 0, err
	}
	network, clients, err := Seat(match, slices.Repeat([]netsim.Conditions{link}, players), rollback.AutoDelay, 1)
	if err != nil {
		return 0, 0, err
	}
	for seat, client := range clients {
		client.BeforeFrame = func() { client.Session.SetInput(seat, input(client.Session.InputTick(), seat)) }
	}
	if err := network.Run(warmUp); err != nil {
		return 0, 0, err
	}
	sent, received := make([]int64, players), make([]int64, players)
	for seat, client := range clients {
		sent[seat], received[seat] = client.Session.Stats().PacketsSent, network.Host().Stats(client.ID).PacketsSent
	}
	err = network.Run(play)
	for seat, client := range clients {
		up = max(up, float64(client.Session.Stats().PacketsSent-sent[seat])/play.Seconds())
		down = max(down, float64(network.Host().Stats(client.ID).PacketsSent-received[seat])/play.Seconds())
	}
	return up, down, err
}
