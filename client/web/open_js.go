package web

import (
	_ "embed"
	"time"

	"github.com/retick/retick/client/browser/audio"
	"github.com/retick/retick/client/browser/awake"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport/room/message"
)

//go:embed pages.css
var styles string

// refreshInterval is how often the pages are rewritten while the player does nothing to them.
const refreshInterval = 100 * time.Millisecond

// document shows a site. What the player does waits for the end of the client's next update, so that the game never
// finds its client changed while it draws.
type document struct {
	site *Site
	root *ui.Root
	// waiting has room for more than a player can do between two frames.
	waiting   chan func()
	page      Page
	refreshed time.Time
	gamepads  []gamepad.State
	menus     gamepad.Menus
	playedAt  time.Time
}

// Open returns a client whose pages follow its updates. A desktop has no pages, so there it is online.Open, and the
// link "solo" plays solo.
func Open(rules *core.Rules, options Options) *online.Client {
	d, games := &document{waiting: make(chan func(), 256)}, options.Client.AfterUpdate
	options.Client.AfterUpdate = func() {
		if d.update(); games != nil {
			games()
		}
	}
	ui.AddStyles(roompage.Styles + styles)
	d.root = ui.Mount(dom.Body(), d.later)
	d.site = New(rules, options)
	d.site.save = dom.Download
	d.bindKeys()
	d.bindDrops()
	audio.Unlock()
	for _, loading := range dom.Body().FindAll("#loading") {
		loading.Show(false)
	}
	return d.site.Client
}

// later drops what was meant for a page that has gone by then, since its handler may count on that page's room.
func (d *document) later(handler func()) {
	page, room := d.page, d.site.room.of
	select {
	case d.waiting <- func() {
		if d.site.Page() == page && d.site.room.of == room {
			handler()
		}
	}:
	default:
	}
}

func (d *document) update() {
	d.followGamepads()
	acted := len(d.waiting) > 0
	for len(d.waiting) > 0 {
		(<-d.waiting)()
	}
	page := d.site.Page()
	if !acted && page == d.page && time.Since(d.refreshed) < refreshInterval {
		return
	}
	d.root.Show(d.site.Node())
	// Neither a party's phones nor a gamepad count as using the computer.
	awake.Keep(d.site.Client.Link().Role == message.RoleScreen || page == Match && len(d.gamepads) > 0)
	if page != d.page && page == Match || acted && dom.Body().Equal(dom.Document().Get("activeElement")) {
		focusGame()
	}
	d.page, d.refreshed = page, time.Now()
}

// followGamepads lets them work the pages. During a match, only Start is not the game's.
func (d *document) followGamepads() {
	d.gamepads = gamepad.Read(d.gamepads)
	if d.site.Page() == Match {
		d.playedAt = time.Now()
	}
	for _, press := range d.menus.Update(d.gamepads) {
		if audio.Wake(); press.Command == gamepad.Menu {
			d.later(func() { d.site.Press("Escape") })
		} else if time.Since(d.playedAt) > gamepad.SettleTime || d.site.menuIsOpen() {
			gamepad.Navigate(dom.Body(), press.Command)
		}
	}
}

// focusGame gives the keys to the game's canvas.
func focusGame() {
	for _, canvas := range dom.Body().FindAll("canvas") {
		canvas.Focus()
	}
}

func (d *document) bindKeys() {
	// pointed is set while the focus is where a mouse or a finger put it.
	pointed := false
	dom.Root().On("pointerdown", func(dom.Event) { pointed = true })
	dom.Root().On("keydown", func(event dom.Event) {
		if !event.Get("code").Truthy() || event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy() || event.Get("altKey").Truthy() {
			return
		}
		key := event.Get("code").String()
		_, inField := event.Within("input, select")
		// A list tells of no click when it closes unchanged, so it gives the keys back at the first of them.
		if _, inList := event.Within("#theatre select"); inList && pointed && key != "Tab" {
			event.PreventDefault()
			focusGame()
			inField = false
		}
		pointed = pointed && key != "Tab"
		_, onButton := event.Within("button")
		if key == "Escape" && !event.Get("repeat").Truthy() || key != "Escape" && d.page == Theatre && !inField && (!onButton || key != "Space") {
			d.later(func() { d.site.Press(key) })
		}
	})
	// A control that was worked with the mouse must not keep the keys.
	dom.Root().On("click", func(event dom.Event) {
		_, pressed := event.Within(`button, [type="range"]`)
		if pressed && event.Get("detail").Int() > 0 && (d.page == Match || d.page == Theatre) {
			focusGame()
		}
	})
}

// bindDrops opens a replay file that is dropped on the page.
func (d *document) bindDrops() {
	dom.OnDrop(func(file dom.File) {
		dom.Background(func() ([]byte, error) { return file.Read(replay.MaxFileBytes + 1) }, func(data []byte, err error) {
			d.later(func() {
				switch c := d.site.Client; {
				case err != nil:
					c.Report(online.Problem{Heading: "The file cannot be read", Err: err})
				case c.Playing():
					d.site.toast.Say("Leave the match to open a file.")
				default:
					c.Watch(online.Recording{File: data, Name: file.Name()}, 0)
				}
			})
		})
	})
}
