package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

const slowPingMillis = 150

func (a *app) bindRoom() {
	dom.ID("copy-room").OnClick(func() { a.copyLink(dom.ID("room-link").Text()) })
	dom.ID("leave-room").OnClick(a.leave)
	dom.ID("start-race").OnClick(func() { a.visit.Client.Start() })
	dom.ID("start-lesson").OnClick(func() { a.visit.Client.StartLesson() })
	dom.ID("become-screen").OnClick(func() { a.join(route.Room{Code: a.visit.room.Code, Role: message.RoleScreen}) })
	dom.ID("add-keyboard").OnClick(func() {
		for index := range controls.Layouts {
			if a.addDriver(controls.Device{Index: index}) {
				return
			}
		}
	})
	dom.ID("members").On("click", func(event dom.Event) {
		if button, ok := event.Within("button"); ok {
			id, _ := strconv.ParseUint(button.Text(), 10, 32)
			a.removePlayer(message.PlayerID(id))
		}
	})
}

// ownPlayers returns the players who drive with this computer's own devices, in their order.
func (v *visit) ownPlayers() []message.Player {
	return slices.DeleteFunc(slices.Clone(v.Client.View().Players), func(p message.Player) bool { return p.Member != v.Client.Me() })
}

// addDriver seats someone at this screen, unless their device is taken.
func (a *app) addDriver(device controls.Device) bool {
	if slices.Contains(a.visit.Devices, device) {
		return false
	}
	a.setDevices(append(a.visit.Devices, device))
	return true
}

func (a *app) setDevices(devices []controls.Device) {
	v := a.visit
	v.Devices = devices
	v.Client.SetPlayers(a.entrants(v.room.Role, devices)...)
	a.savePlace()
}

// keepSeatedDevices forgets a driver for whom the room had no place.
func (a *app) keepSeatedDevices() {
	if seated := len(a.visit.ownPlayers()); seated < len(a.visit.Devices) {
		a.setDevices(a.visit.Devices[:seated])
	}
}

func (a *app) removePlayer(id message.PlayerID) {
	v := a.visit
	hasID := func(p message.Player) bool { return p.ID == id }
	if own := slices.IndexFunc(v.ownPlayers(), hasID); own >= 0 && own < len(v.Devices) {
		a.setDevices(slices.Delete(v.Devices, own, own+1))
	} else if index := slices.IndexFunc(v.Client.View().Players, hasID); index >= 0 {
		v.Client.Remove(v.Client.View().Players[index].Member)
	}
}

func (a *app) showRoom() {
	v, room := a.visit, a.visit.Client.View()
	invitation := route.Room{Code: room.Code}.Path()
	scanned, caption := invitation, "Scan to join"
	if v.isScreen() {
		scanned, caption = v.padPath(), "Scan to drive with a phone"
	}
	dom.ID("room").SetData("screen", strconv.FormatBool(v.isScreen()))
	dom.ID("room-code").SetText(room.Code)
	dom.ID("room-link").SetValue(publicLink(invitation))
	showQR(dom.ID("room-qr"), scanned)
	dom.ID("room-qr-caption").SetText(caption)
	dom.ID("room-pad-hint").SetText(either(v.isScreen(), "A phone can also open "+publicLink("/pad")+" and type the code.", ""))

	a.showMembers(room)
	dom.ID("room-naming").Show(v.room.Role == message.RolePlayer)
	dom.ID("become-screen").Show(v.room.Role == message.RolePlayer && !v.Client.Leads())
	dom.ID("screen-tools").Show(v.isScreen())
	dom.ID("add-keyboard").Enable(len(room.AppendPlayersOn(nil, v.Client.Me())) < scene.MaxViews && len(room.Players) < room.MaxPlayers)
	a.showPicks()

	lesson := room.Phase == message.PhaseLesson
	hasPads := slices.ContainsFunc(room.Members, func(m message.Member) bool { return m.Role == message.RolePad })
	dom.ID("start-lesson").Show(v.Client.Leads() && hasPads && !lesson)
	dom.ID("start-race").Show(v.Client.Leads())
	dom.ID("start-race").Enable(len(room.Players) > 0)
	dom.ID("start-label").SetText(either(lesson, "Skip the lesson", a.startWording()))
	dom.ID("room-status").SetText(v.status())
}

func (v *visit) padPath() string {
	return fmt.Sprintf("/pad/%s?screen=%d", v.Client.Code(), v.Client.Me())
}

func showQR(image dom.Element, path string) {
	if image.Data("path") != path {
		image.SetData("path", path)
		image.SetAttribute("src", "/qr"+path)
		image.SetAttribute("alt", "QR code of "+publicLink(path))
	}
}

// invitePhones shows a screen's QR code within an element, for a late guest or a phone that must scan again.
func (v *visit) invitePhones(within dom.Element) {
	invitation := within.Find(".phone-invite")
	invitation.Show(v.isScreen())
	if v.isScreen() {
		showQR(invitation.Find("img"), v.padPath())
		invitation.Find("figcaption").SetText("Phones join " + v.Client.Code())
	}
}

func (v *visit) status() string {
	_, midWeekend := v.NextStage()
	switch room := v.Client.View(); {
	case room.Phase == message.PhaseLesson:
		return "Lesson: follow the steps on your phone."
	case len(room.Players) == 0:
		return "Waiting for drivers."
	case v.Client.Leads() && midWeekend:
		return "New picks for the race would end this weekend."
	case v.Client.Leads():
		return "You lead this room."
	default:
		return "Waiting for " + leaderName(room) + " to start."
	}
}

func leaderName(room *message.View) string {
	for _, player := range room.Players {
		if player.Member == room.Leader {
			return isolated(player.Name)
		}
	}
	return "the leader"
}

func (a *app) showMembers(room *message.View) {
	dom.ID("room-count").SetText(fmt.Sprintf("%d / %d", len(room.Players), room.MaxPlayers))
	race, _ := a.currentPicks()
	for i, row := range dom.ID("members").Rows("member-row", max(len(room.Players), min(room.MaxPlayers, sim.MaxSeats))) {
		taken := i < len(room.Players)
		row.SetClass("open", !taken)
		for _, part := range []string{".livery", ".tags", ".ping", "button"} {
			row.Find(part).Show(taken)
		}
		if taken {
			a.showMember(row, room, room.Players[i])
		} else {
			row.SetClass("away", false)
			row.Find("bdi").SetText(either(race.Bots == sim.NoBots.String(), "Free seat", "Free seat: a bot drives"))
		}
	}
	watchers := 0
	for _, member := range room.Members {
		if member.Role == message.RoleSpectator {
			watchers++
		}
	}
	dom.ID("room-watchers").SetText(either(watchers > 0, strconv.Itoa(watchers)+" watching", ""))
}

func (a *app) showMember(row dom.Element, room *message.View, player message.Player) {
	v := a.visit
	member, _ := room.Member(player.Member)
	own, pad := member.ID == v.Client.Me(), member.Role == message.RolePad
	driver := driverOf(player)
	race, _ := a.currentPicks()
	paint(row, driver.Livery)
	row.SetClass("away", !member.Connected)
	row.Find("bdi").SetText(player.Name)
	row.Find(".tags").SetText(joinPresent(
		either(own && !v.isScreen(), "you", ""),
		either(member.Screen != v.Client.Me() && !own && v.isScreen(), "elsewhere", ""),
		either(pad && room.Phase == message.PhaseLesson, lessonProgress(player.Lesson), ""),
		either(member.ID == room.Leader && member.Role != message.RoleScreen, "leader", ""),
		either(pad, "phone", ""),
		either(race.Class == picks.CircuitCars, strings.ToLower(vehicleOf(driver.Vehicle).Title), ""),
	))
	row.Find(".ping").Show(!member.Connected || !v.isScreen() || room.Phase != message.PhaseLesson)
	row.Find(".ping").SetText(either(member.Connected, strconv.Itoa(member.PingMillis)+" ms", "away"))
	row.Find(".ping").SetClass("slow", !member.Connected || member.PingMillis >= slowPingMillis)
	remove := row.Find("button")
	remove.Show(own && v.isScreen() || !own && v.Client.Leads())
	remove.SetValue(strconv.FormatUint(uint64(player.ID), 10))
	remove.SetAttribute("aria-label", "Remove "+player.Name)
}

func lessonProgress(done int) string {
	return either(done >= message.LessonSteps, "✓ ready", fmt.Sprintf("step %d of %d", done+1, message.LessonSteps))
}
