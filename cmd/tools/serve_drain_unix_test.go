//go:build unix

package tools_test

import (
	"bufio"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/retick/retick/cmd/tools"
)

func TestSIGUSR1DuringTheStartEndsAnIdleServerWithItsBuildKept(t *testing.T) {
	pages, data := t.TempDir(), t.TempDir()
	for _, name := range []string{"index.html", "game.wasm"} {
		sure(0, os.WriteFile(filepath.Join(pages, name), []byte(name), 0o644))
	}
	printed, out := io.Pipe()
	root := tools.Command(tools.Config{Rules: crate(9, 1)})
	root.SetArgs([]string{"serve", "--pages", pages, "--data", data, "--listen", "127.0.0.1:0"})
	root.SetOut(out)
	root.SetErr(io.Discard)
	status := make(chan int, 1)
	go func() {
		defer out.Close()
		status <- tools.Run(root)
	}()
	// The server cannot get past its first line until all of that has been read.
	sure(printed.Read(make([]byte, 1)))
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGUSR1)
	defer signal.Stop(received)
	sure(0, syscall.Kill(os.Getpid(), syscall.SIGUSR1))
	<-received
	sure(bufio.NewReader(printed).ReadString('\n'))
	select {
	case <-time.After(time.Minute):
		t.Fatal("the server is still running")
	case got := <-status:
		if got != 0 {
			t.Errorf("the exit status is %d", got)
		}
	}
	expect(t, crate(9, 1), 0, "pages only", "builds", "list", "--data", data)
}
