package pad

import (
	"syscall/js"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/pad"
	"github.com/retick/retick/client/racing/pad/internal/cockpit"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

const toastTime = 4 * time.Second

// page is the id of a section of pad.html.
type page string

const (
	codePage    page = "code"
	helloPage   page = "hello"
	lobbyPage   page = "lobby"
	drivePage   page = "drive"
	resultsPage page = "results"
)

type app struct {
	settings settings
	page     page

	phone *pad.Phone
	menu  picks.Menu
	// dismissed is the number of the race whose results the guest has closed.
	dismissed uint32

	alarm      *time.Timer
	started    time.Time
	now        time.Duration
	changes    uint64
	toastUntil time.Duration

	driving
	steering
	feeling
}

// Run drives the page for as long as it is open.
func Run(dial transport.Dial) {
	dom.Exclusive(func() {
		a := &app{phone: pad.NewPhone(cockpit.Game, dial), started: time.Now()}
		a.settings = storage.Load(a.phone.Store, settingsKey, settings{})
		a.dress()
		a.alarm = time.AfterFunc(0, func() { dom.Exclusive(a.pump) })
		a.bindJoining()
		a.bindLobby()
		a.bindPicks()
		a.bindResults()
		a.bindDriving()
		a.bindSteering()
		a.bindFeeling()
		a.bindSettings()
		if a.phone.FollowAddress() {
			a.joined()
		} else {
			a.turnTo(codePage)
		}
		dom.ID("loading").Show(false)
	})
	select {}
}

// pump sends the controls, and shows whatever has come.
func (a *app) pump() {
	if a.phone.Pad == nil {
		return
	}
	a.now = time.Since(a.started)
	if a.toastUntil != 0 && a.now > a.toastUntil {
		a.toastUntil = 0
		dom.ID("toast").SetText("")
	}
	a.readHands()
	a.phone.Update()
	a.alarm.Reset(a.phone.Wait())
	a.hearFeed()
	denied := a.phone.TakeDenied()
	if denied != nil {
		a.toast(denied.Message)
	}
	if a.changes != a.phone.Changes() || denied != nil {
		a.changes = a.phone.Changes()
		a.refresh()
	}
}

func (a *app) toast(text string) {
	a.toastUntil = a.now + toastTime
	dom.ID("toast").SetText(text)
}

func (a *app) choosePage() page {
	player, inRoom := a.phone.Player()
	room := a.phone.View()
	switch {
	case !inRoom || a.phone.Status() == roomlink.Closed:
		return codePage
	case room.Phase == message.PhasePlaying && player.Seat != message.NoSeat:
		return drivePage
	case !a.phone.Greeted:
		return helloPage
	case room.Phase == message.PhaseLesson:
		return drivePage
	case room.Result() != nil && room.Matches != a.dismissed:
		return resultsPage
	case room.Phase == message.PhaseSaving && a.page == drivePage:
		return drivePage
	}
	return lobbyPage
}

// refresh shows the room as it stands.
func (a *app) refresh() {
	a.turnTo(a.choosePage())
	a.showBanner()
	if a.page == codePage {
		a.showDoor()
		return
	}
	if a.menu.Liveries == nil {
		a.menu, _ = picks.Decode[picks.Menu](a.phone.Menu()) // Without a menu there is only less to pick from.
	}
	a.showDriver()
	switch a.page {
	case lobbyPage:
		a.showLobby()
	case drivePage:
		a.showDrive()
	case resultsPage:
		a.showResults()
	case codePage, helloPage:
	}
}

func (a *app) turnTo(next page) {
	if next == a.page {
		return
	}
	a.page = next
	dom.Body().SetData("page", string(next))
	for _, section := range dom.Body().FindAll("main > section") {
		section.Show(section.Get("id").String() == string(next))
	}
	if next == drivePage || next == codePage {
		dom.ID("settings").Close()
	}
	if next == drivePage {
		a.enterDrive()
	}
}

func (a *app) showBanner() {
	room, text := a.phone.View(), a.phone.Trouble()
	switch {
	case a.page == codePage:
		text = ""
	case text != "":
	case a.sideways:
		text = "Switch off the rotation lock, or hold the phone the way that its picture is."
	case a.page != drivePage:
		text = room.Notice
	}
	dom.ID("banner").SetText(text)
	dom.ID("banner").Show(text != "")
}

func navigator() js.Value { return js.Global().Get("navigator") }

// onEach binds the buttons that several pages have.
func onEach(selector string, handler func()) {
	for _, button := range dom.Body().FindAll(selector) {
		button.OnClick(handler)
	}
}
