//go:build !js

package online

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/native"
)

// DefaultPlatform returns the browser's tab, or in a native build the desktop.
func DefaultPlatform() Platform { return &desktop{} }

// desktop keeps what it stores in memory.
type desktop struct {
	tab, lasting storage.Store
}

func (*desktop) Dialer(server string) transport.Dial { return native.Dialer(server, native.Options{}) }

func (*desktop) Get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	return readAnswer(http.DefaultClient.Do(request))
}

func (*desktop) Post(ctx context.Context, url, credential string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.Header.Set("Content-Type", "application/octet-stream"); credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	return readAnswer(http.DefaultClient.Do(request))
}

func (*desktop) Credential(context.Context) (string, error) { return os.Getenv("RETICK_TICKET"), nil }

func readAnswer(response *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the server answered with status %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, replay.MaxFileBytes+1))
}

func (*desktop) PublicLink(server, path string) string { return server + path }

func (*desktop) Address() string {
	if len(os.Args) > 1 {
		return os.Args[1]
	}
	return defaultServer
}

func (d *desktop) Tab() *storage.Store     { return &d.tab }
func (d *desktop) Lasting() *storage.Store { return &d.lasting }

// Only a browser reloads, hides its tabs or has a page with buttons.

func (*desktop) SetAddress(string)  {}
func (*desktop) PushAddress(string) {}
func (*desktop) Depth() int         { return 0 }
func (*desktop) Go(int)             {}
func (*desktop) Page() Page         { return Page{} }
func (*desktop) Visit(string)       {}
func (*desktop) Reload()            {}
func (*desktop) Hidden() bool       { return false }
func (*desktop) Attach(Hooks)       {}

// flush waits for the channel of a direct room first, unless that is nil.
func flush(parted <-chan struct{}) {
	if parted != nil {
		<-parted
	}
	native.Flush()
}

// show quotes, because a server's text must not drive the terminal.
func show(status Status) {
	if line := strings.Join(strings.Fields(status.Text+" "+status.Link+" "+status.Replay), " "); line != "" {
		quoted := strconv.Quote(line)
		fmt.Fprintln(os.Stderr, strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`))
	}
}
