//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Each command is held at a pipe that never ends, so only the interrupt can stop it.
func TestAnInterruptStopsEveryCommandAndLeavesTheOldFile(t *testing.T) {
	for _, line := range []string{
		"replay import IN -o OUT", "replay export IN -o OUT", "replay plot IN -o OUT", "replay info IN", "replay state IN",
		"replay diff IN IN", "replay verify IN", "track build IN -o OUT", "track plot IN -o OUT", "track check IN",
		"race --track IN -o OUT", "soak --trace IN -o OUT",
	} {
		t.Run(line, func(t *testing.T) {
			var stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), "retick", strings.Fields(line)...)
			cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
			in, out := filepath.Join(cmd.Dir, "IN"), filepath.Join(cmd.Dir, "OUT")
			if err := errors.Join(syscall.Mkfifo(in, 0o600), os.WriteFile(out, []byte("old"), 0o600), cmd.Start()); err != nil {
				t.Fatal(err)
			}
			// This returns once the command is reading.
			pipe, err := os.OpenFile(in, os.O_WRONLY, 0)
			if err != nil {
				t.Fatal(err)
			}
			defer pipe.Close()
			if err := cmd.Process.Signal(os.Interrupt); err != nil {
				t.Fatal(err)
			}
			_ = cmd.Wait()
			kept, _ := os.ReadFile(out)
			if status := cmd.ProcessState.ExitCode(); status != 1 || stderr.String() != "retick: interrupted\n" || string(kept) != "old" {
				t.Errorf("status %d, %q, and the file holds %q", status, &stderr, kept)
			}
		})
	}
}
