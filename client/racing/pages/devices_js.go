package pages

import (
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/awake"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/coach"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/controlsheet"
	"github.com/retick/retick/client/racing/scene"
)

// devices is the list of controls, and the teaching of them.
type devices struct {
	coach           coach.Coach
	sheet           controlsheet.Sheet
	sheetRoot, tips *ui.Root
	readAt, racedAt time.Time
	// answered is a key that the page has taken from the button with the focus, until it comes up.
	answered controls.Key
}

func (a *app) bindDevices() {
	d, store := &a.devices, a.Platform().Lasting()
	a.rig.Open(store)
	d.coach.Store, d.sheet = store, controlsheet.Sheet{Rig: &a.rig, TeachAgain: d.coach.Forget}
	d.sheetRoot, d.tips = a.mount(dom.ID("controls")), a.mount(dom.ID("race"))
	for _, id := range []string{"show-controls", "pause-controls"} {
		a.onClick(id, func() {
			a.rig.Open(store) // Another tab may have changed the bindings.
			d.sheet.Open()
			dom.ID("controls").Open()
		})
	}
	dom.ID("controls").On("close", func(dom.Event) { d.sheet.Open() })
}

func (a *app) showDevices() {
	d, racing := &a.devices, a.page == flow.RacePage
	// A gamepad's buttons do not count as using the computer.
	awake.Keep(a.visit != nil && a.visit.IsScreen() || racing && (a.spectating() || len(a.rig.Gamepads()) > 0))
	if dom.ID("controls").IsOpen() {
		d.sheetRoot.Show(d.sheet.Node())
	}
	var advice scene.Advice
	tips := ui.New("div#tips")
	if racing {
		names := a.rig.NamesInUse()
		if t := &a.race.touch; t.shown && !a.rig.InUse().Gamepad {
			names = t.hands.Names(a.visit.FirstDriver())
		}
		advice = a.visit.Advise(&d.coach, &a.rig, names)
		views := len(a.visit.OwnRacers())
		for _, tip := range advice.Tips[:views] {
			tips.Children = append(tips.Children, ui.New("div", tip.Node("p.tip")))
		}
		tips = tips.With("data-views", strconv.Itoa(views))
	}
	a.stage.Options.ResetKeys = advice.ResetKeys
	d.tips.Show(tips)
}
