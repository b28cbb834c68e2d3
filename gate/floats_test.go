package gate_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/retick/retick/core/portable"
	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/testdata/zoo"
)

func TestAFloatGameIsRefusedInABuildThatWouldDiffer(t *testing.T) {
	const (
		zooPackage = "github.com/retick/retick/gate/testdata/zoo"
		rebuild    = "\n\tgo build -gcflags=all=-d=fmahash=qn " + zooPackage + "/floatrunner\n"
		rerun      = "\n\tGODEBUG=cpu.vx=off,cpu.vxe=off /"
	)
	for name, c := range map[string]struct {
		goarch, qemu   string
		flags, env     []string
		rebuild, rerun bool
	}{
		"no flag":              {goarch: "arm64", qemu: "aarch64", rebuild: true},
		"the flag":             {goarch: "arm64", qemu: "aarch64", flags: []string{portable.BuildFlag}},
		"not for package math": {goarch: "arm64", qemu: "aarch64", flags: []string{"-gcflags=" + zooPackage + "/...=-d=fmahash=qn"}, rebuild: true},
		"not for the game":     {goarch: "arm64", qemu: "aarch64", flags: []string{portable.BuildFlag, "-gcflags=" + zooPackage + "="}, rebuild: true},
		"no flag on v3":        {goarch: "amd64", qemu: "x86_64", rebuild: true},
		"neither on s390x":     {goarch: "s390x", qemu: "s390x", rebuild: true, rerun: true},
		"vector maths":         {goarch: "s390x", qemu: "s390x", flags: []string{portable.BuildFlag}, rerun: true},
		"both on s390x":        {goarch: "s390x", qemu: "s390x", flags: []string{portable.BuildFlag}, env: []string{portable.S390XEnv}},
	} {
		t.Run(name, func(t *testing.T) {
			qemu, err := exec.LookPath("qemu-" + c.qemu)
			if err != nil {
				skipExceptInCI(t, err.Error())
			}
			program := filepath.Join(t.TempDir(), "game")
			build := exec.CommandContext(t.Context(), "go", append(append([]string{"build", "-o", program, "-gcflags=all="}, c.flags...), floatRunner)...)
			build.Env = append(build.Environ(), "GOOS=linux", "GOARCH="+c.goarch, "GOAMD64=v3", "CGO_ENABLED=0")
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			start := exec.CommandContext(t.Context(), qemu, program)
			start.Env = append(start.Environ(), c.env...)
			out, err := start.CombinedOutput()
			if (err != nil) != (c.rebuild || c.rerun) || strings.Contains(string(out), rebuild) != c.rebuild || strings.Contains(string(out), rerun) != c.rerun {
				t.Errorf("it ended with %v, and said:\n%s", err, out)
			}
		})
	}
}

func TestGOFLAGSDoesNotHideTheFusingOfAGameWithoutFloats(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the match must be recorded in a build that does not fuse")
	}
	t.Setenv("GOFLAGS", portable.BuildFlag)
	paths := []string{record(t, t.TempDir(), zoo.Exhibits["fused_multiply_add"].Rules)}
	wantText(t, run(t, gate.Options{Paths: paths, Targets: []string{"amd64v3"}}), "amd64v3  fail", "Karts[1].Charge")
}
