// Package online is the whole of a simple game's client but its controls and its drawing. It follows a link: a
// server's home makes a room, /r/CODE joins one, /r/CODE?watch spectates and /w/ID plays a replay. It dials as the
// platform allows, keeps time, and in a browser returns to its seat after a reload and reports its [Status] to the page.
//
// It knows no engine. A game with menus of its own uses package play, which a [Client] is a thin layer over.
package online
