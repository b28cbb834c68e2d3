// Package pad is the client of a phone that is only a controller. It joins a
// screen in a room, sends one seat's controls, and hears a small feed about that
// seat. It needs none of the game's rules.
package pad
