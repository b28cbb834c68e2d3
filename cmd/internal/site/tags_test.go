package site

import (
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/retick/retick/replay/builds"
)

func TestRulesThatDifferOnlyOutsideTheirCodeAreOtherBuilds(t *testing.T) {
	options := Options{Dir: t.TempDir(), Runner: ".", Notices: io.Discard}
	put := func(name, text string) { write(t, filepath.Join(options.Dir, name), text) }
	crate := string(must(os.ReadFile("../../../examples/testdata/crate/rules/rules.go")))
	put("rules/rules.go", strings.Replace(crate, "+= damage", "+= bonus + int32(len(level)+len(mode))", 1))
	put("rules/level.go", "package rules\nimport _ \"embed\"\n//go:embed level.txt\nvar level string\nvar mode string")
	put("rules/level.txt", "a crate")
	put("rules/easy.go", "//go:build !hard\n\npackage rules\nconst bonus = 1")
	put("rules/hard.go", "//go:build hard\n\npackage rules\nconst bonus = 2")
	put("go.mod", "module example.com/crate\ngo 1.26\n")
	put("main.go", "package main\nimport _ \"example.com/crate/rules\"\nfunc main() {}")
	must(source{options.Dir}.goCommand(t.Context(), nil, "work", "init", ".", must(filepath.Abs("../../.."))))
	linkWith := func(key, value string) {
		readBuildInfo = func() (*debug.BuildInfo, bool) {
			return &debug.BuildInfo{Settings: []debug.BuildSetting{{Key: key, Value: value}}}, true
		}
	}
	defer func() { readBuildInfo = debug.ReadBuildInfo }()
	plain := must(CompileRules(t.Context(), options))
	wantAnother := func(why string) {
		if string(must(CompileRules(t.Context(), options))) == string(plain) {
			t.Errorf("%s leaves the build its name", why)
		}
	}
	wantKinship := func(why string, want Kinship) {
		if got := CompareRules(t.Context(), options, fstest.MapFS{builds.RulesFile: {Data: plain}}); got != want {
			t.Errorf("with %s the kinship is %d, want %d", why, got, want)
		}
	}

	linkWith("-tags", "netgo,retick_release")
	wantKinship("tags that the rules do not know", Same)
	linkWith("-tags", "netgo,hard")
	wantAnother("the server's tag")
	linkWith("-ldflags", "-X example.com/crate/rules.mode=hard")
	wantKinship("a variable that only the server has set", Unknown)
	linkWith("", "")
	options.BuildFlags = []string{"-ldflags", "-X example.com/crate/rules.mode=hard"}
	wantAnother("a variable that is set in linking")
	options.BuildFlags = nil
	put("rules/level.txt", "two crates")
	wantAnother("an embedded file")
}
