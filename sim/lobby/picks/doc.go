// Package picks holds the racing game's choices as they travel through a room:
// the leader's for the race, each driver's own, the menu that they choose from,
// and the standings that come back. It links none of the rules, so a phone can use it.
package picks
