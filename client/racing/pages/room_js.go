package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

const slowPingMillis = 150

func (a *app) bindRoom() {
	a.onClick("copy-room", func() { a.copyLink(dom.ID("room-link").Text()) })
	a.onClick("leave-room", a.Leave)
	a.onClick("start-race", func() { a.visit.Client.Start() })
	a.onClick("start-lesson", func() { a.visit.Client.StartLesson() })
	a.onClick("become-screen", func() { a.Join(a.visit.Client.Code(), message.RoleScreen) })
	a.onClick("add-keyboard", a.AddKeyboardDriver)
	a.on("members", "click", func(event dom.Event) {
		if button, ok := event.Within("button"); ok {
			id, _ := strconv.ParseUint(button.Text(), 10, 32)
			a.RemovePlayer(message.PlayerID(id))
		}
	})
}

func (a *app) showRoom() {
	v, room := a.visit, a.visit.Client.View()
	invitation := online.Link{Code: room.Code}.Path()
	scanned, caption := invitation, "Scan to join"
	if v.IsScreen() {
		scanned, caption = padPath(v), "Scan to drive with a phone"
	}
	dom.ID("room").SetData("screen", strconv.FormatBool(v.IsScreen()))
	dom.ID("room-code").SetText(room.Code)
	dom.ID("room-link").SetValue(a.Client.PublicLink(invitation))
	a.showQR(dom.ID("room-qr"), scanned)
	dom.ID("room-qr-caption").SetText(caption)
	dom.ID("room-pad-hint").SetText(wording.Either(v.IsScreen(), "A phone can also open "+a.Client.PublicLink("/pad")+" and type the code.", ""))

	a.showMembers(room)
	dom.ID("room-naming").Show(v.Role == message.RolePlayer)
	dom.ID("become-screen").Show(v.Role == message.RolePlayer && !v.Client.Leads())
	dom.ID("screen-tools").Show(v.IsScreen())
	dom.ID("add-keyboard").Enable(len(room.AppendPlayersOn(nil, v.Client.Me())) < scene.MaxViews && len(room.Players) < room.MaxPlayers)
	a.showPicks()

	lesson := room.Phase == message.PhaseLesson
	hasPads := slices.ContainsFunc(room.Members, func(m message.Member) bool { return m.Role == message.RolePad })
	dom.ID("start-lesson").Show(v.Client.Leads() && hasPads && !lesson)
	dom.ID("start-race").Show(v.Client.Leads())
	dom.ID("start-race").Enable(len(room.Players) > 0)
	dom.ID("start-label").SetText(wording.Either(lesson, "Skip the lesson", a.startWording()))
	dom.ID("room-status").SetText(v.Waiting())
}

func padPath(v *flow.Visit) string {
	return fmt.Sprintf("/pad/%s?screen=%d", v.Client.Code(), v.Client.Me())
}

func (a *app) showQR(image dom.Element, path string) {
	if image.Data("path") != path {
		image.SetData("path", path)
		image.SetAttribute("src", a.Client.QRCode(path))
		image.SetAttribute("alt", "QR code of "+a.Client.PublicLink(path))
	}
}

// invitePhones shows a screen's QR code within an element, for a late guest or a phone that must scan again.
func (a *app) invitePhones(within dom.Element) {
	v := a.visit
	invitation := within.Find(".phone-invite")
	invitation.Show(v.IsScreen())
	if v.IsScreen() {
		a.showQR(invitation.Find("img"), padPath(v))
		invitation.Find("figcaption").SetText("Phones join " + v.Client.Code())
	}
}

func (a *app) showMembers(room *message.View) {
	dom.ID("room-count").SetText(fmt.Sprintf("%d / %d", len(room.Players), room.MaxPlayers))
	race, _ := a.Picks()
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
			row.Find("bdi").SetText(wording.Either(race.Bots == sim.NoBots.String(), "Free seat", "Free seat: a bot drives"))
		}
	}
	watchers := 0
	for _, member := range room.Members {
		if member.Role == message.RoleSpectator {
			watchers++
		}
	}
	dom.ID("room-watchers").SetText(wording.Either(watchers > 0, strconv.Itoa(watchers)+" watching", ""))
}

func (a *app) showMember(row dom.Element, room *message.View, player message.Player) {
	v := a.visit
	member, _ := room.Member(player.Member)
	own, pad := member.ID == v.Client.Me(), member.Role == message.RolePad
	driver := flow.DriverOf(player)
	race, _ := a.Picks()
	paint(row, driver.Livery)
	row.SetClass("away", !member.Connected)
	row.Find("bdi").SetText(player.Name)
	row.Find(".tags").SetText(wording.JoinPresent(
		wording.Either(own && !v.IsScreen(), "you", ""),
		wording.Either(member.Screen != v.Client.Me() && !own && v.IsScreen(), "elsewhere", ""),
		wording.Either(pad && room.Phase == message.PhaseLesson, lessonProgress(player.Lesson), ""),
		wording.Either(member.ID == room.Leader && member.Role != message.RoleScreen, "leader", ""),
		wording.Either(pad, "phone", ""),
		wording.Either(race.Class == picks.CircuitCars, strings.ToLower(flow.VehicleOf(driver.Vehicle).Title), ""),
	))
	row.Find(".ping").Show(!member.Connected || !v.IsScreen() || room.Phase != message.PhaseLesson)
	row.Find(".ping").SetText(wording.Either(member.Connected, strconv.Itoa(member.PingMillis)+" ms", "away"))
	row.Find(".ping").SetClass("slow", !member.Connected || member.PingMillis >= slowPingMillis)
	remove := row.Find("button")
	remove.Show(own && v.IsScreen() || !own && v.Client.Leads())
	remove.SetValue(strconv.FormatUint(uint64(player.ID), 10))
	remove.SetAttribute("aria-label", "Remove "+player.Name)
}

func lessonProgress(done int) string {
	return wording.Either(done >= message.LessonSteps, "✓ ready", fmt.Sprintf("step %d of %d", done+1, message.LessonSteps))
}
