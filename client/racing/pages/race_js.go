package pages

import (
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/room/message"
)

func (a *app) bindRace() {
	dom.ID("race-menu").OnClick(a.openMenu)
	dom.ID("restart").OnClick(a.rematch)
	dom.ID("next-camera").OnClick(a.nextCamera)
	dom.ID("end-race").OnClick(func() { a.visit.Client.Stop() })
	dom.ID("quit").OnClick(a.leave)
	dom.ID("watch-previous").OnClick(func() { a.stage.FollowNext(&a.visit.Shot, -1) })
	dom.ID("watch-next").OnClick(func() { a.stage.FollowNext(&a.visit.Shot, 1) })
	dom.Window().On("blur", func(dom.Event) { a.letGo() })
}

func (a *app) openMenu() {
	solo := a.visit.solo != nil
	dom.ID("pause-heading").SetText(either(solo, "Paused", "The race goes on"))
	dom.ID("restart").Show(solo)
	dom.ID("end-race").Show(!solo && a.visit.Client.Leads())
	a.visit.invitePhones(dom.ID("pause"))
	a.showSessionMenu()
	dom.ID("pause").Open()
	a.covered = true
	a.rig.Keyboard.ReleaseAll()
}

// letGo is for when the page will not hear keys come up. A solo race waits for a player who has left the tab.
func (a *app) letGo() {
	a.rig.Keyboard.ReleaseAll()
	if a.hidden && a.page == racePage && a.visit.solo != nil {
		a.openMenu()
	}
}

func (a *app) rematch() {
	v := a.visit
	switch _, due := v.NextStage(); {
	case v.inSeason && !v.Running():
		a.onwardInSeason()
	case v.solo != nil && (v.Running() || !due):
		a.startSolo(*v.solo)
	default:
		v.Client.Start()
	}
}

func (a *app) spectating() bool { return a.page == racePage && len(a.visit.OwnRacers()) == 0 }

func (a *app) nextCamera() {
	if a.page == theatrePage || a.spectating() {
		a.stage.NextCamera(len(stage.Cameras))
		return
	}
	a.stage.NextCamera(stage.DrivingCameras)
	a.settings.Camera = strings.ToLower(stage.Cameras[a.stage.CameraIndex()].Name)
	a.saveSettings()
}

// inviteDuringRace narrows a screen's picture for its QR code only while someone needs it: a phone of its own
// has dropped out, or nobody drives here.
func (a *app) inviteDuringRace() {
	v := a.visit
	dropped := slices.ContainsFunc(v.Client.View().Members, func(m message.Member) bool {
		return m.Role == message.RolePad && m.Screen == v.Client.Me() && !m.Connected
	})
	needed := v.isScreen() && (dropped || a.spectating())
	if dom.ID("race-invite").Show(needed); needed {
		v.invitePhones(dom.ID("race-invite"))
	}
}

func (a *app) showRace() {
	v := a.visit
	watching := a.spectating() && v.Match != nil && !v.FastForwarding()
	dom.ID("spectating").Show(watching)
	if watching {
		dom.ID("watched").SetText(sim.RacerName(v.Match.Spec().Names, a.stage.Followed(&v.Shot)))
	}
	note := a.showSession()
	switch {
	case v.Match == nil:
		note = "Joining the race…"
	case a.stage.Building():
		note = "Building the track…"
	case !v.Client.Session().Started() && v.solo == nil:
		note = "Waiting for every driver…"
	case v.Client.View().Phase == message.PhaseSaving:
		note = "Saving the replay…"
	case note == "" && watching && len(v.ownPlayers()) > 0:
		note = "You have a seat in the next race."
	}
	dom.ID("race-note").SetText(note)
	a.inviteDuringRace()
	a.showTouch()
	a.showStats()
}
