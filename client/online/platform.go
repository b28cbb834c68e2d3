package online

import (
	"context"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/transport"
)

// Platform is all that a client needs of the world: a browser's tab, a desktop, or a test's stand-in for either. To
// change one part, embed what [DefaultPlatform] returns.
type Platform interface {
	// Dialer returns the way to a server's rooms.
	Dialer(server string) transport.Dial
	// Get and Post block until a URL has answered, or ctx is done. A credential, unless empty, goes as a bearer token.
	Get(ctx context.Context, url string) ([]byte, error)
	Post(ctx context.Context, url, credential string, body []byte) ([]byte, error)
	// Credential is the default for [Options.Credential].
	Credential(context.Context) (string, error)
	// PublicLink returns the link by which other devices reach a path on a server, where this one's may be localhost.
	PublicLink(server, path string) string

	// Address returns the link that the program was opened with, and SetAddress changes what a reload would open.
	Address() string
	SetAddress(link string)
	// PushAddress adds an entry to the browser's history, and Depth counts those so added up to the one on show. Go asks
	// for the entry so many steps on or back, which may come later.
	PushAddress(link string)
	Depth() int
	Go(steps int)
	Reload()
	// Page describes the page that the program is in, and Visit opens another.
	Page() Page
	Visit(link string)
	// Tab returns storage that lasts through reloads, and Lasting storage that outlives the tab.
	Tab() *storage.Store
	Lasting() *storage.Store
	// Hidden reports whether nobody can see the program. It is called in every update.
	Hidden() bool
	// Attach is called once, by Open.
	Attach(Hooks)
}

// Page is what a server or the pages command wrote into a page. It is zero on a desktop.
type Page struct {
	// Build names the build that the program is, if that is known.
	Build string
	// Served says that the page came from the game's server, and Watching that this is the author's loop.
	Served, Watching bool
	// Hosted says that the pages command wrote the page for another host, so that links lead there.
	Hosted bool
}

// Hooks are what a platform tells a client.
type Hooks struct {
	// Idle is called a few times a second while the program is hidden, and so draws no frames.
	Idle func()
	// Start is called when the page's start button is pressed.
	Start func()
	// Unload is called when the page is about to go.
	Unload func()
}
