// Package target builds a game's runner for each of the gate's targets, and runs it there.
package target

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
)

// ErrUnavailable marks a target whose tools this machine lacks.
var ErrUnavailable = errors.New("cannot run here")

// Native is the name of the target that runs on this machine as it is.
const Native = "native"

// A Target is one build of the runner and one way to run it.
type Target struct {
	Name string
	// build names the compiled file, which targets may share.
	build string
	env   []string
	// fuses says that the compiler may fuse a multiply with an add there, unless it is told not to.
	fuses bool
	// find looks for the target's tools before anything is compiled.
	find func() (loader, error)
}

// A loader makes a compiled runner ready to run. It has the build's cache folder to itself.
type loader func(ctx context.Context, built artifact) (launcher, error)

type artifact struct {
	path     string
	cacheDir string
	source   *Source
	env      []string // to run it with
}

// A launcher runs the runner once, to its end.
type launcher func(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) error

func native() Target {
	env := []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOAMD64=v1"}
	return Target{Native, Native, env, runtime.GOARCH != "amd64" && runtime.GOARCH != "386", direct}
}

// All lists the targets in the order of reports.
func All() []Target {
	js := []string{"GOOS=js", "GOARCH=wasm"}
	return []Target{
		native(),
		processor("amd64v3", "amd64", "x86_64", hasAMD64v3(), "GOAMD64=v3"),
		processor("386", "386", "i386", runtime.GOARCH == "amd64" && runtime.GOOS != "darwin"),
		processor("arm64", "arm64", "aarch64", runtime.GOARCH == "arm64"),
		processor("s390x", "s390x", "s390x", runtime.GOARCH == "s390x"),
		{"wasip1", "wasip1", []string{"GOOS=wasip1", "GOARCH=wasm"}, false, func() (loader, error) { return loadWazero, nil }},
		{"js", "js", js, false, findNode},
		{"browser", "js", js, false, findBrowser},
	}
}
