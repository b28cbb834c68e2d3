package gate_test

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/testdata/zoo"
)

const (
	zooRunner   = "./testdata/zoo/runner"
	floatRunner = "./testdata/zoo/floatrunner"
)

func record(t *testing.T, dir string, rules *core.Rules) string {
	t.Helper()
	file, err := zoo.Record(rules)
	if err != nil {
		t.Fatal(err)
	}
	return write(t, filepath.Join(dir, rules.Name+".rtk"), file)
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t *testing.T, options gate.Options) *gate.Report {
	t.Helper()
	options.Runner = cmp.Or(options.Runner, zooRunner)
	report, err := gate.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func skipExceptInCI(t *testing.T, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	var text string
	switch got := got.(type) {
	case error:
		text = got.Error()
	case *gate.Report:
		text = got.String()
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestMissingToolsFailOnlyATargetThatIsNamed(t *testing.T) {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	bare := t.TempDir()
	if err := os.Symlink(goCommand, filepath.Join(bare, "go")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bare)
	paths := []string{record(t, t.TempDir(), zoo.Sound.Rules)}

	var done, total int
	report := run(t, gate.Options{Paths: paths, Progress: func(d, n int) { done, total = d, n }})
	wantText(t, report, "native   pass        4 of 4 checksums", "wasip1   pass        4 of 4", "js       unavailable", "ok:")
	if !report.OK || done != total || total == 0 {
		t.Errorf("ok is %v, and progress ended at %d of %d", report.OK, done, total)
	}

	report = run(t, gate.Options{Paths: paths, Targets: []string{"native", " S390X", "js", "browser"}})
	wantText(t, report, "apt install qemu-user", "apt install nodejs", "apt install chromium", "FAIL: 1 of 4")
	if report.OK {
		t.Error("targets that were named and did not run passed")
	}
}

func TestEachBadFileIsOneLine(t *testing.T) {
	dir := t.TempDir()
	good, err := os.ReadFile(record(t, dir, zoo.Sound.Rules))
	if err != nil {
		t.Fatal(err)
	}
	stranger := *zoo.Sound.Rules
	stranger.Name = "stranger"
	record(t, dir, &stranger)
	write(t, filepath.Join(dir, "cut.rtk"), good[:len(good)-3])
	write(t, filepath.Join(dir, "text.rtk"), []byte("not a race at all"))
	good[len(good)-20] ^= 1
	write(t, filepath.Join(dir, "flipped.rtk"), good)

	report := run(t, gate.Options{Paths: []string{dir, "absent.rtk"}, Targets: []string{"native"}})
	wantText(t, report, "cut.rtk: cut short", "text.rtk: not a Retick replay", "flipped.rtk: damaged",
		"stranger.rtk: belongs to another game", "absent.rtk: ", "native   pass")
	if report.OK || report.Replays != 1 || len(report.Lines()) != 5+2 {
		t.Errorf("want five bad files, one target and a failed summary, got:\n%v", report)
	}

	report = run(t, gate.Options{Paths: []string{filepath.Join(dir, "stranger.rtk")}, Targets: []string{"native"}})
	if report.OK || len(report.Lines()) != 1 {
		t.Errorf("want one line, got:\n%v", report)
	}
}

func TestRefusesToStart(t *testing.T) {
	paths := []string{record(t, t.TempDir(), zoo.Sound.Rules)}
	for want, options := range map[string]gate.Options{
		"no .rtk file":           {Runner: zooRunner, Paths: []string{t.TempDir()}},
		"needs a replay":         {Runner: zooRunner},
		`unknown target "arm"`:   {Runner: zooRunner, Paths: paths, Targets: []string{"arm"}},
		"cannot find its source": {Runner: zooRunner, Paths: paths, Dir: t.TempDir()},
		"no runner in ./rewind":  {Runner: "./rewind", Paths: paths},
	} {
		_, err := gate.Run(t.Context(), options)
		wantText(t, err, want)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := gate.Run(t.Context(), gate.Options{Runner: zooRunner, Paths: paths})
	wantText(t, err, "no go command")
}

func TestARunnerThatMisbehavesNeverPasses(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return record(t, dir, zoo.Mishaps[name].Rules) }

	report := run(t, gate.Options{Paths: []string{path("prints"), path("panics"), path("exits")}, Targets: []string{"wasip1"}})
	wantText(t, report, "panics.rtk: the rules panicked at tick 70: flat tyre", "exits.rtk: the runner ended early", "FAIL")
	if strings.Contains(report.String(), "prints.rtk") {
		t.Errorf("printing failed the gate:\n%v", report)
	}

	report = run(t, gate.Options{Paths: []string{path("hangs")}, Targets: []string{"wasip1"}, Timeout: 300 * time.Millisecond})
	wantText(t, report, "hangs.rtk: no result after 300ms", "FAIL")
}

func TestNarrowsAStateTooLargeToKeepForEveryTick(t *testing.T) {
	report := run(t, gate.Options{Paths: []string{record(t, t.TempDir(), zoo.Mishaps["swells"].Rules)}, Targets: []string{"wasip1"}})
	wantText(t, report, "tick 71 Karts[1].Charge: native 0, wasip1 1")
}

// counter is the game that the modules below spell out.
var counter = core.Must(core.NewGame(core.Info{Name: "counter"},
	func(*zoo.Setup, core.Opening) int32 { return 0 },
	func(tick *int32, _ *zoo.Setup, _ *zoo.Frame) { *tick++ },
	func(tick *int32) bool { return *tick == 100 }))

// counterModule makes an empty module that can import this one.
func counterModule(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	write(t, filepath.Join(module, "go.mod"), []byte("module counter\n\ngo 1.26.0\n"))
	write(t, filepath.Join(module, "go.work"), []byte("go 1.26.0\n\nuse .\nuse \""+filepath.ToSlash(root)+"\"\n"))
	return module
}

func TestAGameInAnotherModule(t *testing.T) {
	module := counterModule(t)
	const source = `package main

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/runner"
)

type Setup struct{ Grip []int32 }
type State struct{ Tick int32 }
type Input struct{ Throttle uint8 }

func main() {
	runner.Main(core.Must(core.NewGame(core.Info{Name: "counter"},
		func(*Setup, core.Opening) State { return State{} },
		func(s *State, _ *Setup, _ *core.Frame[Input]) { s.Tick++ },
		func(s *State) bool { return s.Tick == 100 })).Rules)
}
`
	options := gate.Options{Dir: module, Runner: "./runner", Paths: []string{record(t, module, counter.Rules)}, Targets: []string{"native"}}

	// Each edit must be seen through the cache of builds.
	for _, edit := range []struct{ step, want string }{
		{"s.Tick++", "ok: 1 of 1 targets"},
		{"s.Tick += 2", "The rules have changed, as far as one target can tell"},
		{"s.Tock++", "does not compile"},
	} {
		write(t, filepath.Join(module, "runner", "main.go"), []byte(strings.Replace(source, "s.Tick++", edit.step, 1)))
		report, err := gate.Run(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, report, edit.want)
	}

	// The workspace holds the racing game's runner too.
	options.Runner = ""
	_, err := gate.Run(t.Context(), options)
	wantText(t, err, "several runners", "counter/runner")
}

func TestTheGateGeneratesARunner(t *testing.T) {
	module := counterModule(t)
	write(t, filepath.Join(module, "main.go"), []byte("package main\nimport _ \"counter/internal/rules\"\nfunc main() {}\n"))
	const source = `package rules

import retick "github.com/retick/retick/core"

type Setup struct{ Grip []int32 }
type Input struct{ Throttle uint8 }

func define(name string) (*retick.Game[Setup, int32, Input], error) {
	return retick.NewGame(retick.Info{Name: name},
		func(*Setup, retick.Opening) int32 { return 0 },
		func(tick *int32, _ *Setup, _ *retick.Frame[Input]) { *tick++ },
		func(tick *int32) bool { return *tick == 100 })
}

var (
	Another, hidden = retick.Must(define("another")), retick.Must(define("hidden"))
	Counter         = retick.Must(define("counter"))
)
`
	options := gate.Options{Dir: module, Runner: "counter", Paths: []string{record(t, module, counter.Rules)}, Targets: []string{"native"}}
	for step, want := range map[string]string{"*tick++": "ok: 1 of 1 targets", "*tick += 2": "the rules have changed"} {
		write(t, filepath.Join(module, "internal", "rules", "rules.go"), []byte(strings.Replace(source, "*tick++", step, 1)))
		report, err := gate.Run(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, report, want)
	}

	write(t, filepath.Join(module, "internal", "rules", "rules.go"), []byte(strings.Replace(source, "return 0", "return 1", 1)))
	report, err := gate.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, report, "reproduces its first state", "since=2")
}

func TestTheSyncTestFailsAGateThatWouldPass(t *testing.T) {
	dir := t.TempDir()
	record(t, dir, zoo.Sound.Rules)
	options := gate.Options{Paths: []string{dir}, Targets: []string{"native"}, Sync: true}
	wantText(t, run(t, options), "sync test: pass", "ok: ")
	record(t, dir, zoo.Exhibits["aliased_slices"].Rules)
	wantText(t, run(t, options), "aliased_slices.rtk: stepping again", "tick 72 Spare[0]", "FAIL: 1 of 1 targets")
}
