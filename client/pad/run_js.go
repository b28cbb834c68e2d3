package pad

import (
	_ "embed"
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/touch"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/browser"
)

//go:embed pad.css
var styles string

// refreshInterval is how often the page is rewritten while nothing happens, so that a toast goes.
const refreshInterval = 250 * time.Millisecond

// Run is the whole of a pad's program, and never returns. The controls write to fields of input, which is sent whenever
// they do. Outside a browser it only says that it needs one.
func Run[Setup, State, Input any](game *core.Game[Setup, State, Input], input *Input, controls ...Control) {
	dom.Exclusive(func() {
		phone := NewPhone(game.Name, browser.Dialer(browser.Options{}))
		phone.Config.Revision = game.Revision
		show(newPages(phone, func() core.PackedInput { return game.Pack(*input) }, controls))
	})
	select {}
}

func show(p *pages) {
	var (
		root    *ui.Root
		alarm   *time.Timer
		changes uint64
	)
	// pump sends before it draws.
	pump := func(redraw bool) {
		if p.update(); p.phone.Pad != nil {
			alarm.Reset(p.phone.Wait())
			redraw, changes = redraw || changes != p.phone.Changes(), p.phone.Changes()
		}
		if redraw {
			root.Show(p.node())
		}
	}
	p.reload = func() { dom.Window().Get("location").Call("reload") }
	ui.AddStyles(roompage.Styles + styles)
	root = ui.Mount(dom.Body(), func(handler func()) {
		handler()
		pump(true)
	})
	alarm = time.AfterFunc(0, func() { dom.Exclusive(func() { pump(false) }) })
	dom.Every(refreshInterval, func() { pump(true) })
	p.phone.FollowAddress()
	pump(true)
	for i := range p.controls {
		var zone *touch.Zone
		zone = touch.NewZone(dom.ID("control-"+strconv.Itoa(i)), func() {
			p.touch(i, zone.Held, zone.X, zone.Y)
			pump(true)
		})
	}
	// Safari zooms on two fingers, whatever the page's viewport and styles say.
	dom.ID("controls").On("gesturestart", dom.Event.PreventDefault)
	for _, loading := range dom.Body().FindAll("#loading") {
		loading.Show(false)
	}
}
