package direct

import (
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
)

// Cause is that of the refusal which [play.Join] gets from a direct room. Join it with a [Joiner] instead.
const Cause = meeting.Cause

// Config is what a [Joiner] is given.
type Config struct {
	// Play is as for [play.Join]: its Dial reaches the server, and with no Code this device makes the room. With
	// DialInPlace no goroutine is started, and time passes only in Update.
	Play play.Config
	// Lobby and Netcode are those of the room while this device hosts it. Spectators are never delayed.
	Lobby   room.Lobby
	Netcode rollback.HostOptions
	// ShowAddress says that the player agrees to show this device's addresses to the room's other members. Without
	// it the device is relayed, and does not even ask a STUN server for its address.
	ShowAddress bool
	// Resume is what [Room.Save] returned before a reload.
	Resume []byte
}

// Joiner enters a direct room. Package webrtc has one. A game that names none links none of this.
type Joiner func(Config) Room

// Room is one device's stay in a direct room. Use it from the game's loop alone.
type Room interface {
	// Client returns the room's client, which is used like any other, except that Update stands in for its own.
	Client() *play.Client
	Update(elapsed time.Duration)
	Status() Status
	// ShowAddress gives the agreement of [Config.ShowAddress] later on.
	ShowAddress()
	// Replay returns the .rtk file that a result names. Every member is sent it.
	Replay(id string) ([]byte, error)
	// Save returns this device's copy of the room, or nil. With it the room outlasts a reload of its only player.
	Save() []byte
	// Close hands the room on if it is hosted here, and hangs up. Call the client's Leave first to give up the seats
	// too. The channel is closed once the others have heard, or after a second.
	Close() <-chan struct{}
}

// Status is how a device stands in a direct room, as of the last Update.
type Status struct {
	// Path is [transport.Hosting], [transport.Direct] or [transport.Relayed]. It is empty while there is no host.
	Path transport.Kind
	// Direct and Relayed count the guests of a device that hosts.
	Direct, Relayed int
	ShowsAddress    bool
	// ServerLost means that nobody can join or be relayed for now.
	ServerLost bool
}

// String returns a sentence or two for the player.
func (s Status) String() string {
	text := "Looking for the room's host…"
	switch s.Path {
	case transport.Direct:
		text = "Connected directly to the host."
	case transport.Relayed:
		text = "Relayed to the host by the server."
	case transport.Hosting:
		var guests []string
		if s.Direct > 0 {
			guests = append(guests, fmt.Sprintf("%d connected directly", s.Direct))
		}
		if s.Relayed > 0 {
			guests = append(guests, fmt.Sprintf("%d relayed by the server", s.Relayed))
		}
		text = strings.TrimSuffix("This device hosts: "+strings.Join(guests, ", "), ": ") + "."
	}
	if s.ServerLost {
		text += " The server cannot be reached."
	}
	return text
}

// ICEServer is a STUN or a TURN server, as the game's server names them.
type ICEServer = meeting.ICEServer

// Connect begins a line to another device, and does not block.
type Connect func(LineConfig) (Line, error)

// LineConfig is what a [Connect] is given. The inboxes may be filled from any goroutine.
type LineConfig struct {
	Servers []ICEServer
	// Offers is set at the end that speaks first.
	Offers bool
	// Signals takes, as messages, what the other end's Hear needs: first the session's description, which begins with
	// "v=", and then each ICE candidate.
	Signals *transport.Inbox
	// Packets takes what arrives over the line, and is ended if that fails.
	Packets *transport.Inbox
}

// Line is one end of a direct connection. No method blocks, and none is called after Close.
type Line interface {
	// Hear takes one of the other end's signals, which may be any text.
	Hear(signal string)
	// Send copies and sends up to 16,000 bytes. It drops a datagram while the line is not open. A message that it
	// cannot send ends the line.
	Send(data []byte, reliable bool)
	Close()
}
