package pages

import (
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/browser/audio"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/netstats"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/client/smooth"
)

const (
	// pumpInterval keeps inputs flowing between frames on a device that draws few.
	pumpInterval = 12 * time.Millisecond
	// refreshInterval is how often figures that change all the time are rewritten.
	refreshInterval = 100 * time.Millisecond
	// buildTime is how long a frame may spend on scenery before the page answers again.
	buildTime = 40 * time.Millisecond
)

// app is the document and the canvas, and what they show of the flow.
type app struct {
	*flow.Flow
	stage stage.Stage
	rig   controls.Rig

	// page and visit are those on show.
	page  flow.Page
	visit *flow.Visit

	race    raceView
	theatre theatreView
	// outcome is the one whose tables are on show.
	outcome  *flow.Outcome
	backdrop backdrop
	entries  map[flow.Group]*ui.Root
	screens  map[flow.Page]*ui.Root
	// extra is what a screen adds to its results.
	extra, table, members *ui.Root
	// focused is where the main button last got the focus.
	focused string
	// problem is the one in the dialog.
	problem *online.Problem
	devices devices

	advancedAt, refreshedAt time.Time
	// covered is set while a dialog is open.
	covered, reducedMotion bool
	frames                 int
	// webGL is Ebitengine's context, from the first frame on.
	webGL js.Value
}

// Run shows the game, and returns only if drawing fails.
func Run() error {
	a := &app{advancedAt: time.Now()}
	a.stage.BuildTime = buildTime
	dom.Exclusive(a.open)
	return a.stage.Run(a, &ebiten.RunGameOptions{InitUnfocused: true})
}

func (a *app) open() {
	audio.Unlock()
	a.Flow = flow.Open(online.DefaultPlatform())
	for _, bind := range []func(){
		a.bindSettings, a.bindMirrors, a.bindNotices, a.bindScreens, a.bindTitle, a.bindPicks, a.bindRoom, a.bindRace, a.bindTouch,
		a.bindResults, a.bindWeekend, a.bindSeason, a.bindTheatre, a.bindNames, a.bindFiles, a.bindKeys, a.bindProbe, a.bindDevices,
	} {
		bind()
	}
	dom.IgnoreSecondClicks("[data-repeats]")
	canvas := dom.Body().Find("canvas")
	canvas.SetAttribute("tabindex", "-1")
	canvas.SetAttribute("aria-hidden", "true")
	dom.Document().On("visibilitychange", func(dom.Event) {
		if dom.Hidden() {
			a.rig.Keyboard.ReleaseAll()
			sound.Open().Hush()
		}
		a.advance()
		a.refresh()
	})
	// Ebitengine reloads the page when it loses its WebGL context.
	dom.Window().On("pagehide", func(dom.Event) { a.Client.Unload() })
	dom.Window().On("resize", func(dom.Event) { showOwnRow(dom.ID("results-table")) })
	dom.Every(pumpInterval, func() {
		if time.Since(a.advancedAt) >= pumpInterval/2 {
			a.advance()
		}
	})
	a.refresh()
	dom.ID("loading").Show(false)
}

// on binds an element's event, and shows at once what its handler has done.
func (a *app) on(id, event string, handler func(dom.Event)) {
	dom.ID(id).On(event, func(e dom.Event) {
		handler(e)
		a.refresh()
	})
}

func (a *app) onClick(id string, handler func()) { a.on(id, "click", func(dom.Event) { handler() }) }

// advance lets the time since the last call pass. Frames, a timer and key presses all call it.
func (a *app) advance() {
	now := time.Now()
	elapsed := now.Sub(a.advancedAt)
	if a.advancedAt = now; a.Visit != nil {
		a.rig.Touch = a.race.touch.input(a.Visit.Match)
	}
	a.Advance(elapsed, &a.rig, a.covered || a.stage.Building())
	if a.page != a.Page() || a.visit != a.Visit || a.theatre.Screening != a.Client.Theatre() || now.Sub(a.refreshedAt) >= refreshInterval {
		a.refresh()
	}
}

// refresh brings the HTML up to date.
func (a *app) refresh() {
	a.refreshedAt = time.Now()
	entered := a.turnTo(a.Page())
	changed := a.TakeChange() || entered
	a.followTheatre()
	if changed {
		a.offerSeat()
	}
	switch a.page {
	case flow.TitlePage:
		if changed {
			a.showEntries()
			a.showPicks()
		}
	case flow.RoomPage:
		if changed {
			a.showRoom()
		}
	case flow.RacePage:
		if changed {
			a.race.mirrors = a.Mirrors()
		}
		a.showRace()
	case flow.ResultsPage:
		if changed {
			a.showResults()
		}
		if a.showOnward(); entered {
			showOwnRow(dom.ID("results-table"))
		}
	case flow.TheatrePage:
		a.showTheatre()
	case flow.ChampionshipPage:
		a.showSeason(changed)
	default:
		a.showScreen()
	}
	a.focusMainButton(entered)
	a.showNotices()
	a.showDevices()
	a.covered = dom.Document().Call("querySelector", "dialog[open]").Truthy()
}

// focusMainButton does so once for each page and place, as soon as the button is there and enabled.
func (a *app) focusMainButton(entered bool) {
	if entered {
		a.focused = ""
	}
	if here := "/" + a.Place(); a.focused != here {
		for _, button := range dom.ID(string(a.page)).FindAll("[data-focus]:enabled") {
			a.focused = here
			button.Focus()
		}
	}
}

// turnTo shows a page in place of the last, and reports whether it is another, or that of another room.
func (a *app) turnTo(next flow.Page) bool {
	if next == a.page && a.visit == a.Visit {
		return false
	}
	if a.page != "" {
		dom.ID(string(a.page)).Show(false)
	}
	if a.visit != a.Visit {
		a.race.network, a.advancedAt = netstats.Overlay{}, time.Now()
	}
	a.page, a.visit = next, a.Visit
	dom.ID(string(next)).Show(true)
	dom.Body().SetData("page", string(next))
	dom.ID("pause").Close()
	a.reducedMotion = dom.Matches("(prefers-reduced-motion: reduce)")
	a.rig.Keyboard.ReleaseAll()
	if next == flow.RacePage {
		a.stage.Follow(0)
		a.stage.Options.Camera = cameraNamed(a.Settings.Camera)
	}
	return true
}

// haltWithoutContext stops the frames for good once the WebGL context is lost. Ebitengine would panic on its next
// new shader, and then nothing could keep the race or reload the page.
func (a *app) haltWithoutContext() {
	if a.webGL.IsUndefined() {
		a.webGL = dom.Body().Find("canvas").Call("getContext", "webgl2")
	}
	if a.webGL.Call("isContextLost").Bool() {
		select {}
	}
}

// Update implements [stage.Program].
func (a *app) Update() error {
	a.haltWithoutContext()
	a.readGamepads()
	return nil
}

// Draw implements [stage.Program].
func (a *app) Draw(screen *ebiten.Image) (err error) {
	dom.Exclusive(func() {
		a.advance()
		err = a.stage.Draw(screen, a.compose())
		if !a.stage.Building() {
			a.frames++
		}
	})
	return err
}

// compose sets the stage for the page on show, and returns what to draw.
func (a *app) compose() *smooth.Shot {
	options := &a.stage.Options
	menu := a.page != flow.RacePage && a.page != flow.TheatrePage
	a.stage.Silent, options.HidePanel, options.Inputs = menu, menu, a.page == flow.TheatrePage
	options.RacingLine, options.Touch = a.Settings.RacingLine && !menu, a.race.touch.shown && a.page == flow.RacePage
	options.ReducedMotion, options.Link = a.reducedMotion, view.LinkNone
	options.Mirrors = [scene.MaxViews]view.Mirror{view.MirrorOff}
	switch a.page {
	case flow.RacePage:
		if a.visit.FastForwarding() {
			a.stage.Silent = true
			return &smooth.Shot{}
		}
		a.stage.Aim(a.visit.Race)
		a.setMirrors()
		return a.visit.Shot
	case flow.TheatrePage:
		return &a.theatre.Shot
	default:
		if busy := a.Screen().Busy; busy != nil && busy() {
			return &smooth.Shot{}
		}
		a.stage.Follow(backdropRacer)
		options.Camera = view.Chase
		return a.backdrop.shot(a.reducedMotion)
	}
}
