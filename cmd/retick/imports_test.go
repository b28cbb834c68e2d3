package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestProgramsLeaveOutWhatTheyMustNotLink guards the size of the downloads, and a server that needs no display.
func TestProgramsLeaveOutWhatTheyMustNotLink(t *testing.T) {
	const ours, ebitengine = "github.com/retick/retick/", "github.com/hajimehoshi/ebiten/v2"
	// Every module of pion's that has a socket imports this one.
	const pion = "github.com/pion/logging"
	browser := []string{"GOOS=js", "GOARCH=wasm"}
	for _, program := range []struct {
		path           string
		env, forbidden []string
	}{
		{"cmd/retick", nil, []string{ebitengine, pion}},
		{"examples/tug/client", nil, []string{pion}},
		{"examples/pong/client", browser, []string{"net/http", pion}},
		{"cmd/retick-client", browser, []string{pion, "net/http", ours + "sim/trackbuild"}},
		{"cmd/retick-pad", browser, []string{pion, ours + "transport/direct", "net/http", ebitengine, ours + "sim"}},
	} {
		list := exec.CommandContext(t.Context(), "go", "list", "-deps", ours+program.path)
		list.Env = append(os.Environ(), program.env...)
		out, err := list.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		for _, name := range program.forbidden {
			if slices.Contains(strings.Fields(string(out)), name) {
				t.Errorf("%s links %s", program.path, name)
			}
		}
	}
}
