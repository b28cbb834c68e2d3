// Package roomlink is a member's link to a room: it dials, says hello, keeps the
// room's view, and after a lost connection dials again with its token.
//
// Games do not make a [Link] themselves. They get one inside a play.Client or a
// pad.Pad, and call its methods there. None of them blocks.
package roomlink
