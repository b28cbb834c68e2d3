package quick

// A device dials Code as if it were a room's, and sends an Entry. The queue sends a Progress at once, on each change to
// the party and once a second, until the last has the room. The device answers each with one byte, so that the queue
// matches nobody who has gone. Each Entry and Progress is the number of the protocol, and then msgpack.

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// Code is what a [transport.Dial] is given to reach the queue. It is no room's.
const Code = "queue"

// What a device answers.
const (
	stillHere byte = iota
	beginSearch
)

const (
	maxEntryBytes = 16 << 10
	maxValues     = 256
	// minSecretLength keeps others from guessing a search or a party.
	minSecretLength = 8
)

// Wish is what a player asks of the queue. Only Mode is required.
type Wish struct {
	Mode string `msgpack:"mode"`
	// Party, if set, is a secret of 8 to 32 small letters, digits and hyphens, such as [NewParty] returns. All who give
	// it wait for each other, and go into one match and team.
	Party string `msgpack:"party"`
	// PartySize is the number of players at which the party begins to search by itself. It defaults to the most that
	// the mode allows. Before that, any of them may begin.
	PartySize int `msgpack:"party_size"`
	// Players are those at this device. With none, there is one.
	Players []message.Entrant `msgpack:"players"`
}

// Entry is the first message to the queue.
type Entry struct {
	Wish Wish `msgpack:"wish"`
	// Hello has the device's build, name and credential.
	Hello message.Hello `msgpack:"hello"`
	// Search is a secret that is the same on each dial of one search, so that a lost connection never leads to two matches.
	Search string `msgpack:"search"`
}

// Progress is how a search stands.
type Progress struct {
	// Gathering is set while a party waits for its friends. Friends has the names of those who are there.
	Gathering bool     `msgpack:"gathering"`
	Friends   []string `msgpack:"friends"`
	// Searching counts the players who are looking for a match of this mode, these included.
	Searching int `msgpack:"searching"`
	// BotsIn is the time until the match starts without a full set of players, or zero if none is set.
	BotsIn time.Duration `msgpack:"bots_in"`
	// Room and Token are set once there is a match.
	Room  string `msgpack:"room"`
	Token string `msgpack:"token"`
}

func encode[M Entry | Progress](m *M) []byte {
	body, err := wire.Marshal(m)
	if err != nil {
		panic(err) // Both are plain data.
	}
	return append([]byte{message.Protocol}, body...)
}

var errOtherProtocol = &transport.Refusal{Cause: message.Outdated, Message: "This page and the server are of different versions. Reload it to play."}

func decode[M Entry | Progress](data []byte) (m M, refusal *transport.Refusal) {
	if len(data) > 0 && data[0] != message.Protocol {
		return m, errOtherProtocol
	}
	err := errors.New("it is empty or too large")
	if len(data) > 0 && len(data) <= maxEntryBytes {
		err = wire.UnmarshalFew(data[1:], &m, maxValues)
	}
	if err != nil {
		return m, refuse(transport.Malformed, "A message of the queue cannot be read: %.100s.", err.Error())
	}
	return m, nil
}

// ReadEntry reads a message that may come from anyone.
func ReadEntry(data []byte) (Entry, *transport.Refusal) {
	entry, refusal := decode[Entry](data)
	switch party := entry.Wish.Party; {
	case refusal != nil:
	case !isSecret(entry.Search) || !isWord(entry.Wish.Mode):
		refusal = refuse(transport.Malformed, "That is not a kind of quick match. Check the link.")
	case party != "" && !isSecret(party):
		refusal = refuse(transport.Malformed, "That is not a party's link. Ask your friend for it again.")
	}
	return entry, refusal
}

func isSecret(text string) bool { return isWord(text) && len(text) >= minSecretLength }

func refuse(cause transport.Cause, format string, args ...any) *transport.Refusal {
	return &transport.Refusal{Cause: cause, Message: fmt.Sprintf(format, args...)}
}
