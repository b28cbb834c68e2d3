// Package closing says how to tell a player that a room has closed their link.
package closing

import (
	"errors"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// Remedy is what may get a device back into a room that has closed its link.
type Remedy uint8

// The remedies.
const (
	NoRemedy Remedy = iota
	// Rejoin is to dial again with the same token.
	Rejoin
	// Watch is to join as a spectator.
	Watch
	// Reload is to load the page again, in its new version.
	Reload
)

// Notice is how to tell a player why they are out of a room. The link's Err has the whole sentence.
type Notice struct {
	Heading string
	Remedy  Remedy
	// Label is for the remedy's button.
	Label string
	// Forget says to drop the token, which only keeps a removed device from dialling again by itself.
	Forget bool
}

// Explain returns the notice for a link's Err.
func Explain(err error) Notice {
	var cause transport.Cause
	if refusal, refused := errors.AsType[*transport.Refusal](err); refused {
		cause = refusal.Cause
	}
	switch cause {
	case transport.NoRoom:
		return Notice{Heading: "No such room"}
	case message.Full:
		return Notice{Heading: "The room is full", Remedy: Watch, Label: "Watch instead"}
	case message.NoScreen:
		return Notice{Heading: "No screen", Remedy: Rejoin, Label: "Try again"}
	case message.Replaced:
		return Notice{Heading: "Playing in another tab", Remedy: Rejoin, Label: "Play here instead"}
	case message.Outdated:
		return Notice{Heading: "The game has been updated", Remedy: Reload, Label: "Reload"}
	case message.NotAdmitted, message.Unchecked, message.Invalid:
		return Notice{Heading: "Not let in", Remedy: Rejoin, Label: "Try again"}
	case message.Removed:
		return Notice{Heading: "Out of the room", Forget: true}
	default:
		return Notice{Heading: "No connection to the room", Remedy: Rejoin, Label: "Try again"}
	}
}
