package flow

import (
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/transport/room"
)

const interruptedKey = "interrupted"

// interrupted is a solo race that waits for this tab to load again. Ebitengine reloads the page when it loses its
// WebGL context.
type interrupted struct {
	Race scene.Kept `msgpack:"race"`
	Tag  string     `msgpack:"tag"`
}

// KeepSolo stores the solo race or weekend that is under way, or else forgets the last. Call it as the page goes.
func (f *Flow) KeepSolo() {
	v := f.Visit
	if v == nil || v.Solo == nil {
		f.tab.Remove(interruptedKey)
		return
	}
	if _, midWeekend := v.NextStage(); !v.Running() && !midWeekend {
		f.tab.Remove(interruptedKey)
		return
	}
	// A page that is going away has nobody to tell of a failure.
	if kept, err := v.Solo.Keep(v.Race); err == nil {
		storage.Save(f.tab, interruptedKey, interrupted{kept, v.Tag})
	}
}

// resume brings back the race that a reload interrupted, paused, if it belongs where the tab now is.
func (f *Flow) resume() {
	if !f.resuming || f.screen.Loading != nil && f.screen.Loading() {
		return
	}
	was := storage.Load(f.tab, interruptedKey, interrupted{})
	f.tab.Remove(interruptedKey)
	f.resuming = false
	var lobby room.Lobby
	due := was.Race.Room != nil
	if due && was.Tag != "" && f.screen.Lobby != nil {
		lobby, due = f.screen.Lobby(was.Tag)
	}
	if !due {
		return
	}
	solo, race, err := was.Race.Resume(f.Client, lobby)
	if err != nil {
		f.Complain("The race cannot go on", err)
		return
	}
	f.enterSolo(solo, race, was.Tag)
	if race.Running() {
		f.menu = "Paused"
	}
}
