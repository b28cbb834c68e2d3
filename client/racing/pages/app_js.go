package pages

import (
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// page is the id of a page's element.
type page string

const (
	titlePage   page = "title"
	roomPage    page = "room"
	racePage    page = "race"
	resultsPage page = "results"
	theatrePage page = "theatre"

	championshipPage page = "championship"
)

const (
	// pumpInterval keeps inputs flowing between frames on a device that draws few.
	pumpInterval = 12 * time.Millisecond
	// hiddenRaceInterval is long enough that the host marks the seat as away, so a bot drives it.
	hiddenRaceInterval = 5 * time.Second
	// refreshInterval is how often figures that change all the time are rewritten.
	refreshInterval = 100 * time.Millisecond
	// buildTime is how long a frame may spend on scenery before the page answers again.
	buildTime = 40 * time.Millisecond
)

type app struct {
	dial         transport.Dial
	lasting, tab *storage.Store
	settings     settings
	stage        stage.Stage
	rig          controls.Rig

	page page
	// visit is the room that this tab is in, solo or online, and screening the replay that it has
	// open. Either may be nil.
	visit     *visit
	screening *screening
	season    season
	backdrop  backdrop
	cards     map[string]trackCard
	touch     touchControls
	stats     *ui.Root
	// turned holds the controls that gamepads have changed in this frame.
	turned []dom.Element

	advancedAt, refreshedAt, toastEnds time.Time
	// hidden is set while the tab is, and covered while a dialog is open.
	hidden, covered, reducedMotion bool
	// remedy is what the problem dialog's main button does.
	remedy func()
	// loading says what is being fetched.
	loading string
	frames  int
	// webGL is Ebitengine's context, from the first frame on.
	webGL js.Value
}

// Run shows the game, and returns only if drawing fails.
func Run(dial transport.Dial) error {
	a := &app{dial: dial, lasting: storage.Lasting(), tab: storage.ForTab(), cards: map[string]trackCard{}, advancedAt: time.Now()}
	a.stage.BuildTime = buildTime
	dom.Exclusive(a.open)
	return a.stage.Run(a, &ebiten.RunGameOptions{InitUnfocused: true})
}

func (a *app) open() {
	for _, bind := range []func(){
		a.bindSettings, a.bindMirrors, a.bindNotices, a.bindTitle, a.bindPicks, a.bindRoom, a.bindRace, a.bindTouch, a.bindStats,
		a.bindResults, a.bindWeekend, a.bindSeason, a.bindTheatre, a.bindHistory, a.bindFiles, a.bindKeys, a.bindReload, a.bindProbe, dom.PassOneGesture,
	} {
		bind()
	}
	canvas := dom.Body().Find("canvas")
	canvas.SetAttribute("tabindex", "-1")
	canvas.SetAttribute("aria-hidden", "true")
	dom.Document().On("visibilitychange", func(dom.Event) { a.noteVisibility() })
	dom.Every(pumpInterval, func() {
		if time.Since(a.advancedAt) >= pumpInterval/2 {
			a.advance()
		}
	})
	a.follow(dom.Window().Get("location").Get("href").String())
	a.noteVisibility()
	dom.ID("loading").Show(false)
}

func (a *app) follow(link string) {
	found, err := route.Parse(link)
	if err != nil {
		a.complain("That link does not work", err)
		return
	}
	switch to := found.(type) {
	case route.Title:
		a.resume()
	case route.Solo:
		driver := a.driver()
		driver.Picks = picks.Encode(to.Dress(a.settings.Driver))
		a.startSolo(scene.Solo{Driver: driver, Picks: to.Race, Seed: to.Seed})
	case route.Championship:
		a.openSeason(a.resume)
	case route.Room:
		a.join(to)
	case route.Replay:
		a.watch(recording{id: to.ID}, to)
	}
}

func (a *app) noteVisibility() {
	a.hidden = dom.Hidden()
	if a.hidden {
		a.letGo()
		sound.Open().Hush()
	}
	a.advance()
	a.refresh()
}

// advance lets the time since the last call pass. Frames, a timer and key presses all call it.
func (a *app) advance() {
	now := time.Now()
	elapsed := now.Sub(a.advancedAt)
	if a.hidden && a.page == racePage && len(a.visit.Client.Seats()) > 0 && elapsed < hiddenRaceInterval {
		return
	}
	a.advancedAt = now
	if a.visit != nil {
		a.advanceVisit(elapsed)
	}
	if a.screening != nil && !a.hidden {
		a.screening.Advance(elapsed)
	}
	if a.page != a.wantedPage() || now.Sub(a.refreshedAt) >= refreshInterval {
		a.refresh()
	}
}

func (a *app) wantedPage() page {
	switch v := a.visit; {
	case a.screening != nil:
		return theatrePage
	case v == nil && a.season.open:
		return championshipPage
	case v == nil || v.Client.View().Code == "":
		return titlePage
	case v.Running() || v.solo != nil && v.Client.View().Phase != message.PhaseResults:
		return racePage
	case v.Client.View().Result() != nil && v.dismissed != v.Client.View().Matches:
		return resultsPage
	default:
		return roomPage
	}
}

// refresh brings the HTML up to date.
func (a *app) refresh() {
	a.refreshedAt = time.Now()
	entered := a.turnTo(a.wantedPage())
	changed := a.visit != nil && a.visit.takeChange() || entered
	a.covered = dom.Document().Call("querySelector", "dialog[open]").Truthy()
	switch a.page {
	case titlePage:
		if entered {
			a.showPicks()
		}
	case roomPage:
		if changed {
			a.showRoom()
		}
	case racePage:
		if changed {
			a.noteMirrors()
		}
		a.showRace()
	case resultsPage:
		if changed {
			a.showResults()
		}
	case theatrePage:
		a.showTheatre()
	case championshipPage:
		a.showSeason(entered)
	}
	a.showNotices()
	if entered {
		a.focusPage()
	}
}

// focusPage puts the keyboard on the page's main button.
func (a *app) focusPage() {
	if a.page != racePage {
		dom.ID(string(a.page)).Find("[data-focus]").Focus()
	}
}

// turnTo shows a page in place of the last, and reports whether it is another.
func (a *app) turnTo(next page) bool {
	if next == a.page {
		return false
	}
	if a.page != "" {
		dom.ID(string(a.page)).Show(false)
	}
	a.page = next
	dom.ID(string(next)).Show(true)
	dom.Body().SetData("page", string(next))
	dom.ID("pause").Close()
	a.reducedMotion = dom.Matches("(prefers-reduced-motion: reduce)")
	a.rig.Keyboard.ReleaseAll()
	if next == racePage {
		a.stage.Follow(0)
		a.stage.Options.Camera = a.settings.camera()
	}
	return true
}

// showAddress puts the link that would bring this tab back to where it is in the address bar.
func (a *app) showAddress() {
	path := "/"
	if a.screening != nil && a.screening.id != "" {
		path = route.Replay{ID: a.screening.id}.Path()
	} else if a.visit != nil && a.visit.room.Code != "" {
		path = a.visit.room.Path()
	} else if a.season.open {
		path = route.Championship{}.Path()
	}
	dom.SetAddress(path)
}

// Update implements [stage.Program].
func (a *app) Update() error {
	a.haltWithoutContext()
	dom.Exclusive(func() { stage.ReadGamepads(&a.rig, a.pressGamepad) })
	// Outside the turn, the handlers run at once, before a refresh can put the old choice back.
	for _, list := range a.turned {
		list.Fire("input", "change")
	}
	a.turned = nil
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
	menu := a.page != racePage && a.page != theatrePage
	a.stage.Silent, options.HidePanel, options.Inputs = menu, menu, a.page == theatrePage
	options.RacingLine, options.Touch = a.settings.RacingLine && !menu, a.touch.shown && a.page == racePage
	options.ReducedMotion, options.Link = a.reducedMotion, view.LinkNone
	options.Mirrors = [scene.MaxViews]view.Mirror{view.MirrorOff}
	switch a.page {
	case racePage:
		if a.visit.FastForwarding() {
			a.stage.Silent = true
			return &smooth.Shot{}
		}
		a.stage.Aim(a.visit.Race)
		a.setMirrors()
		return &a.visit.Shot
	case theatrePage:
		return &a.screening.Shot
	default:
		a.stage.Follow(backdropRacer)
		options.Camera = view.Chase
		return a.backdrop.shot(a.reducedMotion)
	}
}
