package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

func runRace(args ...string) (status int, stdout, stderr string) {
	var out, complaints bytes.Buffer
	root := rootCommand()
	root.SetArgs(append([]string{"race"}, args...))
	root.SetOut(&out)
	root.SetErr(&complaints)
	return cli.Run(root), out.String(), complaints.String()
}

func raceFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRaceReportsWhatItsReplayReruns(t *testing.T) {
	layout := raceFile(t, "loop.txt", []byte("straight 150\nleft 180 radius 30\nstraight 150\nleft 180 radius 30\n"))
	trace := raceFile(t, "trace.bin", bytes.Repeat([]byte{40, 255, 0, 0x81}, 8*500))
	checksums := map[string]bool{}
	for _, args := range [][]string{
		{}, {"--seed", "2"}, {"--bots", "ACE"}, {"--track", "Harbour", "--tyres", "--rain"}, {"--track", layout}, {"--trace", trace},
	} {
		output := filepath.Join(t.TempDir(), "race.rtk")
		status, stdout, stderr := runRace(append(args, "--laps", "1", "--json", "-o", output)...)
		var report struct {
			Checksum string
			Results  []struct {
				Finished bool
				BestLap  int `json:"best_lap_ticks"`
			}
		}
		if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != cli.ExitOK {
			t.Fatalf("%v: status %d, %v, %s", args, status, err, stderr)
		}
		if len(report.Results) != 8 || !report.Results[7].Finished || report.Results[7].BestLap == 0 {
			t.Errorf("%v: not everyone finished: %s", args, stdout)
		}
		data, err := replay.ReadFile(output)
		if err != nil {
			t.Fatal(err)
		}
		rerun, err := replay.Verify(sim.Game.Rules, data, replay.Limits{})
		if err != nil || cli.Checksum(rerun.Match.Checksum()) != report.Checksum {
			t.Errorf("%v: the replay does not rerun to %s: %v", args, report.Checksum, err)
		}
		if checksums[report.Checksum] {
			t.Errorf("%v changed nothing", args)
		}
		checksums[report.Checksum] = true
	}
}

func TestRaceRefusesBadInput(t *testing.T) {
	torn := raceFile(t, "torn.bin", make([]byte, 33))
	for _, c := range []struct {
		args   []string
		status int
		cause  string
	}{
		{[]string{"--laps", "0"}, cli.ExitUsage, "from 1 to 99"},
		{[]string{"--laps", "259"}, cli.ExitUsage, "from 1 to 99"},
		{[]string{"--bots", "wizard"}, cli.ExitUsage, "basic, pro, ace"},
		{[]string{"--trace", torn, "-o", torn}, cli.ExitUsage, "is the input"},
		{[]string{"--trace", torn}, cli.ExitFailed, "torn.bin: not a trace"},
		{[]string{"--track", "moon"}, cli.ExitFailed, "moon"},
	} {
		if status, _, stderr := runRace(c.args...); status != c.status || !strings.Contains(stderr, c.cause) {
			t.Errorf("%v gave status %d and %q, want %d and %q", c.args, status, stderr, c.status, c.cause)
		}
	}
}
