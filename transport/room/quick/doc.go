// Package quick matches strangers. A game lists its [Mode] values and gives them to its server, and its players enter
// one through client/online. Each match is played in a room with reserved seats and no leader.
//
// [Search] is a device's side of it.
package quick
