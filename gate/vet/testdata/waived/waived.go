// Package waived has waivers that name kinds, which hide nothing else.
package waived

import (
	"os"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/vet/testdata/physics"
)

//retick:allow kind=clock,outside-state package=github.com/retick/retick/gate/vet/testdata/physics/... it only counts and times
//retick:allow package=github.com/retick/retick/gate/vet/testdata/phys/... kind=randomness this is another package

type (
	setup struct{ Grip []int32 }
	input struct{ Push uint8 }
)

func start(*setup, core.Opening) int32 { return 0 }
func over(*int32) bool                 { return false }

var (
	_, _ = core.NewGame(core.Info{}, start, step, over)
	_, _ = core.NewGame(core.Info{}, start, func(_ *int32, d *setup, _ *core.Frame[input]) {
		physics.Wear(d.Grip) //retick:allow kind=data-write it is put back
	}, over)
)

func step(_ *int32, d *setup, _ *core.Frame[input]) {
	physics.Step()
	time.Now() // want clock
	logs()
	again()
	/* want io */ _, _ = time.Now(), os.Getpid() //retick:allow kind=clock it is thrown away
	/* want data-write */ d.Grip[0]++ //retick:allow kind=outside-state this is another kind
}

//retick:allow kind=io it only logs
func logs() {
	physics.Log()
	physics.Shared()
}

func again() { func() { physics.Shared() }() }
