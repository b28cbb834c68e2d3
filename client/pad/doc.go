// Package pad makes a phone a game's controller, from a short description of its sticks and buttons. [Run] is a whole
// pad.wasm: it joins the room on the screen, lets the guest pick and lead, teaches the controls and sends them.
//
// A game that draws a pad of its own uses a [Phone], which is the same without the pages.
package pad
