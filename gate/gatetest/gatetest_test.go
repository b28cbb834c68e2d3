package gatetest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/gatetest"
	"github.com/retick/retick/gate/testdata/zoo"
)

// witness collects the errors that a check would fail a test with.
type witness struct {
	testing.TB
	errors string
}

func (w *witness) Helper()                           {}
func (w *witness) Error(args ...any)                 { w.errors += fmt.Sprintln(args...) }
func (w *witness) Errorf(format string, args ...any) { w.Error(fmt.Sprintf(format, args...)) }

func typed(exhibit zoo.Exhibit) *core.Game[zoo.Setup, zoo.State, zoo.Input] {
	return &core.Game[zoo.Setup, zoo.State, zoo.Input]{Rules: exhibit.Rules}
}

func TestEachCheckPassesASoundGameAndFailsAFaultyOne(t *testing.T) {
	recorded := func(exhibit zoo.Exhibit) string {
		dir := t.TempDir()
		file, err := zoo.Record(exhibit.Rules)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "match.rtk"), file, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	for name, check := range map[string]func(testing.TB, zoo.Exhibit){
		"Sync":        func(t testing.TB, e zoo.Exhibit) { gatetest.Sync(t, typed(e), 2, zoo.Setup{}) },
		"SyncReplays": func(t testing.TB, e zoo.Exhibit) { gatetest.SyncReplays(t, e.Rules, recorded(e)) },
		"GateWith": func(t testing.TB, e zoo.Exhibit) {
			gatetest.GateWith(t, gate.Options{Runner: "../testdata/zoo/runner", Paths: []string{recorded(e)}, Targets: []string{"native"}})
		},
	} {
		check(t, zoo.Sound)
		w := &witness{TB: t}
		check(w, zoo.Exhibits["global_random"])
		if !strings.Contains(w.errors, "tick 71 Karts[1].Charge") {
			t.Errorf("%s reported %q", name, w.errors)
		}
	}
}

func TestGateFailsOnAFolderWithNoReplay(t *testing.T) {
	w := &witness{TB: t}
	dir := t.TempDir()
	gatetest.Gate(w, dir, "native")
	if !strings.Contains(w.errors, dir) {
		t.Errorf("reported %q", w.errors)
	}
}

func TestVetFailsOnAFinding(t *testing.T) {
	w := &witness{TB: t}
	gatetest.Vet(w, "../testdata/zoo")
	if !strings.Contains(w.errors, "uses time.Now") {
		t.Errorf("reported %q", w.errors)
	}
}

func ExampleSync() {
	t := new(witness) // a test passes its *testing.T
	gatetest.Sync(t, typed(zoo.Exhibits["aliased_slices"]), 2, zoo.Setup{})
	fmt.Print(t.errors)
	// Output:
	// sync test with seed 1: stepping again after a rewind gave another state
	//   tick 72 Spare[0]: first 2, then 1
	//   Look for a value kept outside the state or left out of it, slices that share memory, a pointer to a package's variable that core.Constant does not list, map order, addresses, cap(s), s == nil, or a later revision's field.
}
