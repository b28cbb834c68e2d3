package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/transport/room/message"
)

func (a *app) bindTitle() {
	a.onClick("race-solo", a.RaceSolo)
	a.onClick("create-room", func() { a.Join("", message.RolePlayer) })
	a.onClick("create-screen", func() { a.Join("", message.RoleScreen) })
	a.on("join", "submit", func(dom.Event) { a.JoinTyped(dom.ID("join-code").Text()) })
	for _, id := range []string{"show-controls", "pause-controls"} {
		dom.ID(id).OnClick(dom.ID("controls").Open)
	}
}
