package pages

import (
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/view"
)

func switchesOf(s *flow.Settings) map[string]*bool {
	return map[string]*bool{"effects": &s.Effects, "music": &s.Music, "line": &s.RacingLine, "stats": &s.Stats, "tilt": &s.Tilt}
}

func choicesOf(s *flow.Settings) map[string]*string {
	return map[string]*string{"camera": &s.Camera, "graphics": &s.Graphics, "touch": &s.Touch, "theme": &s.Theme}
}

func cameraNamed(name string) view.Camera {
	for _, camera := range stage.Cameras[:stage.DrivingCameras] {
		if strings.EqualFold(camera.Name, name) {
			return camera.Camera
		}
	}
	return view.Chase
}

func (a *app) bindSettings() {
	a.applySettings()

	form := dom.ID("settings-form")
	form.On("change", func(dom.Event) {
		before := a.Settings
		readForm(form, switchesOf(&a.Settings), choicesOf(&a.Settings))
		a.saveSettings()
		if a.Settings.Camera != before.Camera && a.page == flow.RacePage {
			a.stage.Options.Camera = cameraNamed(a.Settings.Camera)
		}
		if a.Settings.Tilt && !before.Tilt {
			a.startTilt()
		}
	})
	for _, id := range []string{"show-settings", "pause-settings"} {
		dom.ID(id).OnClick(func() {
			a.showMirrors()
			dom.ID("settings").Open()
		})
	}
}

func (a *app) saveSettings() {
	a.SaveSettings()
	a.applySettings()
}

func (a *app) applySettings() {
	s := &a.Settings
	fillForm(dom.ID("settings-form"), switchesOf(s), choicesOf(s))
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
