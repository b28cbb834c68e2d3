// Package post is what a client posts to a board, and the answer. Any release may change it.
package post

import "github.com/retick/retick/replay/board"

// Path is where a server has its boards, each under its name.
const Path = "/boards/"

// Request is what a client posts to a board, in msgpack.
type Request struct {
	Query board.Query `msgpack:"query"`
	// Credential is for a server that admits players. Key is the secret by which any other knows a player again.
	Credential string `msgpack:"credential"`
	Key        string `msgpack:"key"`
	// Replay, if set, is a run to publish under Name. Withdraw takes the player's row off.
	Replay   []byte `msgpack:"replay"`
	Name     string `msgpack:"name"`
	Withdraw bool   `msgpack:"withdraw"`
}

// MinKeyLength keeps a Key from being guessed.
const MinKeyLength = 20

// Answer is a server's to a Request. A failure that may pass is an HTTP error instead.
type Answer struct {
	Standing board.Standing `msgpack:"standing"`
	// Refusal is a sentence that says why the request will never be carried out.
	Refusal string `msgpack:"refusal"`
}
