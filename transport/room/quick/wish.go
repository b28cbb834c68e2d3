package quick

import (
	"time"

	"github.com/retick/retick/transport/room/message"
)

// Code is what a [transport.Dial] is given to reach the queue. It is no room's.
const Code = "queue"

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
