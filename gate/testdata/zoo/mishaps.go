package zoo

import (
	"fmt"
	"os"
	"runtime"

	"github.com/retick/retick/core"
)

// Mishaps are games that strain the gate itself when built for WebAssembly, by name.
var Mishaps = map[string]Exhibit{
	"prints": mishap("prints", func(*State) { fmt.Print("debug") }),
	"panics": mishap("panics", func(*State) { panic("flat tyre") }),
	"exits":  mishap("exits", func(*State) { os.Exit(0) }),
	"swells": exhibit(core.NewGame(info("swells"),
		func(*Setup, core.Opening) State { return State{Spare: make([]int32, 1<<16)} },
		inWebAssembly(func(s *State) { s.Karts[1].Charge = 1 }), over)),
	"hangs": mishap("hangs", func(*State) {
		for spins := 1; spins != 0; spins += 2 {
		}
	}),
}

func mishap(name string, happen func(*State)) Exhibit {
	return exhibit(core.NewGame(info(name), start, inWebAssembly(happen), over))
}

func inWebAssembly(happen func(*State)) func(*State, *Setup, *Frame) {
	return func(s *State, _ *Setup, frame *Frame) {
		if advance(s, frame) && runtime.GOARCH == "wasm" {
			happen(s)
		}
	}
}
