package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

func (a *app) bindTitle() {
	dom.ID("race-solo").OnClick(func() {
		a.startSolo(scene.Solo{Driver: a.driver(), Picks: a.settings.Race, Assets: a.ownTrack()})
	})
	dom.ID("create-room").OnClick(func() { a.join(route.Room{}) })
	dom.ID("create-screen").OnClick(func() { a.join(route.Room{Role: message.RoleScreen}) })
	dom.ID("join").On("submit", func(dom.Event) {
		code, err := roomcode.Parse(dom.ID("join-code").Text())
		if err != nil {
			a.complain("That is not a room code", err)
			return
		}
		a.join(route.Room{Code: code})
	})
	for _, id := range []string{"show-controls", "pause-controls"} {
		dom.ID(id).OnClick(dom.ID("controls").Open)
	}
}
