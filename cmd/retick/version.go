package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room/message"
)

// version is set by the linker in a build by make. Otherwise the go command knows it.
var version string

func describeBuild() string {
	name := version
	if build, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = build.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)\nrules revision %d\nreplay format %d\ntrack format %d\nroom protocol %d\nnetcode protocol %d",
		name, runtime.Version(), runtime.GOOS, runtime.GOARCH,
		sim.Revision, replay.FormatVersion, track.FormatVersion, message.Protocol, rollback.ProtocolVersion)
}
