package pad

import (
	_ "embed"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/touch"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/browser"
)

//go:embed pad.css
var styles string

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
	ui.AddStyles(roompage.Styles + styles)
	pump := p.phone.Show(p.update, p.node)
	for i := range p.controls {
		var zone *touch.Zone
		zone = touch.NewZone(dom.ID("control-"+strconv.Itoa(i)), func() {
			p.touch(i, zone.Held, zone.X, zone.Y)
			pump(true)
		})
	}
}
