// Package direct plays in a room that one of its players hosts. It is the room of package room behind the client of
// package play, with no server in the path where two devices can reach each other.
//
// Each device keeps a link to every other. A link starts out relayed by the server, and moves to a [Line] once both
// players have agreed to show their addresses and one has opened. The host sends every player a copy of the room, so
// that any of them can carry it on.
//
// Package webrtc, below this one, has the lines and is what a game imports. Most games reach all this through package
// online.
package direct
