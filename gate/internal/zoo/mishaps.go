package zoo

import (
	"fmt"
	"os"
	"runtime"

	"github.com/retick/retick/core"
)

// Mishaps are games that upset the runner itself when built for WebAssembly, by name.
var Mishaps = map[string]Exhibit{
	"prints": mishap("prints", func() { fmt.Print("debug") }),
	"panics": mishap("panics", func() { panic("flat tyre") }),
	"exits":  mishap("exits", func() { os.Exit(0) }),
	"hangs": mishap("hangs", func() {
		for spins := 1; spins != 0; spins += 2 {
		}
	}),
}

func mishap(name string, happen func()) Exhibit {
	return exhibit(core.NewGame(info(name), start, func(s *State, _ *Setup, frame *Frame) {
		if advance(s, frame) && runtime.GOARCH == "wasm" {
			happen()
		}
	}, over))
}
