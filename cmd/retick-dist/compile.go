package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/andybalholm/brotli"
)

// compressClient returns an overlay for the go command in which each built program is replaced by its brotli form.
// So a release embeds only that, and the checkout is left as it was.
func compressClient(scratch string, level int) (overlayPath string, err error) {
	programs, _ := filepath.Glob("client/web/dist/*.wasm") // the pattern is valid
	if len(programs) == 0 {
		return "", errors.New("client/web/dist has no client: run `make dist` from the top of the checkout")
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, program := range programs {
		plain, err := os.ReadFile(program)
		if err != nil {
			return "", err
		}
		var small bytes.Buffer
		// The largest window that browsers take.
		writer := brotli.NewWriterOptions(&small, brotli.WriterOptions{Quality: level, LGWin: 24})
		_, err = writer.Write(plain)
		path := filepath.Join(scratch, filepath.Base(program)+".br")
		if err := errors.Join(err, writer.Close(), os.WriteFile(path, small.Bytes(), 0o644)); err != nil {
			return "", err
		}
		overlay.Replace[program], overlay.Replace[program+".br"] = "", path
		log.Printf("%s.br: %d bytes", filepath.Base(program), small.Len())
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
	build := exec.Command("go", "build", "-trimpath", "-overlay", overlay, "-ldflags", "-s -w -X main.version="+r.version, "-o", path, "./cmd/retick")
	build.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building for %s/%s: %w\n%s", goos, goarch, err, out)
	}
	return path, nil
}
