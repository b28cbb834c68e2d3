package message

import "github.com/retick/retick/transport"

// The causes for which a room ends a connection, besides those of package transport.
const (
	// Outdated means that the client is older than the server, and should reload.
	Outdated transport.Cause = "outdated"
	// Incompatible means that the client runs another game, or a newer one than the server.
	Incompatible transport.Cause = "incompatible"
	// Full means that the room or the screen has no place left. It may also come in a Denied.
	Full transport.Cause = "full"
	// NoScreen means that a pad found no screen to belong to.
	NoScreen transport.Cause = "no-screen"
	// Replaced means that a newer connection brought the same token.
	Replaced transport.Cause = "replaced"
	// Removed means that the leader removed the member.
	Removed transport.Cause = "removed"
	// NotAdmitted means that the game turned the device's credential down.
	NotAdmitted transport.Cause = "not-admitted"
	// Unchecked means that the game could not check the credential. Another try may work.
	Unchecked transport.Cause = "unchecked"
	// Failed means that the game's code panicked and the room has ended.
	Failed transport.Cause = "failed"
)

// The causes of a Denied, which leaves the connection open.
const (
	// NotLeader answers a request that only the leader may make.
	NotLeader transport.Cause = "not-leader"
	// WrongPhase answers a request that the room's phase does not allow.
	WrongPhase transport.Cause = "wrong-phase"
	// Invalid answers picks or players that the game's lobby rules do not accept.
	Invalid transport.Cause = "invalid"
)
