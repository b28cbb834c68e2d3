package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/retick/retick/gate/chromium"
)

const moduleRoot = "../../.."

// scratch holds the binaries and the browser's profile.
var scratch string

// closeBrowser does nothing until a test has started the browser.
var closeBrowser = func() {}

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "retick-e2e"); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	defer func() { closeBrowser() }()
	m.Run()
}

func retickPath() string { return filepath.Join(scratch, "retick") }

// ringPath is a track whose lap takes about twelve seconds.
func ringPath() string { return filepath.Join(scratch, "ring.rtrack") }

// build makes the command with a fresh client in it. An overlay puts the client there, so the
// working tree's own client/web/dist is neither used nor changed.
var build = sync.OnceValue(func() error {
	root, err := filepath.Abs(moduleRoot)
	if err != nil {
		return err
	}
	goroot, err := run(nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	dist := filepath.Join(root, "client", "web", "dist")
	files := map[string]string{filepath.Join(dist, "wasm_exec.js"): filepath.Join(strings.TrimSpace(goroot), "lib", "wasm", "wasm_exec.js")}
	for name, program := range map[string]string{"game.wasm": "retick-client", "pad.wasm": "retick-pad"} {
		files[filepath.Join(dist, name)] = filepath.Join(scratch, name)
		_, err := run([]string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(scratch, name), filepath.Join(root, "cmd", program))
		if err != nil {
			return err
		}
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": files})
	overlayPath := filepath.Join(scratch, "overlay.json")
	if err := errors.Join(err, os.WriteFile(overlayPath, overlay, 0o600), touchSources(root)); err != nil {
		return err
	}
	if _, err := run(nil, "go", "build", "-ldflags=-s -w", "-overlay", overlayPath, "-o", retickPath(), filepath.Join(root, "cmd", "retick")); err != nil {
		return err
	}
	_, err = run(nil, retickPath(), "track", "build", filepath.Join("testdata", "ring.track"), "-o", ringPath())
	return err
})

// touchSources makes Go's test cache depend on the sources, which otherwise only a child process reads.
func touchSources(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

// run returns what a program printed. Its error holds what the program complained of.
func run(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, &complaint)
	}
	return string(out), err
}

// startBrowser starts the one browser that all tests share.
var startBrowser = sync.OnceValues(func() (context.Context, error) {
	path, err := chromium.Find()
	if err != nil {
		return nil, err
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.StartTimeout(patience),
		// Pages at this name are on loopback, but insecure as those of a home network are.
		chromedp.Flag("host-resolver-rules", "MAP sofa.test 127.0.0.1"),
	}
	for _, flag := range chromium.Flags(filepath.Join(scratch, "profile")) {
		if name, value, valued := strings.Cut(strings.TrimPrefix(flag, "--"), "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	closeBrowser = func() {
		_ = chromedp.Cancel(ctx)
		release()
	}
	return ctx, chromedp.Do(ctx)
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
