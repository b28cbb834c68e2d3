package site

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLoopCompilesEachChange(t *testing.T) {
	options := newModule(t)
	options.Programs = nil
	loop := must(OpenLoop(t.Context(), options))
	defer loop.Close()
	if _, err := OpenLoop(t.Context(), options); err == nil || !strings.Contains(err.Error(), "another server is watching") {
		t.Errorf("a second loop: %v", err)
	}
	must(loop.Compile(t.Context()))
	save := func(name, text string) (changed bool, err error) {
		write(t, filepath.Join(options.Dir, name), text)
		must(0, loop.Wait(t.Context()))
		return loop.Compile(t.Context())
	}
	if _, err := save("main.go", "package main\nfunc main() { nothing() }"); !errors.As(err, new(*CompileError)) {
		t.Errorf("source that does not compile: %v", err)
	}
	if changed := must(save("main.go", program("second words"))); !changed || string(must(exec.Command(loop.Server).CombinedOutput())) != "second words\n" {
		t.Error("the server is not the changed one")
	}
	if must(save("main_test.go", "package main")) {
		t.Error("a new test would restart the server")
	}
}
