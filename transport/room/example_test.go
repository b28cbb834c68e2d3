package room_test

import (
	"crypto/rand"
	"fmt"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// A server drives a room with connections, the time, and the store's answers.
func Example() {
	now, rules := time.Now(), tally.Game.Rules
	r, err := room.New(room.Config{Code: "KXBQ", Rules: rules, Random: rand.Reader}, now)
	if err != nil {
		panic(err)
	}
	player, conn := transport.Pipe()
	r.Accept(conn, now)
	_ = player.SendMessage(message.Encode(&message.Hello{Game: rules.Name, Revision: rules.Revision, Schema: rules.Fingerprint(rules.Revision)}))
	r.Update(now)

	request, _ := r.NextRequest()
	fmt.Println(request.Kind)
	r.Done(request, nil)
	r.Update(now)

	packet, _ := player.Poll()
	welcome, _ := message.Decode(packet.Data)
	fmt.Println("welcome to", welcome.(*message.Welcome).Code)
	// Output:
	// saving the room
	// welcome to KXBQ
}
