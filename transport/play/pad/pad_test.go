package pad_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const frame = time.Second / 60

func Example() {
	host, _ := play.NewHost(room.Config{Rules: tally.Game.Rules})
	screen := host.Join(play.Config{Rules: tally.Game.Rules, Role: message.RoleScreen})
	phone := pad.Join(pad.Config{Game: "tally", Dial: host.Dial, DialInPlace: true, Code: "KXBQ"})

	phone.SetInput([]byte{5, 0})
	for i := range 120 {
		if i == 10 && phone.Leads() {
			phone.Start()
		}
		screen.Update(frame)
		phone.Update(frame)
		host.Update(frame)
	}
	fmt.Println(tally.Game.State(screen.Session().Predicted()).Seats[0].LastPush)
	// Output: 5
}

func TestOnlyANewerFeedReplacesTheLast(t *testing.T) {
	near, server := transport.Pipe()
	phone := pad.Join(pad.Config{Code: "KXBQ", DialInPlace: true, Dial: func(context.Context, string) (transport.Conn, error) { return near, nil }})
	_ = server.SendMessage(message.Encode(&message.Welcome{Member: 1}))
	_ = server.SendMessage(message.Encode(&protocol.Match{Number: 1, Seats: []int{0}, PressMask: []byte{0}}))

	for _, step := range []struct {
		after       time.Duration
		count, want uint8
	}{{frame, 254, 254}, {frame, 1, 1}, {frame, 255, 1}, {frame, 2, 2}, {15 * time.Second, 180, 180}} {
		server.SendDatagram(append(protocol.AppendCounted(nil, protocol.KindFeed, step.count), step.count))
		phone.Update(step.after)
		if feed, fresh := phone.Feed(); feed[0] != step.want || fresh != (step.count == step.want) {
			t.Errorf("after feed %d it has %d, fresh %v", step.count, feed[0], fresh)
		}
	}
	_ = server.SendMessage(message.Encode(&message.View{Phase: message.PhaseSaving}))
	phone.Update(frame)
	if feed, _ := phone.Feed(); phone.Playing() || len(feed) != 0 {
		t.Error("the pad plays on after the match")
	}
}
