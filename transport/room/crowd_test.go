package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

type sums struct{ Pushed [core.MaxSeats]int32 }

var sumsGame = core.Must(core.NewGame(core.Info{Name: "sums"},
	func(*tally.Setup, core.Opening) sums { return sums{} },
	func(s *sums, _ *tally.Setup, frame *core.Frame[tally.Input]) {
		for seat, input := range frame.Inputs {
			s.Pushed[seat] += int32(input.Push)
		}
	},
	func(*sums) bool { return false },
))

// BenchmarkCrowd reports the room's own share of a tick, without its clients'.
func BenchmarkCrowd(b *testing.B) {
	for _, size := range []struct{ seats, spectators int }{{8, 0}, {32, 0}, {32, 64}, {32, 640}} {
		b.Run(fmt.Sprintf("%d seats, %d spectators", size.seats, size.spectators), func(b *testing.B) {
			w := newWorld(b, func(config *room.Config) {
				config.Rules, config.Lobby = sumsGame.Rules, room.DefaultLobby{Rules: sumsGame.Rules, Seats: size.seats}
				config.Limits.Spectators = size.spectators
			})
			var players []*play.Client
			for range size.seats {
				players = append(players, w.player(""))
			}
			// Each arrival sends everyone the list of members, so they come in groups.
			for i := range size.spectators {
				if spectator := w.dial(play.Config{Role: message.RoleSpectator}); i%64 == 63 {
					w.answered(spectator.Link)
				}
			}
			w.untilTick(120)
			crowded, count, spent := w.room, 0, time.Duration(0)
			for b.Loop() {
				count++
				for i, client := range players {
					client.SetInput(0, push(uint8(count/(i+2))))
				}
				w.room = nil
				w.step(frame)
				w.room = crowded
				start := time.Now()
				crowded.Update(w.now)
				spent += time.Since(start)
				w.serveDisk()
			}
			b.ReportMetric(float64(spent.Nanoseconds())/float64(count), "room-ns/op")
			yardstick.Report(b)
		})
	}
}
