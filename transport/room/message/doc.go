// Package message holds what a room and its members say to each other, and the
// [View] of a room that every member sees. It needs no game's rules, so a phone
// that is only a controller can link it. docs/protocol.md gives the bytes.
package message
