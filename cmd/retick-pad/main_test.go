//go:build !js

package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The download has little room left under a megabyte.
func TestThePadLinksNothingHeavy(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	linked := strings.Fields(string(out))
	if err != nil || !slices.Contains(linked, "github.com/retick/retick/client/racing/pad") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, heavy := range []string{"github.com/retick/retick/sim", "github.com/hajimehoshi/ebiten/v2", "net/http", "encoding/json", "regexp", "compress/flate"} {
		if slices.Contains(linked, heavy) {
			t.Errorf("the pad links %s", heavy)
		}
	}
}
