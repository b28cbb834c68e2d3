package pad

import (
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/awake"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/location"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser"
	"github.com/retick/retick/transport/room/message"
)

const (
	// tokenFragment carries a token to another address of the same server, which has storage of its own.
	tokenFragment = "#seat="
	movedKey      = "pad.moved"
	// refreshInterval is how often the page is rewritten while nothing happens, so that a toast goes.
	refreshInterval = 250 * time.Millisecond
)

// NewPhone returns the phone that this page runs on. It stays awake, and tells the room when it is hidden.
func NewPhone(game string, dial transport.Dial) *Phone {
	p := &Phone{Store: storage.Lasting(), SetAddress: location.Replace, hidden: dom.Hidden()}
	p.Config.Game, p.Config.Dial, p.Config.Credential = game, dial, browser.Credential
	dom.Document().On("visibilitychange", func(dom.Event) { p.SetHidden(dom.Hidden()) })
	for _, gesture := range []string{"pointerdown", "input"} {
		dom.Root().On(gesture, func(dom.Event) { p.Touch() })
	}
	// Back may bring the page out of the browser's cache, with its seat taken by the page that it led to.
	dom.Window().On("pageshow", func(event dom.Event) {
		if event.Get("persisted").Truthy() && p.Pad != nil && p.Token() != "" {
			p.rejoin()
		}
	})
	here, tab := dom.Window().Get("location"), storage.ForTab()
	p.Reload = func() { here.Call("reload") }
	if strings.HasPrefix(here.Get("hash").String(), tokenFragment) {
		storage.Save(tab, movedKey, true)
	}
	if storage.Load(tab, movedKey, false) {
		p.MoveBack = func() { dom.Window().Get("history").Call("back") }
	}
	awake.Keep(true)
	return p
}

// Show follows the page's address, and from then on keeps the document the same as a node. It calls update, which must
// call the phone's own, whenever the connection needs it. The function that it returns does so at once, as after a
// touch: it draws too if it is told to, or if the room has changed.
func (p *Phone) Show(update func(), node func() ui.Node) (pump func(redraw bool)) {
	var (
		root    *ui.Root
		alarm   *time.Timer
		changes uint64
	)
	pump = func(redraw bool) {
		if update(); p.Pad != nil {
			alarm.Reset(p.Wait())
			_, fed := p.Feed()
			redraw, changes = redraw || fed || changes != p.Changes(), p.Changes()
		}
		if redraw {
			root.Show(node())
		}
	}
	root = ui.Mount(dom.Body(), func(handler func()) {
		handler()
		pump(true)
	})
	alarm = time.AfterFunc(0, func() { dom.Exclusive(func() { pump(false) }) })
	dom.Every(refreshInterval, func() { pump(true) })
	p.followAddress()
	pump(true)
	for _, loading := range dom.Body().FindAll("#loading") {
		loading.Show(false)
	}
	return pump
}

// followAddress joins the room that the page's address names, if it names one.
func (p *Phone) followAddress() {
	here := dom.Window().Get("URL").New(location.Current())
	path := strings.Trim(strings.TrimPrefix(here.Get("pathname").String(), "/pad"), "/")
	// Unlike decodeURIComponent, this does not throw at a stray percent sign.
	query := dom.Window().Get("URLSearchParams").New("code=" + path + "&" + strings.TrimPrefix(here.Get("search").String(), "?"))
	code := query.Call("get", "code").String()
	if code == "" {
		return
	}
	screen, _ := strconv.ParseUint(query.Call("get", "screen").String(), 10, 32) // Without one, any screen will do.
	_, token, _ := strings.Cut(here.Get("hash").String(), tokenFragment)
	p.Join(code, message.MemberID(screen), token)
}

// MoveTo opens the same page, in the same seat, at another origin of the server, such as its HTTPS one. The
// browser may refuse that one or its sockets, so this page stays in the history, and the next has a MoveBack.
func (p *Phone) MoveTo(origin string) {
	here := dom.Window().Get("location")
	here.Call("assign", origin+here.Get("pathname").String()+here.Get("search").String()+tokenFragment+p.Token())
}
