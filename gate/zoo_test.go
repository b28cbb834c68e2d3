package gate_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/rewind"
	"github.com/retick/retick/gate/testdata/zoo"
	"github.com/retick/retick/gate/vet"
)

// exhibits has every planted bug.
var exhibits = func() map[string]zoo.Exhibit {
	all := zoo.FloatExhibits()
	maps.Copy(all, zoo.Exhibits)
	return all
}()

// documented returns, for each bug, whether the zoo's table says that a check catches it.
func documented(t *testing.T, check string) map[string]bool {
	page, err := os.ReadFile("testdata/zoo/README.md")
	if err != nil {
		t.Fatal(err)
	}
	column := slices.Index([]string{"vet", "start-up", "sync test", "gate"}, check)
	caught := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|[^|]*\\|(.*)\\|\r?$").FindAllStringSubmatch(string(page), -1) {
		if cells := strings.Split(row[2], "|"); len(cells) == 4 {
			caught[row[1]] = strings.TrimSpace(cells[column]) != ""
			if strings.Trim(row[2], " |") == "" {
				t.Errorf("the table has nothing that catches %s", row[1])
			}
		}
	}
	for name := range exhibits {
		if _, listed := caught[name]; !listed {
			t.Fatalf("the table lacks %s", name)
		}
	}
	if len(caught) != len(exhibits) {
		t.Fatalf("the table has %d bugs, and the zoo %d", len(caught), len(exhibits))
	}
	return caught
}

func TestZooVet(t *testing.T) {
	report, err := vet.Check(t.Context(), "", "./testdata/zoo")
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for _, finding := range report.Findings {
		found[strings.TrimSuffix(filepath.Base(finding.File), ".go")] = true
	}
	for name, want := range documented(t, "vet") {
		if found[name] != want {
			t.Errorf("%s: caught is %v, and the table says %v", name, found[name], want)
		}
	}
	if found["zoo"] || found["floats"] {
		t.Error("a sound game has findings")
	}
}

func TestZooStartUp(t *testing.T) {
	for name, want := range documented(t, "start-up") {
		err := exhibits[name].Err
		if (err != nil) != want || want && !strings.Contains(err.Error(), "Karts[") {
			t.Errorf("%s: got %v; the table says that it is refused, with the field's path: %v", name, err, want)
		}
	}
}

func TestZooSyncTest(t *testing.T) {
	for name, want := range documented(t, "sync test") {
		var err error
		if rules := exhibits[name].Rules; rules != nil {
			err = rewind.File(rules, record(t, t.TempDir(), rules))
		}
		fault, caught := errors.AsType[*rewind.Fault](err)
		if caught != want || !caught && err != nil || caught && (fault.Tick <= zoo.Onset || len(fault.Fields) == 0) {
			t.Errorf("%s: got %v, and the table says caught is %v", name, err, want)
		}
	}
}

// marked matches the fields on which the bugs leave their mark.
var marked = regexp.MustCompile(`^((State\.)?Karts\[1\]\.Charge|Extra)$`)

// gateOver runs a sound game and some exhibits, and returns the targets that caught each.
func gateOver(t *testing.T, runner string, sound zoo.Exhibit, bugs map[string]zoo.Exhibit) (*gate.Report, map[string][]string) {
	if sound.Err != nil {
		t.Fatal(sound.Err)
	}
	dir := t.TempDir()
	record(t, dir, sound.Rules)
	for _, exhibit := range bugs {
		if exhibit.Rules != nil {
			// The second recording is kept, as on a server that has hosted a match before.
			record(t, dir, exhibit.Rules)
			record(t, dir, exhibit.Rules)
		}
	}
	report := run(t, gate.Options{Runner: runner, Paths: []string{dir}})
	t.Log(report)

	if report.Verdict != gate.BuildsDisagree {
		t.Errorf("the verdict is %q", report.Verdict)
	}
	caughtOn := map[string][]string{}
	var unavailable []string
	for _, target := range report.Targets {
		if target.Status == gate.Unavailable {
			unavailable = append(unavailable, target.Error)
			continue
		}
		if target.Error != "" || (target.Status == gate.Fail) != (len(target.Failures) > 0) {
			t.Errorf("%s: status %s with %d failures and error %q, want it to run to its end", target.Name, target.Status, len(target.Failures), target.Error)
		}
		for _, failure := range target.Failures {
			name := strings.TrimSuffix(filepath.Base(failure.File), ".rtk")
			caughtOn[name] = append(caughtOn[name], target.Name)
			// The global is the one bug on which all fresh processes agree with each other.
			if name != "global" && (len(failure.Fields) != 1 || !marked.MatchString(failure.Fields[0].Path) || failure.Tick <= zoo.Onset) {
				t.Errorf("%s on %s is not narrowed to its field: %+v", name, target.Name, failure)
			}
		}
	}
	if report.OK || len(report.BadFiles) > 0 || len(caughtOn[sound.Rules.Name]) > 0 {
		t.Errorf("ok is %v, the bad files are %v, and the sound game fails on %v", report.OK, report.BadFiles, caughtOn[sound.Rules.Name])
	}
	if len(unavailable) > 0 {
		skipExceptInCI(t, strings.Join(unavailable, "\n"))
	}
	return report, caughtOn
}

func TestZooGate(t *testing.T) {
	report, caughtOn := gateOver(t, zooRunner, zoo.Sound, zoo.Exhibits)
	_, withFloats := gateOver(t, floatRunner, zoo.SoundFloats(), zoo.FloatExhibits())
	maps.Copy(caughtOn, withFloats)
	for name, want := range documented(t, "gate") {
		if len(caughtOn[name]) > 0 != want {
			t.Errorf("%s: caught on %v, and the table says %v", name, caughtOn[name], want)
		}
	}
	if runtime.GOARCH != "amd64" {
		return
	}
	// Each target is really what its name says, and not the native build again.
	for name, want := range map[string][]string{
		"int_overflow":       {"386"},
		"int_in_state":       {"386"},
		"long_to_float32":    {"386"},
		"byte_order":         {"s390x"},
		"fused_multiply_add": {"amd64v3", "arm64", "s390x"},
		"float_to_int":       {"arm64", "s390x", "wasip1", "js", "browser"},
	} {
		if !slices.Equal(caughtOn[name], want) {
			t.Errorf("%s: caught on %v, want %v", name, caughtOn[name], want)
		}
	}
	if want := "tick 71 Karts[1].Charge: native 41, s390x 10496"; !strings.Contains(report.String(), want) {
		t.Errorf("the report lacks %q", want)
	}
}
