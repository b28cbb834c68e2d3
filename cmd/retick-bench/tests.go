package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// tests is a package's test program, which is linked once however often it is run.
type tests struct {
	folder  string
	program func() (command []string, err error)
}

var (
	rollbackTests = native("./rollback")
	commandTests  = native("./cmd/retick")
	coreTests     = native("./core")
	simTests      = native("./sim")
	simInWasm     = inNode("./sim")
	viewTests     = native("./client/racing/view")
	loadTests     = native("./transport/load")
	// The example is run, not imported, so that only it needs Box2D.
	cratesTests  = native("./examples/crates/rules")
	cratesInWasm = inNode("./examples/crates/rules")
)

func native(folder string) *tests {
	return &tests{folder, sync.OnceValues(func() ([]string, error) {
		program := filepath.Join(scratch, "native", folder+".exe")
		_, err := output(exec.Command("go", "test", "-c", "-vet=off", "-o", program, folder))
		return []string{program}, err
	})}
}

func inNode(folder string) *tests {
	return &tests{folder, sync.OnceValues(func() ([]string, error) {
		root, err := output(exec.Command("go", "env", "GOROOT"))
		if err != nil {
			return nil, err
		}
		program := filepath.Join(scratch, "wasm", folder+".wasm")
		compile := exec.Command("go", "test", "-c", "-vet=off", "-o", program, folder)
		compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		_, err = output(compile)
		return []string{filepath.Join(strings.TrimSpace(root), "lib", "wasm", "go_js_wasm_exec"), program}, err
	})}
}

// run returns what the tests printed, even if they failed.
func (t *tests) run(flags ...string) (string, error) {
	command, err := t.program()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Args, cmd.Dir = append(cmd.Args, flags...), t.folder
	return output(cmd)
}

func (t *tests) benchmark(pattern string, flags ...string) (results, error) {
	out, err := t.run(append([]string{"-test.run", "^$", "-test.bench", pattern, "-test.cpu", "1"}, flags...)...)
	return parseResults(out), err
}

// runs gives a busy machine several chances to leave a benchmark alone.
func runs(count int, each string, flags ...string) []string {
	return append([]string{"-test.count", fmt.Sprint(count), "-test.benchtime", each}, flags...)
}

func shortRuns(flags ...string) []string { return runs(5, "150ms", flags...) }

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return string(out), err
}
