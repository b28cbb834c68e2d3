package message

import (
	"errors"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
)

// Protocol numbers the room messages and the netcode's packets together.
const Protocol = 2

// maxValues is far above the largest view, and keeps a message of tiny values from decoding to many times its size.
const maxValues = 1 << 15

// MaxCredential is the size in bytes of the longest credential.
const MaxCredential = 6 << 10

// Message is a room message: its Kind, then its fields in msgpack.
type Message interface{ Kind() Kind }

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
	// Token is from an earlier Welcome, with the last view's receipts: see JoinToken. If the room knows it, Name and Players are ignored.
	Token string `msgpack:"token"`
	// Spares are the tokens of a browser's other tabs, open or closed. Without a Token, the first whose member has no
	// connection stands for it.
	Spares []string `msgpack:"spares,omitempty"`
	// Idle is as in SetIdle.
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

// SetPicks changes the picks and the assets for the next match, and ends a series. Only the leader may send it.
type SetPicks struct {
	Picks  []byte      `msgpack:"picks"`
	Assets core.Assets `msgpack:"assets"`
	// KeepAssets stands for the assets that the room already has.
	KeepAssets bool `msgpack:"keep_assets"`
}

// SetPlayers replaces the sender's own players, matching them by position.
type SetPlayers struct {
	Players []Entrant `msgpack:"players"`
}

// Start begins a match, a rematch or the next of a series, or skips the lesson. Only the leader may send it.
type Start struct {
	// Lesson puts the lesson first, if the room has pads.
	Lesson bool `msgpack:"lesson"`
	// Skip asks to pass over the rest of a series, to its last match.
	Skip bool `msgpack:"skip"`
}

// Stop ends the running match early, or else goes back to the lobby. Only the leader may send it.
type Stop struct{}

// Save stores the running match and ends it, to go on another day. Only the leader may send it.
type Save struct{}

// Remove puts a member out of the room, or one player, whose device goes too unless it is a screen or has another.
// The leader may send it, and any device for its own players and pads.
type Remove struct {
	Member MemberID `msgpack:"member"`
	Player PlayerID `msgpack:"player,omitempty"`
}

// SetIdle says whether a pad has been put down. The room then waits for nothing from it, and passes its lead on.
type SetIdle struct {
	Idle bool `msgpack:"idle"`
}

// Kind implements Message.
func (*SetIdle) Kind() Kind { return KindSetIdle }

// Lesson says how many of the lesson's steps a pad has done.
type Lesson struct {
	Steps int `msgpack:"steps"`
	// Of is how many there are, which is the game's affair. Zero means LessonSteps.
	Of int `msgpack:"of,omitempty"`
}

// Leave gives up the sender's place and seats for good.
type Leave struct{}

// Welcome answers a Hello.
type Welcome struct {
	Code   string   `msgpack:"code"`
	Member MemberID `msgpack:"member"`
	// Token brings the member back on a later connection. A spectator gets none.
	Token string `msgpack:"token"`
	// Menu is the game's own list of what there is to pick from.
	Menu []byte `msgpack:"menu"`
}

// Assets gives every member but the pads the assets that go with the picks.
type Assets struct {
	Assets core.Assets `msgpack:"assets"`
}

// Match tells a member to load a match. It is sent again on each new connection.
type Match struct {
	// Number counts the room's matches, from 1.
	Number uint32 `msgpack:"number"`
	// Epoch counts the room's recoveries. A new one voids all that a session held.
	Epoch uint32 `msgpack:"epoch"`
	// Spec is left out for a pad.
	Spec *core.Spec `msgpack:"spec"`
	// RoomAssets says that the spec's assets are left out, and are those of the last Assets.
	RoomAssets bool `msgpack:"room_assets,omitempty"`
	// Seats are those of the member's own players, in their order.
	Seats []int `msgpack:"seats"`
	// TickRate, Deltas and PressMask, which is as long as an input, are all that a pad needs.
	TickRate  int               `msgpack:"tick_rate"`
	PressMask []byte            `msgpack:"press_mask"`
	Deltas    []core.DeltaField `msgpack:"deltas,omitempty"`
}

// Denied answers a request that the room did not carry out.
type Denied struct {
	Cause string `msgpack:"cause"`
	Text  string `msgpack:"text"`
}

// Kind implements Message.
func (*Hello) Kind() Kind { return KindHello }

// Kind implements Message.
func (*SetPicks) Kind() Kind { return KindSetPicks }

// Kind implements Message.
func (*SetPlayers) Kind() Kind { return KindSetPlayers }

// Kind implements Message.
func (*Start) Kind() Kind { return KindStart }

// Kind implements Message.
func (*Stop) Kind() Kind { return KindStop }

// Kind implements Message.
func (*Save) Kind() Kind { return KindSave }

// Kind implements Message.
func (*Remove) Kind() Kind { return KindRemove }

// Kind implements Message.
func (*Lesson) Kind() Kind { return KindLesson }

// Kind implements Message.
func (*Leave) Kind() Kind { return KindLeave }

// Kind implements Message.
func (*Welcome) Kind() Kind { return KindWelcome }

// Kind implements Message.
func (*View) Kind() Kind { return KindView }

// Kind implements Message.
func (*Assets) Kind() Kind { return KindAssets }

// Kind implements Message.
func (*Match) Kind() Kind { return KindMatch }

// Kind implements Message.
func (*Denied) Kind() Kind { return KindDenied }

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
	if m.Kind() == KindHello {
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
	m, body := blank(Kind(data[0])), data[1:]
	if m == nil {
		return nil, fmt.Errorf("no message is of kind %d", data[0])
	}
	if m.Kind() == KindHello {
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

func blank(kind Kind) Message {
	switch kind {
	case KindHello:
		return &Hello{}
	case KindSetPicks:
		return &SetPicks{}
	case KindSetPlayers:
		return &SetPlayers{}
	case KindStart:
		return &Start{}
	case KindStop:
		return &Stop{}
	case KindSave:
		return &Save{}
	case KindRemove:
		return &Remove{}
	case KindLesson:
		return &Lesson{}
	case KindLeave:
		return &Leave{}
	case KindSetPaused:
		return &SetPaused{}
	case KindSetSpeed:
		return &SetSpeed{}
	case KindSetIdle:
		return &SetIdle{}
	case KindWelcome:
		return &Welcome{}
	case KindView:
		return &View{}
	case KindAssets:
		return &Assets{}
	case KindMatch:
		return &Match{}
	case KindDenied:
		return &Denied{}
	default:
		return nil
	}
}
