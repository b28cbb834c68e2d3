package message

import (
	"errors"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/internal/protocol"
)

// Protocol numbers the room messages and the netcode's packets together.
const Protocol = 2

// maxValues is far above the largest view, and keeps a message of tiny values from decoding to many times its size.
const maxValues = 1 << 15

// MaxCredential is the size in bytes of the longest credential.
const MaxCredential = 6 << 10

// MaxFeed is the most that a game may tell a pad at a time.
const MaxFeed = 40

// Message is a room message: its Kind, then its fields in msgpack.
type Message interface{ Kind() protocol.Kind }

// Hello is the first message on every connection.
type Hello struct {
	Game string `msgpack:"game"`
	// Revision and Schema are those of the client's rules. A pad, which has none, may leave them zero.
	Revision core.Revision `msgpack:"revision"`
	Schema   uint64        `msgpack:"schema"`
	// Build and TickRate are the client's too, if it knows them. Only a page knows its build.
	Build    string `msgpack:"build,omitempty"`
	TickRate int    `msgpack:"tick_rate,omitempty"`
	Role     Role   `msgpack:"role"`
	// Token is from an earlier Welcome, with the last view's receipts: see SplitToken. If the room knows it, Name and Players are ignored.
	Token string `msgpack:"token"`
	// Spares are the tokens of a browser's other tabs, open or closed. Without a Token, the first whose member has no
	// connection stands for it.
	Spares []string `msgpack:"spares,omitempty"`
	// Idle says that a pad has been put down.
	Idle bool `msgpack:"idle,omitempty"`
	// Credential says who the device belongs to, in a way that the game's server understands. See MaxCredential.
	Credential string `msgpack:"credential"`
	// Name is a screen's or a spectator's.
	Name    string    `msgpack:"name"`
	Players []Entrant `msgpack:"players"`
	// Screen is the one that a pad asks for. Zero takes the first with a free place.
	Screen MemberID `msgpack:"screen"`
}

// MaxSpares is how many of a Hello's spare tokens a room tries.
const MaxSpares = 4

// Entrant is a player as their own device describes them.
type Entrant struct {
	Name  string `msgpack:"name"`
	Picks []byte `msgpack:"picks"`
	// Ready says that the player is ready for the next match. It counts only between matches.
	Ready bool `msgpack:"ready,omitempty"`
}

// SetPlayers replaces the sender's own players, matching them by position.
type SetPlayers struct {
	Players []Entrant `msgpack:"players"`
}

// Remove puts a member out of the room, or one player, whose device goes too unless it is a screen or has another.
// The leader may send it, and any device for its own players and pads.
type Remove struct {
	Member MemberID `msgpack:"member"`
	Player PlayerID `msgpack:"player,omitempty"`
}

// Welcome answers a Hello.
type Welcome struct {
	Code   string   `msgpack:"code"`
	Member MemberID `msgpack:"member"`
	// Token brings the member back on a later connection. A spectator gets none.
	Token string `msgpack:"token"`
	// Menu is the game's own list of what there is to pick from.
	Menu []byte `msgpack:"menu"`
}

// Kind implements Message.
func (*Hello) Kind() protocol.Kind { return protocol.KindHello }

// Kind implements Message.
func (*SetPlayers) Kind() protocol.Kind { return protocol.KindSetPlayers }

// Kind implements Message.
func (*Remove) Kind() protocol.Kind { return protocol.KindRemove }

// Kind implements Message.
func (*Welcome) Kind() protocol.Kind { return protocol.KindWelcome }

// Kind implements Message.
func (*View) Kind() protocol.Kind { return protocol.KindView }

// ProtocolError is Decode's error for a Hello of another protocol.
type ProtocolError struct{ Protocol uint8 }

func (e *ProtocolError) Error() string {
	return fmt.Sprintf("the client speaks protocol %d, not %d", e.Protocol, Protocol)
}

// Encode returns a message's bytes.
func Encode(m Message) []byte {
	body, err := wire.Marshal(m)
	if err != nil {
		panic(err) // Every message is plain data.
	}
	header := []byte{byte(m.Kind())}
	if m.Kind() == protocol.KindHello {
		// The number stands outside the msgpack, so that any later Hello can be told that it is too new.
		header = append(header, Protocol)
	}
	return append(header, body...)
}

// Decode reads a message that may come from anyone. The result shares no memory with data.
func Decode(data []byte) (Message, error) {
	if len(data) < 2 {
		return nil, errors.New("a message is too short")
	}
	m, body := blank(protocol.Kind(data[0])), data[1:]
	if m == nil {
		return nil, fmt.Errorf("no message is of kind %d", data[0])
	}
	if m.Kind() == protocol.KindHello {
		if body[0] != Protocol {
			return nil, &ProtocolError{body[0]}
		}
		body = body[1:]
	}
	if err := wire.UnmarshalFew(body, m, maxValues); err != nil {
		return nil, fmt.Errorf("a message of kind %d: %w", data[0], err)
	}
	return m, nil
}

func blank(kind protocol.Kind) Message {
	switch kind {
	case protocol.KindHello:
		return &Hello{}
	case protocol.KindSetPicks:
		return &protocol.SetPicks{}
	case protocol.KindSetPlayers:
		return &SetPlayers{}
	case protocol.KindStart:
		return &protocol.Start{}
	case protocol.KindStop:
		return &protocol.Stop{}
	case protocol.KindSave:
		return &protocol.Save{}
	case protocol.KindRemove:
		return &Remove{}
	case protocol.KindLesson:
		return &protocol.Lesson{}
	case protocol.KindLeave:
		return &protocol.Leave{}
	case protocol.KindSetPaused:
		return &protocol.SetPaused{}
	case protocol.KindSetSpeed:
		return &protocol.SetSpeed{}
	case protocol.KindSetIdle:
		return &protocol.SetIdle{}
	case protocol.KindWelcome:
		return &Welcome{}
	case protocol.KindView:
		return &View{}
	case protocol.KindAssets:
		return &protocol.Assets{}
	case protocol.KindMatch:
		return &protocol.Match{}
	case protocol.KindDenied:
		return &protocol.Denied{}
	default:
		return nil
	}
}
