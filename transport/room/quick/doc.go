// Package quick matches strangers. A game lists its [Mode] values and gives them to its server, and its players enter
// one through client/online. Each match is played in a room with reserved seats and no leader.
//
// [Search] is a device's side, and [Queue] the server's. As with a room, the queue starts no goroutine and reads no clock.
package quick
