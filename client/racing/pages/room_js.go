package pages

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/transport/room/message"
)

var seatButtons = []string{"room-seat", "results-seat", "race-seat"}

func (a *app) bindRoom() {
	a.onClick("copy-room", func() { a.copyLink(dom.ID("room-link").Text()) })
	a.onClick("leave-room", a.Leave)
	a.onClick("start-race", func() { a.visit.Client.Start() })
	a.onClick("start-lesson", func() { a.visit.Client.StartLesson() })
	a.onClick("become-screen", func() { a.Join(a.visit.Client.Code(), message.RoleScreen) })
	a.onClick("add-keyboard", a.AddKeyboardDriver)
	a.bindPath()
	a.members = a.mount(dom.ID("member-list"))
	for _, id := range seatButtons {
		a.onClick(id, a.TakeSeat)
	}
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
	a.showPath()
	dom.ID("room-naming").Show(v.Role == message.RolePlayer)
	dom.ID("become-screen").Show(v.Role == message.RolePlayer && !v.Client.Leads() && a.Client.Direct() == nil)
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
	a.members.Show(a.Members())
	watchers := 0
	for _, member := range room.Members {
		if member.Role == message.RoleSpectator {
			watchers++
		}
	}
	dom.ID("room-watchers").SetText(wording.Either(watchers > 0, strconv.Itoa(watchers)+" watching", ""))
}

// offerSeat shows a spectator the way to a seat that has come free, on whichever page they are.
func (a *app) offerSeat() {
	for _, id := range seatButtons {
		dom.ID(id).Show(a.Client.SeatIsFree())
	}
}
