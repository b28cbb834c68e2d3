package vet_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/gate/vet"
)

func TestMain(m *testing.M) {
	vet.ServeGoVet()
	m.Run()
}

// wanted returns "file:line kind" for each "want" comment in the test games.
func wanted(t *testing.T) []string {
	files, _ := filepath.Glob("testdata/*/*.go")
	comment := regexp.MustCompile(`/[/*] want ([a-z-]+)`)
	var want []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			if match := comment.FindStringSubmatch(line); match != nil {
				want = append(want, fmt.Sprintf("%s:%d %s", filepath.Base(file), i+1, match[1]))
			}
		}
	}
	return want
}

func TestReportsEachFaultAndNothingElse(t *testing.T) {
	report, err := vet.Check(t.Context(), "testdata", "./faulty", "./plugin", "./sound", "./floating", "./waived", "./options")
	if err != nil {
		t.Fatal(err)
	}
	want := wanted(t)
	var text string
	for _, f := range report.Findings {
		text += f.String() + "\n"
		at := slices.Index(want, fmt.Sprintf("%s:%d %s", filepath.Base(f.File), f.Line, f.Kind))
		if at < 0 {
			t.Errorf("not wanted: %v", f)
			continue
		}
		want = slices.Delete(want, at, at+1)
	}
	for _, missed := range want {
		t.Errorf("missed %s", missed)
	}
	const explained = "uses time.Now: clocks differ between machines; count ticks with Frame.Tick [clock]\n\tvia faulty.step -> library.Outer -> library.inner\n"
	if !strings.Contains(text, explained) {
		t.Errorf("no finding reads %q in:\n%s", explained, text)
	}
	if report.OK || report.Games != 11 || report.Waivers != 8 {
		t.Errorf("ok %v with %d games and %d waivers, want false, 11 and 8", report.OK, report.Games, report.Waivers)
	}
}

func TestPackagesWithNoGameDoNotPass(t *testing.T) {
	if _, err := vet.Check(t.Context(), "testdata", "./library"); !errors.Is(err, vet.ErrNoGame) {
		t.Errorf("got %v, want ErrNoGame", err)
	}
	if _, err := vet.Check(t.Context(), "testdata", "./missing"); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("got %v, want an error that names the folder", err)
	}
}

func TestRunsUnderGoVet(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+self, "./testdata/faulty", "./testdata/sound", "./testdata/waived").CombinedOutput()
	if err == nil {
		t.Error("go vet passed")
	}
	acrossPackages := regexp.MustCompile(`faulty.go:\d+:\d+: leads to .*library.go:\d+, which uses time.Now`)
	if !acrossPackages.Match(out) || strings.Contains(string(out), "sound.go") {
		t.Errorf("want the clock in library.go and nothing in sound.go, got:\n%s", out)
	}
	inPhysics := func(what string) bool { return regexp.MustCompile(`physics.go:\d+, which ` + what).Match(out) }
	if !inPhysics("uses rand.Int") || inPhysics("uses time.Now") {
		t.Errorf("want the randomness in physics.go and not its waived clock, got:\n%s", out)
	}
}

func ExampleCheck() {
	report, err := vet.Check(context.Background(), "", "./testdata/sound")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.OK, report.Games, report.Waivers)
	// Output: true 1 2
}
