// Package play is a player's side of a room, for any game. [Join] gives a
// [Client] that a game updates once a frame: it connects, comes back by itself
// after a lost connection, loads each match and runs its rollback session.
//
// [Solo] gives the same Client over a room in the same process, and a [Host] is
// such a room for connections that the caller supplies. Nothing here blocks or
// uses net/http, so all of it runs in a browser. A phone that is only a
// controller uses package pad.
package play
