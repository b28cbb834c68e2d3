// Package rival is how the server and direct play settle between two copies of one room. A Report is a room.Finished,
// which cannot be named here because package room imports this one.
package rival

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/room/message"
)

// Copy is a room that may also be running somewhere else. Use it where the room is used.
type Copy[Report any] interface {
	// Standing counts the members who have answered a ping that was sent after since. Pings go out each second.
	// A connection alone proves nothing: a server that was frozen has not yet seen its members go.
	Standing(since time.Time) Standing[Report]
	// Reinstate stores the whole room again, once the store has given it back. Every request of the room's must have
	// been answered.
	Reinstate(Standing[Report])
	// Bequest returns what the room must still report as it gives way to the copy that wrote a record, which may be nil.
	Bequest(record []byte) []Report
	// Abandon sends the members to look for the other copy. The room stores nothing more.
	Abandon()
}

// Standing is a room's case for staying where it is, when a shared store has given it to another server.
// Of two copies of a room, the one that more of its members are in goes on. Any goroutine may use it.
type Standing[Report any] interface {
	// Present returns how many members were counted.
	Present() int
	// Beats reports whether the room has more of its members than the copy that wrote a record, which may be nil. A tie goes
	// to the copy that the other was recovered from, so that no player gains by leaving a match that goes badly.
	Beats(record []byte) bool
	// Strays lists the journals that may hold another copy's frames, given the stored record. Set them aside before
	// [Copy.Reinstate].
	Strays(record []byte) []string
	// Orphans returns the reports that would be lost with another copy's record, when the room takes its place back.
	Orphans(record []byte) []Report
}

// Takeover says that a room passes from one player's device to another's. Everyone is told so, and the match does not
// wait for the device that has gone.
type Takeover struct {
	// From and To are the members on the two devices.
	From, To message.MemberID
	// Known are states of the running match, which spare rerunning it from its start.
	Known []*core.Match
}
