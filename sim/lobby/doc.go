// Package lobby is the racing game's lobby rules: it turns a room's picks into
// a race or a weekend, and a match into standings and each phone's feed. The server
// and a solo race both give [Rules] to their room.
package lobby
