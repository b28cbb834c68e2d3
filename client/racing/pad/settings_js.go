package pad

import (
	"cmp"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

const settingsKey = "pad.settings"

// settings last from one party to the next. The zero value is the default.
type settings struct {
	Name        string        `msgpack:"name"`
	Driver      picks.Driver  `msgpack:"driver"`
	Touch       bool          `msgpack:"touch"`
	Sensitivity float64       `msgpack:"sensitivity"`
	Inverted    bool          `msgpack:"inverted"`
	Off         feel.Channels `msgpack:"off"`
}

func (s *settings) channels() feel.Channels { return feel.All &^ s.Off }

var channelNames = []struct {
	channel feel.Channels
	name    string
}{
	{feel.Engine, "Engine"}, {feel.Tyres, "Tyres"}, {feel.Kerbs, "Kerbs and grass"}, {feel.Impacts, "Impacts"},
	{feel.Rivals, "Nearby rivals"}, {feel.Beeps, "Start beeps and chimes"}, {feel.Vibration, "Vibration"}, {feel.Readout, "Position, lap and item"},
}

func (a *app) saveSettings() {
	storage.Save(a.phone.Store, settingsKey, a.settings)
	a.dress()
}

// dress makes the settings' driver the one who joins the next room.
func (a *app) dress() {
	a.phone.Config.Player = message.Entrant{Name: a.settings.Name, Picks: picks.Encode(a.settings.Driver)}
}

func (a *app) bindSettings() {
	dialog, form := dom.ID("settings"), dom.ID("steering-form")
	onEach(".open-settings", dialog.Open)
	dom.ID("close-settings").OnClick(dialog.Close)
	dom.ID("end-race").OnClick(func() {
		a.phone.Stop()
		dialog.Close()
	})
	dom.ID("full-screen").Show(dom.Document().Get("fullscreenEnabled").Truthy())
	dom.ID("full-screen").OnClick(func() {
		dialog.Close()
		dom.Disregard(dom.Root().Call("requestFullscreen"))
	})

	form.Field("tilt").SetChecked(!a.settings.Touch)
	form.Field("inverted").SetChecked(a.settings.Inverted)
	form.Field("sensitivity").SetValue(strconv.FormatFloat(cmp.Or(a.settings.Sensitivity, 1), 'f', 1, 64))
	form.On("input", func(dom.Event) {
		a.settings.Touch, a.settings.Inverted = !form.Field("tilt").Checked(), form.Field("inverted").Checked()
		a.settings.Sensitivity = form.Field("sensitivity").Number()
		a.saveSettings()
		a.startTilt()
		a.showSteering()
	})
	a.showSteering()

	dom.ID("mirror").SetValue(strconv.Itoa(int(a.settings.Driver.Mirror)))
	dom.ID("mirror").On("change", func(dom.Event) {
		player, _ := a.phone.Player()
		driver := driverOf(player)
		driver.Mirror = picks.Mirror(dom.ID("mirror").Number())
		a.setDriver(player.Name, driver)
	})

	for i, row := range dom.ID("channels").Rows("channel-row", len(channelNames)) {
		a.bindChannel(row, channelNames[i].channel, channelNames[i].name)
	}
}

func (a *app) bindChannel(row dom.Element, channel feel.Channels, name string) {
	toggle, test := row.Find("input"), row.Find("button")
	possible := channel != feel.Vibration || canVibrate()
	if !possible {
		name += " (not in this browser)"
	}
	row.Find("span").SetText(name)
	toggle.SetChecked(possible && a.settings.channels().Has(channel))
	toggle.Enable(possible)
	toggle.On("change", func(dom.Event) {
		a.settings.Off ^= channel
		a.saveSettings()
	})
	test.SetAttribute("aria-label", "Test: "+name)
	test.Enable(possible)
	test.OnClick(func() { a.startSample(channel) })
}
