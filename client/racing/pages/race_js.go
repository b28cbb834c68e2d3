package pages

import (
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/netstats"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// raceView is what lies over a race.
type raceView struct {
	touch touchControls
	// mirrors holds the choice of the driver in each seat.
	mirrors map[int]picks.Mirror
	network netstats.Overlay
	// overlay is where network is shown.
	overlay *ui.Root
}

func (a *app) bindRace() {
	a.race.overlay = a.mount(dom.ID("race"))
	a.onClick("pause-race", func() { a.Client.Pause() })
	a.onClick("resume-race", func() { a.Client.Resume() })
	a.onClick("race-menu", func() { a.openMenu("Paused") })
	a.onClick("restart", a.Rematch)
	a.onClick("next-camera", a.nextCamera)
	a.onClick("end-race", func() { a.visit.Client.Stop() })
	a.onClick("save-race", func() { a.visit.Client.SaveMatch() })
	a.onClick("quit", a.Leave)
	a.onClick("watch-previous", func() { a.stage.FollowNext(a.visit.Shot, -1) })
	a.onClick("watch-next", func() { a.stage.FollowNext(a.visit.Shot, 1) })
	dom.Window().On("blur", func(dom.Event) { a.rig.Keyboard.ReleaseAll() })
}

// openMenu takes the heading for a solo race, which waits meanwhile.
func (a *app) openMenu(heading string) {
	solo := a.visit.Solo != nil
	dom.ID("pause-heading").SetText(wording.Either(solo, heading, "The race goes on"))
	dom.ID("restart").Show(solo)
	dom.ID("end-race").Show(!solo && a.visit.Client.Leads())
	dom.ID("save-race").Show(a.visit.Client.View().CanSave && a.visit.Client.Leads())
	dom.ID("pause-race").Show(!solo && a.visit.Client.MayPause())
	a.invitePhones(dom.ID("pause"))
	a.showSessionMenu()
	dom.ID("pause").Open()
	a.covered = true
	a.rig.Keyboard.ReleaseAll()
}

func (a *app) spectating() bool { return a.page == flow.RacePage && len(a.visit.OwnRacers()) == 0 }

func (a *app) nextCamera() {
	if a.page == flow.TheatrePage || a.spectating() {
		a.stage.NextCamera(len(stage.Cameras))
		return
	}
	a.stage.NextCamera(stage.DrivingCameras)
	a.Settings.Camera = strings.ToLower(stage.Cameras[a.stage.CameraIndex()].Name)
	a.saveSettings()
}

// inviteDuringRace narrows a screen's picture for its QR code only while someone needs it: a phone of its own
// has dropped out, or nobody drives here.
func (a *app) inviteDuringRace() {
	v := a.visit
	dropped := slices.ContainsFunc(v.Client.View().Members, func(m message.Member) bool {
		return m.Role == message.RolePad && m.Screen == v.Client.Me() && !m.Connected
	})
	needed := v.IsScreen() && (dropped || a.spectating())
	if dom.ID("race-invite").Show(needed); needed {
		a.invitePhones(dom.ID("race-invite"))
	}
}

func (a *app) showRace() {
	v := a.visit
	watching := a.spectating() && v.Match != nil && !v.FastForwarding()
	dom.ID("spectating").Show(watching)
	if watching {
		dom.ID("watched").SetText(sim.RacerName(sim.Names(v.Match), a.stage.Followed(v.Shot)))
	}
	dom.ID("skip-session").Show(v.MayRunOut() && !v.FastForwarding())
	dom.ID("skip-session").SetText(wording.Either(v.Solo != nil, "Skip to the end", "End the session"))
	dom.ID("resume-race").Show(v.Client.MayResume())
	dom.ID("race-note").SetText(wording.Either(a.stage.Building(), "Building the track…", a.RaceNote()))
	if heading := a.TakeMenu(); heading != "" {
		a.openMenu(heading)
	}
	a.inviteDuringRace()
	a.showTouch()
	var network ui.Node
	if a.Settings.Stats {
		network = a.race.network.Node(v.Client)
	}
	a.race.overlay.Show(network)
}
