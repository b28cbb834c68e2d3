package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/transport/room"
)

const interruptedKey = "interrupted"

// interrupted is a solo race that waits for this tab to load again. Ebitengine reloads the page when it loses its
// WebGL context.
type interrupted struct {
	Race     scene.Kept `msgpack:"race"`
	InSeason bool       `msgpack:"in_season"`
	// SeasonSession counts the championship's sessions before this one.
	SeasonSession int `msgpack:"season_session"`
}

func (a *app) bindReload() {
	dom.Window().On("pagehide", func(dom.Event) { a.keepSolo() })
}

// haltWithoutContext stops the frames for good once the WebGL context is lost. Ebitengine would panic on its next
// new shader, and then nothing could keep the race or reload the page.
func (a *app) haltWithoutContext() {
	if a.webGL.IsUndefined() {
		a.webGL = dom.Body().Find("canvas").Call("getContext", "webgl2")
	}
	if a.webGL.Call("isContextLost").Bool() {
		select {}
	}
}

// keepSolo stores the solo race or weekend that is under way, or else forgets the last.
func (a *app) keepSolo() {
	v := a.visit
	if v == nil || v.solo == nil {
		a.tab.Remove(interruptedKey)
		return
	}
	if _, midWeekend := v.NextStage(); !v.Running() && !midWeekend {
		a.tab.Remove(interruptedKey)
		return
	}
	// A page that is going away has nobody to tell of a failure.
	if kept, err := v.solo.Keep(v.Race); err == nil {
		storage.Save(a.tab, interruptedKey, interrupted{kept, v.inSeason, v.seasonSession})
	}
}

// resume brings back the race that a reload interrupted, paused, if it belongs where the tab now is.
func (a *app) resume() {
	was := storage.Load(a.tab, interruptedKey, interrupted{})
	a.tab.Remove(interruptedKey)
	if was.Race.Room == nil || was.InSeason != a.season.open {
		return
	}
	var lobby room.Lobby
	if season := a.season.current; was.InSeason {
		if season == nil || len(season.Replays) != was.SeasonSession {
			return
		}
		session, _ := season.Next()
		lobby = session.InTrim(a.settings.Driver.Trim).Lobby()
	}
	solo, race, err := was.Race.Resume(lobby)
	if err != nil {
		a.complain("The race cannot go on", err)
		return
	}
	a.enterSolo(solo, race)
	if a.page == racePage {
		a.advance() // The menu depends on the match, which this puts on show.
		a.openMenu()
	}
}
