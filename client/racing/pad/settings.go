package pad

import (
	"cmp"
	"strconv"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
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
	storage.Save(a.Store, settingsKey, a.settings)
	a.applySettings()
}

// applySettings also makes their driver the one who joins the next room.
func (a *app) applySettings() {
	a.Config.Player = message.Entrant{Name: a.settings.Name, Picks: picks.Encode(a.settings.Driver)}
	a.wheel.Sensitivity, a.wheel.Inverted = a.settings.Sensitivity, a.settings.Inverted
}

func (a *app) settingsNode() ui.Node {
	then := func(act func()) func() {
		return func() {
			a.settingsIn = ""
			act()
		}
	}
	mirror := numberedList("", "mirror", "Rear-view mirror", []string{"Auto", "On", "Off"}, uint8(a.settings.Driver.Mirror), func(chosen uint8) {
		a.settings.Driver.Mirror = picks.Mirror(chosen)
		a.sendDriver()
	})
	sheet := ui.New("div#settings",
		ui.New("div.dialog-head", ui.Text("h2", "Settings"), button("#close-settings.round", "Close", then(func() {}), a.icon("close"))),
		ui.New("div.buttons",
			ui.If(a.MayPause(), ui.Button("#pause", "Pause for everyone", then(a.Pause))),
			ui.If(a.Leads() && a.View().Phase == message.PhasePlaying, ui.Button("#end-race", "End the race", then(a.Stop)))),
		a.steeringRows(), ui.New("div.rows", mirror),
		ui.Text("h3", "Feel on this phone"), a.channelRows(), ui.Text("p#readout-sample.pill", a.sampleText).With("role", "status"),
		ui.New("div.buttons",
			ui.If(a.fullScreen != nil, ui.Button("#full-screen", "Full screen", then(a.fullScreen))),
			ui.Button("#teach-again", "Show the tips again", then(a.coach.Forget)),
			ui.If(a.MoveBack != nil, ui.Button("#move-back", "Go back to the last address", a.MoveBack)),
			ui.Button("#leave", "Leave the room", a.Leave)),
	)
	return ui.New("div#veil", sheet.With("role", "dialog").With("aria-label", "Settings"))
}

func (a *app) steeringRows() ui.Node {
	s := &a.settings
	sensitivity := ui.Input("", "range", "Sensitivity", strconv.FormatFloat(cmp.Or(s.Sensitivity, 1), 'f', -1, 64), func(value string) {
		s.Sensitivity, _ = strconv.ParseFloat(value, 64) // Zero is the default.
		a.saveSettings()
	})
	meter := ui.New("div#meter", ui.New("i")).With("role", "img").With("aria-label", "Steering meter")
	return ui.New("div.rows",
		switchRow("tilt", "Steer by tilt", !s.Touch, func(on bool) {
			s.Touch = !on
			a.saveSettings()
			a.startTilt()
		}),
		a.noTiltNote(),
		ui.If(a.tilting(), ui.New("div",
			ui.New("div.meter-row", meter, ui.Button(".recentre", "Recentre", a.wheel.Recentre)),
			ui.New("label", ui.Text("span", "Sensitivity"), sensitivity.With("name", "sensitivity").With("min", "0.5").With("max", "2").With("step", "0.1")),
			switchRow("inverted", "Invert", s.Inverted, func(on bool) {
				s.Inverted = on
				a.saveSettings()
			}))),
	)
}

func (a *app) channelRows() ui.Node {
	rows := ui.New("div#channels.rows")
	for _, c := range channelNames {
		possible := c.channel != feel.Vibration || a.vibrate != nil
		name := c.name + either(possible, "", " (not in this browser)")
		test := ui.Button("", "Test", func() { a.startSample(c.channel) }).With("aria-label", "Test: "+name)
		row := switchRow("", name, possible && a.settings.channels().Has(c.channel), func(on bool) {
			if a.settings.Off |= c.channel; on {
				a.settings.Off &^= c.channel
			}
			a.saveSettings()
		})
		rows.Children = append(rows.Children, ui.New("fieldset", test, row).WithFlag("disabled", !possible))
	}
	return rows
}
