package load_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/scenario"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
)

var lag = flag.Bool("lag", false, "measure how long the server keeps an input")

// slowUp holds up the datagrams that are sent. Its player predicts far enough to show any input at once.
type slowUp struct{ transport.Conn }

func (c slowUp) SendDatagram(data []byte) {
	data = slices.Clone(data)
	time.AfterFunc(50*time.Millisecond, func() { c.Conn.SendDatagram(data) })
}

// TestLag prints the time from one player's input to another's prediction, through a real server on loopback. Both
// look every millisecond, so all but about that much is the server's.
func TestLag(t *testing.T) {
	if !*lag {
		t.Skip("this measures, so it wants a quiet machine: run it with -lag")
	}
	server := start(t, "counter", "--listen", "0", "--data", t.TempDir())
	defer server.kill(t)
	for _, kind := range []transport.Kind{transport.WebTransport, transport.WebSocket} {
		config := play.Config{
			Rules: scenario.Counter.Rules, Dial: native.Dialer(server.url, native.Options{Only: kind}),
			Session: rollback.SessionOptions{Delay: rollback.FixedDelay(0)},
		}
		players, last := []*play.Client{play.Join(config)}, time.Now()
		until := func(done func() bool) {
			for began := time.Now(); !done(); time.Sleep(time.Millisecond) {
				now := time.Now()
				for _, player := range players {
					player.Update(now.Sub(last))
					must(t, player.Err())
				}
				if last = now; now.Sub(began) > time.Minute {
					t.Fatal("the match is stuck")
				}
			}
		}
		until(func() bool { return players[0].Leads() })
		dial := config.Dial
		config.Code, config.Dial = players[0].Code(), func(ctx context.Context, code string) (transport.Conn, error) {
			conn, err := dial(ctx, code)
			return slowUp{conn}, err
		}
		players = append(players, play.Join(config))
		giver, taker := players[0], players[1]
		until(func() bool { return len(giver.View().Players) == 2 })
		giver.Start()
		until(func() bool { return taker.Session() != nil && taker.Session().Sealed().Tick() > 60 })

		var waits []time.Duration
		for count := uint32(1); count <= 100; count++ {
			giver.SetInput(0, scenario.Counter.Pack(scenario.Count{Frame: count}))
			next := giver.Session().InputTick()
			until(func() bool { return giver.Session().InputTick() > next })
			sent := last
			until(func() bool {
				return scenario.Counter.State(taker.Session().Predicted()).Newest[giver.Seats()[0]] == count
			})
			waits = append(waits, last.Sub(sent))
		}
		slices.Sort(waits)
		fmt.Printf("%v: a median of %.1f ms\n", kind, 1000*waits[len(waits)/2].Seconds())
		giver.Close()
		taker.Close()
	}
}
