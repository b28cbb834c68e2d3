package rollback

import (
	"errors"

	"github.com/retick/retick/rollback/internal/packet"
)

var (
	// ErrMalformed means that a packet broke the protocol. Close the connection that it came on.
	ErrMalformed = packet.ErrMalformed
	// ErrIncompatible means that a session has another protocol, game, revision, schema or match than the host.
	// The error's text says which, and is fit to show to the player.
	ErrIncompatible = errors.New("cannot join this match")
	// ErrStateTooLarge means that a match's state is over [MaxStateBytes], so that it cannot be played online.
	ErrStateTooLarge = errors.New("the match's state is too large")
	// ErrTooSlow means that a session will never have its snapshot: see [MinSnapshotKbits]. Either side may find
	// that. The error's text is fit to show to the player.
	ErrTooSlow = errors.New("too slow to join")
	// ErrTooFar means that a player's round trip has been over [MaxRoundTrip] for ten seconds. The error's text is fit
	// to show to the player.
	ErrTooFar = errors.New("the connection is too slow to play on")
	// ErrUnknownPeer means that a host has no such connection.
	ErrUnknownPeer = errors.New("no such peer")
	// ErrNotOwner means that a session was asked to act for a seat that it does not have.
	ErrNotOwner = errors.New("the session does not own the seat")
	// ErrTooManyCommands means that [MaxPendingCommands] are waiting to be sealed. Try again later.
	ErrTooManyCommands = errors.New("too many commands are waiting to be sealed")
)
