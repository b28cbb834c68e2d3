// Package room is everything that happens in one room, for any game: who is in
// it, who leads, when a match starts, and what must be stored so that a crash
// loses nothing that a player was shown.
//
// A [Room] is a state machine. It starts no goroutine, reads no clock and does
// no I/O of its own: its owner hands it connections that never block, calls
// [Room.Update] with the time, and carries out the storage requests from
// [Room.NextRequest]. A game adds its own choices through a [Lobby].
package room
