package online

import (
	"cmp"
	"syscall/js"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser"
)

// hiddenInterval is how often a tab that draws no frames is updated.
const hiddenInterval = 250 * time.Millisecond

func location(part string) string { return js.Global().Get("location").Get(part).String() }

func defaultLink() string { return location("href") }

func dialer(server string) transport.Dial { return browser.Dialer(browser.Options{Server: server}) }

func download(address string) ([]byte, error) { return dom.Get(address) }

// publicServer gives an address that other machines can open, where the page's own may be localhost.
func publicServer(server string) string { return cmp.Or(dom.Meta("public-url"), server) }

func recall(at link) string { return string(storage.ForTab().Bytes(at.server + at.roomPath())) }

// remember lets a reload come back to the same room and seat.
func remember(at link, token string) {
	storage.ForTab().SetBytes(at.server+at.roomPath(), []byte(token))
	if at.server == location("origin") {
		js.Global().Get("history").Call("replaceState", nil, "", at.roomPath())
	}
}

func show(status Status) {
	detail := map[string]any{"text": status.Text, "link": status.Link, "start": status.Start, "replay": status.Replay, "ended": status.Ended}
	dom.Window().Call("dispatchEvent", js.Global().Get("CustomEvent").New("retick-status", map[string]any{"detail": detail}))
}

// attach keeps a hidden tab in its room, so that nobody waits for a player who is off sending the link to a friend.
func attach(c *Client) {
	dom.Window().On("retick-start", func(dom.Event) { go c.Start() })
	if c.room == nil {
		return
	}
	dom.Every(hiddenInterval, func() {
		if dom.Document().Get("hidden").Bool() {
			go c.Update(core.PackedInput{})
		}
	})
}

// flush has nothing to wait for: the page outlives the client.
func flush() {}
