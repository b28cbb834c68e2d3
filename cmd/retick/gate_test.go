package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/vet"
)

// runWithToolchain runs a command in this process, where it has the go command's caches; a script has none.
func runWithToolchain(t *testing.T, wantStatus int, args ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	if status := tools.Run(root); status != wantStatus {
		t.Fatalf("%v: exit status %d, want %d:\n%s", args, status, wantStatus, &out)
	}
	return out.Bytes()
}

func TestGateCommand(t *testing.T) {
	race := filepath.Join(t.TempDir(), "race.rtk")
	runWithToolchain(t, 0, "race", "--laps", "1", "-o", race)

	var report gate.Report
	if err := json.Unmarshal(runWithToolchain(t, 0, "gate", race, "--targets", "native", "--sync", "--json"), &report); err != nil {
		t.Fatal(err)
	}
	if !report.OK || report.Targets[0].Status != gate.Pass || report.Targets[0].Matched < 10 || report.SyncFaults == nil {
		t.Errorf("got %+v", report)
	}

	bad := filepath.Join(t.TempDir(), "bad.rtk")
	if err := os.WriteFile(bad, []byte("not a race at all"), 0o600); err != nil {
		t.Fatal(err)
	}
	if out := string(runWithToolchain(t, 1, "gate", bad)); !strings.HasPrefix(out, "retick: "+bad+": ") || strings.Count(out, "\n") != 1 {
		t.Errorf("want one line about the file, got %q", out)
	}
	runWithToolchain(t, 1, "gate", t.TempDir())
	runWithToolchain(t, 2, "gate", race, "--targets", "z80")
	runWithToolchain(t, 2, "gate", race, "--targets", "")
}

func TestRacingRulesVetCleanWithNoWaiver(t *testing.T) {
	var report vet.Report
	if err := json.Unmarshal(runWithToolchain(t, 0, "vet", "../../sim/...", "--json"), &report); err != nil {
		t.Fatal(err)
	}
	if !report.OK || report.Waivers != 0 || report.Games != 1 {
		t.Errorf("ok is %v, with %d waivers in %d games", report.OK, report.Waivers, report.Games)
	}
	// A check that stopped at the step, or at the package's edge, would be clean too.
	for _, function := range []string{"track.Track.Locate", "track.Decode", "fixed.Atan2", "core.Rand.Uint64", "core.Frame.Emit"} {
		if !slices.Contains(report.Functions, function) {
			t.Errorf("vet did not reach %s", function)
		}
	}
}
