package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestAJoinedProgramStartsWithTheSameMemory(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "main.go"), []byte("package main\nfunc main() {}"), 0o644); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", "main.wasm", "main.go")
	build.Dir, build.Env = folder, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	program, err := os.ReadFile(filepath.Join(folder, "main.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	joined, err := joinSegments(program)
	if err != nil || bytes.Equal(joined, program) {
		t.Fatalf("nothing was joined: %v", err)
	}
	if !bytes.Equal(firstMemory(t, joined), firstMemory(t, program)) {
		t.Error("the memories differ")
	}
}

func firstMemory(t *testing.T, program []byte) []byte {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	module, err := runtime.InstantiateWithConfig(t.Context(), program, wazero.NewModuleConfig().WithStartFunctions())
	if err != nil {
		t.Fatal(err)
	}
	memory, _ := module.Memory().Read(0, module.Memory().Size())
	return bytes.Clone(memory)
}

func FuzzJoinSegments(f *testing.F) {
	f.Add([]byte(wasmHeader + "\x01\x01\x00" + "\x0b\x0e\x02\x00\x41\x02\x0b\x01a\x00\x41\x09\x0b\x02bc" + "\x00\x01z"))
	f.Fuzz(func(t *testing.T, program []byte) {
		once, err := joinSegments(program)
		if err != nil || len(once) > maxData {
			return
		}
		if twice, err := joinSegments(once); err != nil || !bytes.Equal(twice, once) {
			t.Errorf("joining again changed the program: %v", err)
		}
	})
}
