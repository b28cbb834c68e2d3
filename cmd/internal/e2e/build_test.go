package e2e

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
	defer common.kill()
	defer func() { closeBrowser() }()
	m.Run()
}

var prebuilt = flag.String("retick", "", "play this `program`, in place of a release that is built for the tests")

var tour = flag.Bool("tour", false, "play every page, and not just the main paths")

// onTour begins a parallel test that runs only with -tour, or when -run asks for it.
func onTour(t *testing.T) {
	t.Helper()
	if !*tour && flag.Lookup("test.run").Value.String() == "" {
		t.Skip("it needs -tour")
	}
	t.Parallel()
}

func retickPath() string { return cmp.Or(*prebuilt, filepath.Join(scratch, "retick")) }

// ringPath is a track whose lap takes about eight seconds.
func ringPath() string { return filepath.Join(scratch, "ring.rtrack") }

// build makes a release archive for this machine and unpacks it, so that the tests play what users download. The
// working tree's own client/racing/web/dist is neither used nor changed.
var build = sync.OnceValue(func() error {
	flags := fmt.Sprintf("DIST_FLAGS=-o %s -platforms %s/%s -brotli 0", scratch, runtime.GOOS, runtime.GOARCH)
	archive := filepath.Join(scratch, fmt.Sprintf("retick_0.0.0_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH))
	for _, command := range [][]string{
		{"make", "-C", moduleRoot, "dist", "VERSION=v0.0.0", "WEB=" + scratch, flags},
		{"tar", "-xzf", archive, "-C", scratch},
		{retickPath(), "track", "build", filepath.Join("testdata", "ring.track"), "-o", ringPath()},
	} {
		if *prebuilt != "" && command[0] != *prebuilt {
			continue
		}
		if _, err := run(command[0], command[1:]...); err != nil {
			return err
		}
	}
	return touchSources(moduleRoot)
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
func run(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, &complaint)
	}
	return string(out), err
}

// startBrowser starts the one browser that all tests share.
var startBrowser = sync.OnceValues(func() (ctx context.Context, err error) {
	ctx, closeBrowser, err = launch(filepath.Join(scratch, "profile"))
	return ctx, err
})

func launch(profile string) (_ context.Context, quit func(), _ error) {
	path, err := chromium.Find()
	if err != nil {
		return nil, func() {}, err
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.StartTimeout(patience),
		// Pages at this name are on loopback, but insecure as those of a home network are.
		chromedp.Flag("host-resolver-rules", "MAP sofa.internal 127.0.0.1"),
		// Only the busiest code of so short-lived a page repays the optimising compiler.
		chromedp.Flag("js-flags", "--wasm-tiering-budget=500000000 --wasm-lazy-validation"),
	}
	for _, flag := range chromium.Flags(profile) {
		if name, value, valued := strings.Cut(strings.TrimPrefix(flag, "--"), "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	quit = func() {
		_ = chromedp.Cancel(ctx)
		release()
	}
	return ctx, quit, chromedp.Do(ctx)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
