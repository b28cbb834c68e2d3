package pages

import (
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
)

const settingsKey = "settings"

// settings is what the browser remembers. Its strings hold the values of the form's options.
type settings struct {
	Name   string       `msgpack:"name"`
	Driver picks.Driver `msgpack:"driver"`
	Race   picks.Race   `msgpack:"race"`

	Effects    bool   `msgpack:"effects"`
	Music      bool   `msgpack:"music"`
	RacingLine bool   `msgpack:"line"`
	Stats      bool   `msgpack:"stats"`
	Tilt       bool   `msgpack:"tilt"`
	Camera     string `msgpack:"camera"`
	Graphics   string `msgpack:"graphics"`
	Touch      string `msgpack:"touch"`
	Theme      string `msgpack:"theme"`
	// Mirrors holds the choice of each driver at this computer, by the name of their device, or "" for one who is alone.
	Mirrors map[string]picks.Mirror `msgpack:"mirrors"`
	// Cars holds the choice of each driver at a party screen who has made one, by the name of their device.
	Cars map[string]car `msgpack:"cars"`
}

func defaultSettings() settings {
	return settings{
		Race: lobby.RaceOf(sim.DefaultSetup()), Effects: true, Music: true,
		Camera: "chase", Graphics: "auto", Touch: "auto", Theme: "auto",
	}
}

func (s *settings) switches() map[string]*bool {
	return map[string]*bool{"effects": &s.Effects, "music": &s.Music, "line": &s.RacingLine, "stats": &s.Stats, "tilt": &s.Tilt}
}

func (s *settings) choices() map[string]*string {
	return map[string]*string{"camera": &s.Camera, "graphics": &s.Graphics, "touch": &s.Touch, "theme": &s.Theme}
}

func (s *settings) camera() view.Camera {
	for _, camera := range stage.Cameras[:stage.DrivingCameras] {
		if strings.EqualFold(camera.Name, s.Camera) {
			return camera.Camera
		}
	}
	return view.Chase
}

func (a *app) bindSettings() {
	a.settings = storage.Load(a.lasting, settingsKey, defaultSettings())
	// A track that was picked under another version of the game may be gone.
	if _, err := lobby.SetupOf(a.settings.Race, a.ownTrack()); err != nil {
		a.settings.Race = defaultSettings().Race
	}
	a.applySettings()

	form := dom.ID("settings-form")
	form.On("change", func(dom.Event) {
		before := a.settings
		readForm(form, a.settings.switches(), a.settings.choices())
		a.saveSettings()
		if a.settings.Camera != before.Camera && a.page == racePage {
			a.stage.Options.Camera = a.settings.camera()
		}
		if a.settings.Tilt && !before.Tilt {
			a.startTilt()
		}
	})
	for _, id := range []string{"show-settings", "pause-settings"} {
		dom.ID(id).OnClick(func() {
			a.showMirrors()
			dom.ID("settings").Open()
		})
	}
	for _, id := range []string{"name", "room-name"} {
		dom.ID(id).On("change", func(dom.Event) {
			a.settings.Name = strings.TrimSpace(dom.ID(id).Text())
			a.saveDriver()
		})
	}
}

// saveDriver keeps the player's own choices, and tells the room.
func (a *app) saveDriver() {
	a.saveSettings()
	if v := a.visit; v != nil && v.solo == nil {
		v.Client.SetPlayers(a.entrants(v.room.Role, v.Devices)...)
	}
}

func (a *app) saveSettings() {
	storage.Save(a.lasting, settingsKey, a.settings)
	a.applySettings()
}

func (a *app) applySettings() {
	s := &a.settings
	fillForm(dom.ID("settings-form"), s.switches(), s.choices())
	dom.ID("name").SetValue(s.Name)
	dom.ID("room-name").SetValue(s.Name)
	dom.Root().SetData("theme", s.Theme)
	sound.Open().SetEffects(s.Effects)
	sound.Open().SetMusic(s.Music)
	a.stage.Saver = s.Graphics == "saver"
}

func fillForm(form dom.Element, switches map[string]*bool, choices map[string]*string) {
	for name, on := range switches {
		form.Field(name).SetChecked(*on)
	}
	for name, choice := range choices {
		form.Field(name).SetValue(*choice)
	}
}

func readForm(form dom.Element, switches map[string]*bool, choices map[string]*string) {
	for name, on := range switches {
		*on = form.Field(name).Checked()
	}
	for name, choice := range choices {
		*choice = form.Field(name).Text()
	}
}
