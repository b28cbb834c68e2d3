package examples

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"go/format"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/online"
	_ "github.com/retick/retick/cmd/tools" // Only a child process uses it, and the cache of test results must see it change.
	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/transport/room"
)

var (
	tour     = flag.Bool("tour", false, "play the other examples in Chromium, and more of the tutorial's")
	idle     = flag.Bool("idle", false, "also play what only an idle machine keeps up with: Crates, and reloads during a match of Pong")
	workflow = flag.Bool("workflow", false, "run the go steps of the tutorial's workflow, on all eight targets")
)

// patience bounds every wait. Only a test that fails uses it up.
const patience = 2 * time.Minute

// block is a fenced block of the page: a file if a name comes before it, and otherwise commands.
type block struct{ file, language, text string }

var fenced = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```")

func readTutorial(t *testing.T) (blocks []block) {
	t.Helper()
	page, err := os.ReadFile("../docs/tutorial.md")
	must(t, err)
	for _, found := range fenced.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		blocks = append(blocks, block{found[1], found[2], found[3]})
	}
	return blocks
}

func TestTheTutorialShowsTheExampleWhole(t *testing.T) {
	shown := map[string]string{}
	for _, b := range readTutorial(t) {
		shown[b.file] = b.text
	}
	lines := 0
	must(t, fs.WalkDir(os.DirFS("pong"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		code, err := os.ReadFile(filepath.Join("pong", name))
		must(t, err)
		code, err = format.Source([]byte(strings.ReplaceAll(string(code), "github.com/retick/retick/examples/pong", "example.com/pong")))
		if shown[name] != string(code) {
			t.Errorf("the tutorial's %s is not the example's", name)
		}
		lines += strings.Count(string(code), "\n")
		return err
	}))
	if lines == 0 || lines >= 200 {
		t.Errorf("the example has %d lines, and should have under 200", lines)
	}
}

func TestFollowTheTutorial(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the tutorial's gate needs Node")
	}
	checkout, err := filepath.Abs("..")
	must(t, err)
	r := reader{t: t, dir: t.TempDir(), cache: t.TempDir()}
	var steps []string
	for _, b := range readTutorial(t) {
		switch {
		case b.file != "":
			path := filepath.Join(r.dir, b.file)
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.WriteFile(path, []byte(b.text), 0o644))
			steps = append(steps, regexp.MustCompile(`(?m)\bgo (test|run) .*$`).FindAllString(b.text, -1)...)
		case b.language == "sh":
			for line := range strings.Lines(b.text) {
				r.enter(strings.Replace(strings.TrimSpace(line), "../retick", "'"+checkout+"'", 1))
			}
		default:
			t.Fatalf("a block of %s is neither a file nor commands", b.language)
		}
	}
	if !r.played || !r.gated || len(steps) != 2 {
		t.Fatalf("played %v, gated %v, and the workflow's steps are %q", r.played, r.gated, steps)
	}
	if strings.Contains(r.enter("go list -deps -f '{{.Dir}}' . github.com/retick/retick/gate/runner && GOOS=js GOARCH=wasm go list -deps -f '{{.Dir}}' ./client"), checkout+"/") {
		t.Error("the vendored module still needs the checkout")
	}
	if *workflow {
		for _, step := range steps {
			t.Log(r.enter(step))
		}
	}
}

// reader is someone at a shell who does as the page says.
type reader struct {
	t             *testing.T
	dir, cache    string
	played, gated bool
}

func (r *reader) enter(line string) string {
	r.t.Helper()
	if folder, ok := strings.CutPrefix(line, "cd "); ok {
		r.dir = filepath.Join(r.dir, folder)
		return ""
	}
	if strings.HasSuffix(line, " serve") {
		r.serveAndPlay(line)
		return ""
	}
	began := time.Now()
	out, err := r.shell(line).CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	r.t.Logf("%5.1fs  %s", time.Since(began).Seconds(), line)
	r.gated = r.gated || strings.Contains(line, " gate ")
	return string(out)
}

func (r *reader) shell(line string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), "sh", "-c", line)
	cmd.Dir = r.dir
	// The compiled client and runners stay with the test, while the go command keeps its own cache.
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(r.t, err)
	cmd.Env = append(cmd.Environ(), "GOCACHE="+strings.TrimSpace(string(goCache)), "XDG_CACHE_HOME="+r.cache)
	return cmd
}

// startServer runs a command that serves until the test ends, and returns its address. A desync in its log fails the test.
func (r *reader) startServer(line string) (home string) {
	t := r.t
	server := r.shell("exec " + line + " --listen 0")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	var log strings.Builder
	server.Stderr = io.MultiWriter(&log, t.Output())
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		if err := server.Wait(); !errors.Is(err, context.Canceled) {
			t.Errorf("serve: %v", err)
		}
		if strings.Contains(log.String(), room.ErrDesync.Error()) {
			t.Error("a player's state differed from the server's")
		}
	})
	greeting, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(strings.TrimPrefix(greeting, "Serving "))
}

func (r *reader) serveAndPlay(line string) {
	t, home := r.t, r.startServer(line)
	for path, kind := range map[string]string{"/": "text/html", "/game.wasm": "application/wasm", "/wasm_exec.js": "javascript"} {
		response, err := http.Head(home + path)
		must(t, err)
		must(t, response.Body.Close())
		if got := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || !strings.Contains(got, kind) {
			t.Errorf("%s: %s, %s", path, response.Status, got)
		}
	}
	playOnline(t, home)
	t.Run("in Chromium", func(t *testing.T) { playInBrowser(t, home) })
	r.played = true
}

// playOnline plays two seconds with two real clients, and then watches the replay by its link.
func playOnline(t *testing.T, home string) {
	var clients []*online.Client
	open := func(link string) *online.Client {
		s := online.Open(rules.Game.Rules, online.Options{Link: link, Show: func(online.Status) {}})
		clients = append(clients, s)
		return s
	}
	until := func(what string, holds func() bool) {
		for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
			for i, s := range clients {
				s.Update(rules.Game.Pack(rules.Input{Up: s.Seat() == 0, Down: s.Seat() == 1}))
				if time.Since(began) > patience {
					t.Fatalf("waiting for %s, client %d says %+v", what, i, s.Status())
				}
			}
		}
	}
	left := open(home)
	defer left.Close()
	until("a room", func() bool { return left.Status().Link != "" })
	right := open(left.Status().Link)
	defer right.Close()
	until("both paddles to move", func() bool {
		session := right.Room().Session()
		if session == nil {
			return false
		}
		paddles := rules.Game.State(session.Sealed()).Paddles
		return session.Sealed().Tick() > 120 && paddles[0] < 0 && paddles[1] > 0
	})
	left.Room().Stop()
	until("the result", func() bool { return left.Status().Replay != "" && right.Status().Replay != "" })

	watcher := open(right.Status().Replay)
	until("the replay's end", func() bool { return watcher.Status().Ended })
	if result := left.Room().View().Result(); watcher.Match() == nil || watcher.Match().Checksum() != result.Checksum {
		t.Errorf("the replay does not end as the match did: %+v", watcher.Status())
	}
	ours, theirs := left.Room().Checksums(), right.Room().Checksums()
	for _, sum := range ours {
		for _, other := range theirs {
			if sum.Tick == other.Tick && sum != other {
				t.Errorf("the clients computed %v and %v", sum, other)
			}
		}
	}
	if len(ours) == 0 || len(theirs) == 0 {
		t.Errorf("the clients computed the checksums %v and %v", ours, theirs)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
