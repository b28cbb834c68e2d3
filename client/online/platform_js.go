package online

import (
	"context"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/location"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser"
)

// idleInterval is how often a tab that draws no frames is updated.
const idleInterval = 250 * time.Millisecond

// DefaultPlatform returns the browser's tab, or in a native build the desktop.
func DefaultPlatform() Platform { return thisTab() }

type tab struct {
	tab, lasting *storage.Store
	hidden       bool
	// depth is the state of the history's entry on show.
	depth int
}

var thisTab = sync.OnceValue(func() *tab {
	t := &tab{tab: storage.ForTab(), lasting: storage.Lasting(), hidden: dom.Hidden()}
	dom.Document().On("visibilitychange", func(dom.Event) { t.hidden = dom.Hidden() })
	dom.Window().On("popstate", func(dom.Event) { t.readDepth() })
	t.readDepth()
	return t
})

func browserHistory() js.Value { return js.Global().Get("history") }

func (t *tab) readDepth() {
	if t.depth = 0; browserHistory().Get("state").Type() == js.TypeNumber {
		t.depth = browserHistory().Get("state").Int()
	}
}

func browserLocation() js.Value { return js.Global().Get("location") }

func (*tab) Dialer(server string) transport.Dial {
	return browser.Dialer(browser.Options{Server: server})
}

func (*tab) Get(ctx context.Context, url string) ([]byte, error) { return dom.Get(ctx, url) }

func (*tab) Post(ctx context.Context, url, credential string, body []byte) ([]byte, error) {
	return dom.Post(ctx, url, credential, body)
}

func (*tab) Credential(ctx context.Context) (string, error) { return browser.Credential(ctx) }

func (*tab) PublicLink(server, path string) string {
	if server != location.Server() {
		return server + path
	}
	return location.Public(path)
}

func (*tab) Address() string { return location.Current() }

func (*tab) SetAddress(link string) {
	if path, own := strings.CutPrefix(link, location.Server()+"/"); own && link != location.Current() {
		location.Replace("/" + path)
	}
}

func (t *tab) PushAddress(link string) {
	t.depth++
	browserHistory().Call("pushState", t.depth, "")
	t.SetAddress(link)
}

func (t *tab) Depth() int              { return t.depth }
func (*tab) Go(steps int)              { browserHistory().Call("go", steps) }
func (*tab) Reload()                   { browserLocation().Call("reload") }
func (t *tab) Tab() *storage.Store     { return t.tab }
func (t *tab) Lasting() *storage.Store { return t.lasting }
func (t *tab) Hidden() bool            { return t.hidden }

func (*tab) Page() Page {
	return Page{
		Build: dom.Meta("retick-build"), Served: dom.Meta("public-url") != "", Watching: dom.Meta("retick-watch") != "",
		Hosted: location.Hosted(),
	}
}

// Visit gives another site a tab of its own, since a game's server lets no page be framed.
func (*tab) Visit(link string) {
	if strings.HasPrefix(link, browserLocation().Get("origin").String()+"/") {
		browserLocation().Call("assign", link)
	} else {
		js.Global().Call("open", link, "_blank", "noopener")
	}
}

// Attach keeps a hidden tab in its room, so that nobody waits for a player who is off sending the link to a friend.
func (t *tab) Attach(hooks Hooks) {
	dom.Window().On("retick-start", func(dom.Event) { hooks.Start() })
	dom.Window().On("pagehide", func(dom.Event) { hooks.Unload() })
	dom.Every(idleInterval, func() {
		if t.hidden {
			go hooks.Idle()
		}
	})
}

func show(status Status) {
	detail := map[string]any{"text": status.Text, "link": status.Link, "start": status.Start, "replay": status.Replay, "ended": status.Ended}
	dom.Window().Call("dispatchEvent", js.Global().Get("CustomEvent").New("retick-status", map[string]any{"detail": detail}))
}

// flush has nothing to wait for: the page outlives the client.
func flush(<-chan struct{}) {}
