package location

import (
	"cmp"
	"strings"
	"sync"
	"syscall/js"

	"github.com/retick/retick/client/browser/dom"
)

func part(name string) string { return js.Global().Get("location").Get(name).String() }

// hosted is nil in a page that came from the game's server.
var hosted = sync.OnceValue(func() *hostedPage {
	if dom.Meta("retick-server") == "" {
		return nil
	}
	return &hostedPage{url: part("origin") + part("pathname"), isPad: dom.Meta("retick-page") == "pad.html"}
})

// Hosted reports whether the page is on another host than the game's server.
func Hosted() bool { return hosted() != nil }

// Server returns the origin of the game's server.
func Server() string { return cmp.Or(dom.Meta("retick-server"), part("origin")) }

// Current returns where the page is, as a link to the game's server.
func Current() string {
	if page := hosted(); page != nil {
		return Server() + page.path(part("search")) + part("hash")
	}
	return part("href")
}

// Replace changes the address bar so that a reload leads to a path. It loads nothing, and adds nothing to the history.
func Replace(path string) {
	if page := hosted(); page != nil {
		path = page.link(path)
	}
	history := js.Global().Get("history")
	history.Call("replaceState", history.Get("state"), "", path)
}

// Public returns a link to a path that works from other devices.
func Public(path string) string {
	if page := hosted(); page != nil {
		return page.link(path)
	}
	return strings.TrimSuffix(cmp.Or(dom.Meta("public-url"), Server()), "/") + path
}
