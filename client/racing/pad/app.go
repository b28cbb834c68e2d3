package pad

import (
	"cmp"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/tilt"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/pad"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// page is the id of a page's element.
type page string

const (
	codePage    page = "code"
	helloPage   page = "hello"
	lobbyPage   page = "lobby"
	drivePage   page = "drive"
	resultsPage page = "results"
)

// hardware is what the pages need of a phone and its browser.
type hardware struct {
	speaker feel.Speaker
	wheel   *tilt.Wheel
	// askForTilt calls done later, with nil or the reason why there is none. From then on each reading calls tilted.
	askForTilt func(done func(error))
	// publicLink makes a path one that others can open, and icons is the address of icons.svg.
	publicLink func(path string) string
	icons      string
	// Each of these is nil where the browser or the server has no such thing.
	vibrate              func(time.Duration)
	fullScreen, goSecure func()
}

type app struct {
	*pad.Phone
	hardware
	settings settings

	// link is the one that menu is of.
	link *roomlink.Link
	menu picks.Menu
	// settingsIn is the page over which the settings are open, if they are.
	settingsIn page
	// editing is set while a guest who has been greeted changes their name or colour. typedAt is when they last typed
	// some of a name that the room has yet to hear.
	editing bool
	typedAt time.Time

	driving
	steering
	feeling
}

func newApp(phone *pad.Phone, h hardware) *app {
	a := &app{Phone: phone, hardware: h, settings: storage.Load(phone.Store, settingsKey, settings{})}
	a.Greets, a.hands.Analog, a.started = true, true, time.Now()
	a.coach.Store, a.coach.NoPanel = phone.Store, true
	a.applySettings()
	return a
}

// update sends the controls, and takes in whatever has come.
func (a *app) update() {
	if a.Pad == nil {
		return
	}
	if a.link != a.Link {
		a.link, a.menu, a.editing = a.Link, picks.Menu{}, false
		if a.Greeted {
			a.startTilt()
		}
	}
	a.sendInput()
	a.Update()
	if a.menu.Liveries == nil {
		a.menu, _ = picks.Decode[picks.Menu](a.Menu()) // Without a menu there is only less to pick from.
	}
	if !a.typedAt.IsZero() && time.Since(a.typedAt) > typingPause {
		a.sendDriver()
	}
	a.hearFeed()
	a.playSample()
	if a.settingsIn != a.page() {
		a.settingsIn = ""
	}
}

// page is never stored: it follows from the room.
func (a *app) page() page {
	if !a.InRoom() {
		return codePage
	}
	me, _ := a.Player()
	switch phase := a.View().Phase; {
	case (phase == message.PhasePlaying || phase == message.PhaseSaving) && me.Seat != message.NoSeat:
		return drivePage
	case !a.Greeted || a.editing && phase != message.PhaseLesson:
		return helloPage
	case phase == message.PhaseLesson:
		return drivePage
	case a.Result() != nil:
		return resultsPage
	default:
		return lobbyPage
	}
}

// node dresses every page in the guest's colour, so that they know their kart on the screen.
func (a *app) node() ui.Node {
	var shown ui.Node
	switch a.page() {
	case codePage:
		shown = ui.New("section#code.door", ui.Text("p.logo", "Retick"), a.Door("Your phone is the wheel"))
	case helloPage:
		shown = a.hello()
	case lobbyPage:
		shown = a.lobby()
	case resultsPage:
		shown = a.results()
	case drivePage:
	}
	var settings ui.Node
	if a.settingsIn != "" {
		settings = a.settingsNode()
	}
	return a.paint(ui.New("div#pad",
		ui.Text("p#banner", a.banner()).With("role", "alert"), ui.Text("p#toast.pill", a.Toast()).With("role", "status"),
		ui.New("main", a.drive(), shown).WithFlag("inert", a.settingsIn != ""), settings,
	), driverOf(a.me()).Livery)
}

// me is the zero player outside a room.
func (a *app) me() (player message.Player) {
	if a.InRoom() {
		player, _ = a.Player()
	}
	return player
}

func (a *app) banner() string {
	if !a.InRoom() {
		return ""
	}
	// While racing, a phone on its side is only taking a corner.
	sideways := a.tilting() && a.wheel.OnItsSide() && !a.racing()
	return cmp.Or(a.Trouble(),
		either(sideways, "Switch off the rotation lock, or hold the phone the way that its picture is.", ""),
		either(a.page() == drivePage, "", a.View().Notice))
}
