package address

import (
	"cmp"
	"strings"
	"sync"
	"syscall/js"

	"github.com/retick/retick/client/browser/dom"
)

func location(part string) string { return js.Global().Get("location").Get(part).String() }

// hosted is nil in a page that came from the game's server.
var hosted = sync.OnceValue(func() *hostedPage {
	if dom.Meta("retick-server") == "" {
		return nil
	}
	return &hostedPage{url: location("origin") + location("pathname"), isPad: dom.Meta("retick-page") == "pad.html"}
})

// Hosted reports whether the page is on another host than the game's server.
func Hosted() bool { return hosted() != nil }

// Server returns the origin of the game's server.
func Server() string { return cmp.Or(dom.Meta("retick-server"), location("origin")) }

// Current returns where the page is, as a link to the game's server.
func Current() string {
	if page := hosted(); page != nil {
		return Server() + page.path(location("search")) + location("hash")
	}
	return location("href")
}

// InBar returns what the address bar must hold for a reload to lead to a path.
func InBar(path string) string {
	if page := hosted(); page != nil {
		return page.link(path)
	}
	return path
}

// Public returns a link to a path that works from other devices, which this one's own address may not.
func Public(path string) string {
	if page := hosted(); page != nil {
		return page.link(path)
	}
	return strings.TrimSuffix(cmp.Or(dom.Meta("public-url"), Server()), "/") + path
}

// File returns the URL of one of the pages' files. It is of this page's own build, whatever has been deployed since.
func File(name string) string { return filesFolder() + name }

var filesFolder = sync.OnceValue(func() string { return cmp.Or(dom.Meta("retick-files"), "/") })
