package room_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
)

// fullRoom returns a world ten seconds into a long match of seven players and a
// phone, and a function that plays one more tick.
func fullRoom(t testing.TB) (*world, func()) {
	w := newWorld(t, func(config *room.Config) {
		config.Lobby, config.Limits = feedingLobby{room.DefaultLobby{Rules: config.Rules}}, room.Limits{MatchLength: 70 * time.Hour, ReplayBytes: 200 << 20}
	})
	clients := []*play.Client{w.player("Leader"), w.screen(entrants(1)...)}
	for range 5 {
		clients = append(clients, w.player(""))
	}
	phone := w.pad(pad.Config{})
	w.start(clients[0].Link, 1<<30)
	count := 0
	tick := func() {
		count++
		for i, client := range clients {
			client.SetInput(0, push(uint8(count/(i+2))))
		}
		input := push(uint8(count))
		phone.SetInput(input[:])
		w.step(frame)
	}
	for range 600 {
		tick()
	}
	return w, tick
}

// The average is of whole seconds, so that pings and journal chunks count. A journal that doubles now and then rounds to nothing.
func TestASteadySecondAllocatesNothingInTheRoomOrItsClients(t *testing.T) {
	w, tick := fullRoom(t)
	allocations := testing.AllocsPerRun(200, func() {
		for range 60 {
			tick()
		}
	})
	equal(t, "allocations a second", allocations, 0)
	equal(t, "still playing", w.room.Stats().Playing, true)
}

// BenchmarkTick times a room of eight together with all of its clients.
func BenchmarkTick(b *testing.B) {
	_, tick := fullRoom(b)
	b.ReportAllocs()
	for b.Loop() {
		tick()
	}
	yardstick.Report(b)
}

// BenchmarkMemory weighs rooms of eight two minutes into a match, with their connections' inboxes but without their clients.
func BenchmarkMemory(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	var rooms []*room.Room
	before := heap()
	for b.Loop() {
		w, tick := fullRoom(b)
		for range 110 * 60 {
			tick()
		}
		rooms = append(rooms, w.room)
		*w = world{}
	}
	b.ReportMetric((heap()-before)/float64(8*len(rooms)), "bytes/player")
	runtime.KeepAlive(rooms)
}
