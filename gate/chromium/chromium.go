package chromium

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"
)

// ErrNotFound is the error of [Find] when no browser is on PATH.
var ErrNotFound = errors.New("no chromium or google-chrome on PATH: install it, as with `apt install chromium`")

// shutdownGrace is how long an interrupted browser has to end its own child
// processes before it is killed.
const shutdownGrace = 5 * time.Second

// Find returns the path of the browser on PATH.
func Find() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

// Flags returns the arguments for a headless browser with software WebGL that
// keeps its profile in the empty folder profileDir. QUIC stays on, because
// WebTransport needs it.
func Flags(profileDir string) []string {
	flags := []string{
		"--headless",
		"--disable-gpu",
		"--enable-unsafe-swiftshader",
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-dev-shm-usage",
		"--mute-audio",
		// These are pages of the browser's own, which each window would load at a second of the processor apiece.
		"--disable-features=InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI",
		"--user-data-dir=" + profileDir,
	}
	// Chromium refuses to start as root with its sandbox on.
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// Command returns a command that runs the browser with [Flags] and then args.
// The browser shuts down when ctx ends.
func Command(ctx context.Context, profileDir string, args ...string) (*exec.Cmd, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, append(Flags(profileDir), args...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = shutdownGrace
	return cmd, nil
}
