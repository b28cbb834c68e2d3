package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/andybalholm/brotli"

	"github.com/retick/retick/cmd/internal/shrink"
	"github.com/retick/retick/core/portable"
)

const embeddedFolder = "client/racing/web/dist"

// compressClient returns an overlay for the go command in which each built program is replaced by its brotli form.
// So a release embeds only that, and the checkout is left as it was.
func (r release) compressClient(scratch string) (overlayPath string, err error) {
	programs, _ := fs.Glob(os.DirFS(r.client), "*.wasm") // the pattern is valid
	if len(programs) == 0 {
		return "", fmt.Errorf("%s has no client: run `make dist` from the top of the checkout", r.client)
	}
	overlay := struct{ Replace map[string]string }{map[string]string{
		filepath.Join(embeddedFolder, "wasm_exec.js"): filepath.Join(r.client, "wasm_exec.js"),
	}}
	for _, program := range programs {
		plain, err := os.ReadFile(filepath.Join(r.client, program))
		if err != nil {
			return "", err
		}
		var small bytes.Buffer
		// The largest window that browsers take.
		writer := brotli.NewWriterOptions(&small, brotli.WriterOptions{Quality: r.brotliLevel, LGWin: 24})
		_, err = writer.Write(shrink.Program(plain))
		path := filepath.Join(scratch, program+".br")
		if err := errors.Join(err, writer.Close(), os.WriteFile(path, small.Bytes(), 0o644)); err != nil {
			return "", err
		}
		embedded := filepath.Join(embeddedFolder, program)
		overlay.Replace[embedded], overlay.Replace[embedded+".br"] = "", path
		log.Printf("%s.br: %d bytes", program, small.Len())
	}
	encoded, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	overlayPath = filepath.Join(scratch, "overlay.json")
	return overlayPath, os.WriteFile(overlayPath, encoded, 0o644)
}

func (r release) compile(scratch, overlay, goos, goarch string) (path string, err error) {
	path = filepath.Join(scratch, "retick")
	if goos == "windows" {
		path += ".exe"
	}
	// No release fuses, so that floats, such as the track builder's, come out the same in each.
	build := exec.Command("go", "build", portable.BuildFlag, "-trimpath", "-overlay", overlay,
		"-ldflags", "-s -w -X main.version="+r.version, "-o", path, "./cmd/retick")
	build.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building for %s/%s: %w\n%s", goos, goarch, err, out)
	}
	return path, nil
}
