//go:build !js

package browser_test

import (
	"bufio"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

var consoleLine = regexp.MustCompile(`CONSOLE[^\]]*\] "(.*)", source`)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func buildPages(t *testing.T, probe string) string {
	dir := t.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(dir, "probe.wasm"), "./testdata/"+probe)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	must(t, err)
	for name, text := range map[string]string{
		"index.html": `<!doctype html><head><script src="/run.js"></script></head>`,
		"run.js":     string(glue) + `const go = new Go(); WebAssembly.instantiateStreaming(fetch("/probe.wasm"), go.importObject).then(r => go.run(r.instance));`,
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func startNode(t *testing.T, nats, pages string) string {
	sockets, err := server.Listen("localhost:0")
	must(t, err)
	url := "http://" + sockets.Host()
	shared, err := cluster.Open(t.Context(), cluster.Options{URL: nats, Node: url, Lease: time.Minute})
	must(t, err)
	s, err := server.New(sockets, server.Config{Rules: tally.Game.Rules, Pages: os.DirFS(pages), Store: shared, NodeURL: url, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	stopped := make(chan error)
	go func() { stopped <- s.Run(t.Context()) }()
	t.Cleanup(func() {
		must(t, <-stopped)
		must(t, shared.Close())
	})
	return url
}

// emptyRoom is held open by a spectator, so that the first player to come leads it.
func emptyRoom(t *testing.T, url string) string {
	client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: native.Dialer(url, native.Options{}), Role: message.RoleSpectator})
	t.Cleanup(client.Close)
	for ; client.Status() == roomlink.Connecting; time.Sleep(10 * time.Millisecond) {
		client.Update(10 * time.Millisecond)
	}
	must(t, client.Err())
	return client.Code()
}

// runPage returns what a page prints, up to "done".
func runPage(t *testing.T, page string) []string {
	// Not t.TempDir, whose removal fails while Chromium's helpers are still exiting.
	profile, err := os.MkdirTemp("", "retick-chromium") //nolint:usetesting // As above.
	must(t, err)
	defer os.RemoveAll(profile)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	browser, err := chromium.Command(ctx, profile, "--enable-logging=stderr", "--remote-debugging-port=0", page)
	must(t, err)
	log, err := browser.StderrPipe()
	must(t, err)
	must(t, browser.Start())
	var console []string
	for lines := bufio.NewScanner(log); !slices.Contains(console, "done") && lines.Scan(); {
		if found := consoleLine.FindStringSubmatch(lines.Text()); found != nil {
			console = append(console, strings.TrimPrefix(found[1], "probe: "))
		}
	}
	cancel()
	_ = browser.Wait()
	return console
}

func TestChromiumPlaysOverBothKindsAndFollowsARoomToItsNode(t *testing.T) {
	chromium.Need(t)
	nats, pages := natstest.Start(t), buildPages(t, "probe")
	near, far := startNode(t, nats, pages), startNode(t, nats, pages)

	console := runPage(t, near+"/#"+emptyRoom(t, far)+","+emptyRoom(t, far))
	const agrees = " agrees: true, with 300000 bytes of assets"
	want := []string{
		"webtransport" + agrees, "elsewhere, webtransport" + agrees, "websocket" + agrees, "elsewhere, websocket" + agrees,
		"without WebTransport, websocket" + agrees, "That is not a room code: a room code is four letters.", "done",
	}
	if !slices.Equal(console, want) {
		t.Errorf("the console shows:\n%s", strings.Join(console, "\n"))
	}
}
