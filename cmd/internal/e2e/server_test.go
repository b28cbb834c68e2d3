package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay"
)

// server is a `retick serve` process on loopback.
type server struct {
	t       *testing.T
	url     string
	data    string
	flags   []string
	process *exec.Cmd
}

// serve starts a server for one test, which it skips if there is no browser.
func serve(t *testing.T, flags ...string) *server {
	t.Helper()
	chromium.Need(t)
	must(t, build())
	s := &server{t: t, data: t.TempDir(), flags: flags}
	t.Cleanup(s.kill)
	s.start("127.0.0.1:0")
	return s
}

func (s *server) start(address string) {
	s.t.Helper()
	s.process = exec.Command(retickPath(), append([]string{"serve", "--listen", address, "--data", s.data}, s.flags...)...)
	// A release needs neither Go nor the source.
	s.process.Dir, s.process.Env = s.data, []string{"PATH="}
	s.process.Stderr = s.t.Output()
	out, err := s.process.StdoutPipe()
	must(s.t, err)
	must(s.t, s.process.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	must(s.t, err)
	s.url = strings.TrimSpace(strings.TrimPrefix(line, "Serving "))
}

// kill ends the server as kill -9 does.
func (s *server) kill() {
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	}
}

// restart starts a killed server again, on the same port and data.
func (s *server) restart() {
	s.t.Helper()
	s.start("127.0.0.1" + s.url[strings.LastIndexByte(s.url, ':'):])
}

// verify runs `retick replay verify` on a file, and returns it parsed.
func verify(t *testing.T, path string) *replay.Replay {
	t.Helper()
	_, err := run(nil, retickPath(), "replay", "verify", path)
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	parsed, err := replay.Parse(data)
	must(t, err)
	return parsed
}
