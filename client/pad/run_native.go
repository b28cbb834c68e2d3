//go:build !js

package pad

import (
	"log"

	"github.com/retick/retick/core"
)

// Run is the whole of a pad's program, and never returns. The controls write to fields of input, which is sent whenever
// they do. Outside a browser it only says that it needs one.
func Run[Setup, State, Input any](game *core.Game[Setup, State, Input], input *Input, controls ...Control) {
	log.Fatal("a pad runs in a phone's browser: list it in the server's Serve.Programs as pad.wasm")
}
