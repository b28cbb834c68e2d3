//go:build !js

package online

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/native"
)

const downloadTime = 2 * time.Minute

func defaultLink() string {
	if len(os.Args) > 1 {
		return os.Args[1]
	}
	return "http://localhost:8080"
}

func dialer(server string) transport.Dial { return native.Dialer(server, native.Options{}) }

func flush() { native.Flush() }

func download(address string) ([]byte, error) {
	response, err := (&http.Client{Timeout: downloadTime}).Get(address)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered with status %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, replay.MaxFileBytes+1))
}

// show quotes, because a server's text must not drive the terminal.
func show(status Status) {
	if line := strings.Join(strings.Fields(status.Text+" "+status.Link+" "+status.Replay), " "); line != "" {
		quoted := strconv.Quote(line)
		fmt.Fprintln(os.Stderr, strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`))
	}
}

func publicServer(server string) string { return server }

// Only a browser reloads, hides its tabs or has a page with buttons.

func recall(link) string    { return "" }
func remember(link, string) {}
func attach(*Client)        {}
