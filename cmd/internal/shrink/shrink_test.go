package shrink

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestAShrunkProgram(t *testing.T) {
	path := filepath.Join(t.TempDir(), "traces.wasm")
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./testdata/traces")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	program, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	original := bytes.Clone(program)
	shrunk := Program(program)
	if !bytes.Equal(program, original) {
		t.Fatal("the original was changed")
	}

	t.Run("prints the same but for the libraries' lines", func(t *testing.T) {
		before, after := output(t, program), output(t, shrunk)
		for _, want := range []string{"20100\n", "index out of range [6]", "main.pair[...].inlined", "traces/main.go:26", "strings.Map", "\tstrings/strings.go:"} {
			if !strings.Contains(before, want) {
				t.Fatalf("there is no %q in:\n%s", want, before)
			}
		}
		libraryLines := regexp.MustCompile(`(?m)^\t(runtime|slices/zsort|strings)[^:]*:\d+`)
		if want := libraryLines.ReplaceAllString(before, "\t?:0"); after != want {
			t.Errorf("got:\n%s\nwant:\n%s", after, want)
		}
	})
	t.Run("is smaller in brotli", func(t *testing.T) {
		m, _ := readModule(program)
		plain, joined, trimmed := compressed(program), compressed(m.bytes()), compressed(shrunk)
		if joined > plain*98/100 || trimmed > joined*92/100 {
			t.Errorf("%d bytes, %d with the data joined, and %d with the symbols trimmed", plain, joined, trimmed)
		}
	})
	t.Run("has a coarser index", func(t *testing.T) {
		before, _ := readModule(program)
		after, _ := readModule(shrunk)
		bucket := "\x11" + strings.Repeat("\x00", 19)
		if index := []byte(strings.Repeat(bucket, 16)); !bytes.Contains(before.memory, index) || bytes.Contains(after.memory, index) {
			t.Error("function 17 has its own buckets, or never had")
		}
	})
}

func compressed(data []byte) int {
	var out bytes.Buffer
	w := brotli.NewWriterLevel(&out, 4)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Len()
}

func output(t *testing.T, program []byte) string {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var out strings.Builder
	if _, err := runtime.InstantiateWithConfig(t.Context(), program, wazero.NewModuleConfig().WithStdout(&out).WithStderr(&out)); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return out.String()
}

func TestOnlyLibrariesLoseTheirLines(t *testing.T) {
	for function, want := range map[string]bool{
		"runtime.gopark": true, "go/parser.(*parser).next": true, "github.com/hajimehoshi/ebiten/v2.RunGame": true,
		"main.main": false, "golf.Step": false, "timetrial/rules.Step": false, "go.example.com/game.Step": false,
		"text.io/game.Step": false, "github.com/ByteArena/box2d.B2Distance": false, "github.com/retick/retick/core.Start": false,
	} {
		if got := inLibrary([]byte(function)); got != want {
			t.Errorf("%s: %t", function, got)
		}
	}
}

// tiny returns a program with one function, whose table of stack sizes is at an offset.
func tiny(stack uint32) []byte {
	const names, values = "fmt.F[long type]\x00", "\x00\x02\x01\x00\x04\x01\x00"
	memory := []byte(symbolsMagic)
	valuesAt := uint64(headerSize + len(names))
	for _, word := range []uint64{1, 0, 0, headerSize, valuesAt, valuesAt, valuesAt, valuesAt + uint64(len(values))} {
		memory = order.AppendUint64(memory, word)
	}
	fields := make([]byte, recordSize+8)
	fields[furtherCountField], fields[lineField] = 2, 1
	order.PutUint32(fields[stackField:], stack)
	memory = append(append(memory, names+values+"\x00\x00\x00\x00\x08\x00\x00\x00"...), fields...)
	return module{before: []byte(wasmHeader + "\x0a\x01\x01\x0b"), memory: memory, after: []byte("\x00\x01z")}.bytes()
}

func TestWhatIsNotUnderstoodIsLeftAlone(t *testing.T) {
	if bytes.Equal(Program(tiny(4)), tiny(4)) {
		t.Fatal("the sound program was left alone too")
	}
	for name, program := range map[string][]byte{
		"empty": {}, "text": []byte("<html>"), "cut short": tiny(4)[:100], "a table past the end": tiny(99), "a table with no end": tiny(6),
		"another layout": bytes.Replace(tiny(4), []byte{0xf1, 0xff}, []byte{0xf2, 0xff}, 1),
	} {
		if !bytes.Equal(Program(program), program) {
			t.Errorf("%s: changed", name)
		}
	}
}

func FuzzProgram(f *testing.F) {
	f.Add(tiny(4))
	f.Add([]byte(wasmHeader + "\x01\x01\x00" + "\x0b\x0e\x02\x00\x41\x02\x0b\x01a\x00\x41\x09\x0b\x02bc" + "\x00\x01z"))
	f.Fuzz(func(t *testing.T, program []byte) {
		shrunk := Program(program)
		before, ok := readModule(program)
		if !ok || len(before.memory) > maxData/2 {
			return
		}
		after, ok := readModule(shrunk)
		if !ok || !bytes.Equal(after.before, before.before) || !bytes.Equal(after.after, before.after) || len(after.memory) != len(before.memory) {
			t.Error("more than the data changed")
		}
	})
}
