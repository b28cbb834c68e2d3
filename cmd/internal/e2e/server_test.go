package e2e

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay"
)

// server is a `retick serve` process on loopback.
type server struct {
	url     string
	data    string
	flags   []string
	log     io.Writer
	process *exec.Cmd
}

// common is the server of every test that can do with any. Its first start plays trial matches, which takes seconds.
var common server

var startCommon = sync.OnceValue(func() error {
	if err := build(); err != nil {
		return err
	}
	common = server{data: filepath.Join(scratch, "data"), log: os.Stderr}
	return errors.Join(os.Mkdir(common.data, 0o700), common.start("127.0.0.1:0"))
})

// serve returns the address of a server that other tests use too. It skips the test if there is no browser.
func serve(t *testing.T) (url string) {
	t.Helper()
	chromium.Need(t)
	must(t, startCommon())
	return common.url
}

// serveAlone starts a server for one test.
func serveAlone(t *testing.T, flags ...string) *server {
	t.Helper()
	serve(t)
	s := &server{data: t.TempDir(), flags: flags, log: t.Output()}
	// This note spares it the trial matches. A server that was too busy to finish them has left none.
	const checked = "pages-checked"
	if note, err := os.ReadFile(filepath.Join(common.data, checked)); err == nil {
		must(t, os.WriteFile(filepath.Join(s.data, checked), note, 0o600))
	}
	t.Cleanup(s.kill)
	must(t, s.start("127.0.0.1:0"))
	return s
}

func (s *server) start(address string) error {
	s.process = exec.Command(retickPath(), append([]string{"serve", "--listen", address, "--data", s.data}, s.flags...)...)
	// A release needs neither Go nor the source.
	s.process.Dir, s.process.Env = s.data, []string{"PATH="}
	s.process.Stderr = s.log
	out, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	s.url = strings.TrimSpace(strings.TrimPrefix(line, "Serving "))
	return err
}

// kill ends the server as kill -9 does.
func (s *server) kill() {
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	}
}

// restart starts a killed server again, on the same port and data.
func (s *server) restart() error { return s.start("127.0.0.1" + portOf(s.url)) }

// portOf includes the colon.
func portOf(url string) string { return url[strings.LastIndexByte(url, ':'):] }

// verify runs `retick replay verify` on a file, and returns it parsed.
func verify(t *testing.T, path string) *replay.Replay {
	t.Helper()
	_, err := run(retickPath(), "replay", "verify", path)
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	parsed, err := replay.Parse(data)
	must(t, err)
	return parsed
}
