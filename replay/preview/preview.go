// Package preview is how a replay's link looks in a chat. It is apart from the server, so that a game's kept builds hold
// none of the server's code.
package preview

import (
	"image"

	"github.com/retick/retick/replay"
)

// Preview is a link's words and picture.
type Preview struct {
	Title, Description string
	// Image may be nil. 1200 by 630 suits most sites.
	Image image.Image
}

// Func describes a stored replay. It may step the match, for up to a minute, and its result is cached. It is called for
// several replays at once, and perhaps in a process or a sandbox of its own. A kept build has it too, if it is an exported
// function or is set in package main, and needs nothing that the server works out as it runs.
type Func func(*replay.Replay) (Preview, error)
