// Package controlsheet is the page that lists the controls, and on which a player binds keys, buttons and axes.
package controlsheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/controls"
)

// Sheet shows one rig.
type Sheet struct {
	Rig *controls.Rig
	// TeachAgain has the tips shown again.
	TeachAgain func()

	// first is the first device of the tab on show.
	first  controls.Device
	taught bool
}

// tab is the devices that are listed side by side.
type tab struct {
	label   string
	devices []controls.Device
	// state is nil for the keyboard, and for the gamepad that is listed while none is plugged in.
	state *gamepad.State
}

// Open turns to the device in use, and drops any question from before.
func (s *Sheet) Open() {
	s.first, s.taught = s.Rig.InUse(), false
	s.Rig.Ask(s.first)
}

func (s *Sheet) tabs() []tab {
	tabs := []tab{
		{label: "Keyboard", devices: []controls.Device{{Index: 1}, {Index: 0}}},
		{label: "Drivers 3 and 4", devices: []controls.Device{{Index: 2}, {Index: 3}}},
	}
	for i, state := range s.Rig.Gamepads() {
		device := controls.Device{Gamepad: true, Index: state.Index}
		tabs = append(tabs, tab{device.String(), []controls.Device{device}, &s.Rig.Gamepads()[i]})
	}
	if len(s.Rig.Gamepads()) == 0 {
		tabs = append(tabs, tab{label: "Gamepad or wheel", devices: []controls.Device{{Gamepad: true}}})
	}
	return tabs
}

// Node returns the page.
func (s *Sheet) Node() ui.Node {
	tabs := s.tabs()
	shown := tabs[max(slices.IndexFunc(tabs, func(t tab) bool { return t.devices[0] == s.first }), 0)]
	row := ui.New("div.buttons")
	for _, t := range tabs {
		row.Children = append(row.Children, ui.Button("", t.label, func() {
			s.first = t.devices[0]
			s.Rig.Ask(s.first)
		}).With("aria-pressed", strconv.FormatBool(t.label == shown.label)))
	}
	teach := ui.Button("#teach-again", "Show the tips again", func() {
		s.taught = true
		s.TeachAgain()
	})
	restore := ui.Button("#restore-controls", "Restore the defaults", func() { s.Rig.Restore(shown.devices[0]) })
	return ui.New("div#control-sheet", row, s.about(shown), s.question(), s.table(shown),
		ui.New("div.buttons", ui.If(shown.bindable(), restore), teach.WithFlag("disabled", s.taught)))
}

func (t tab) bindable() bool { return !t.devices[0].Gamepad || t.state != nil }

func (s *Sheet) about(t tab) ui.Node {
	switch {
	case !t.devices[0].Gamepad:
		return ui.Text("p.hint", "Press a control to change it. C changes the camera, L shows the racing line, N the network, and Esc or P pauses.")
	case t.state == nil:
		return ui.Text("p.hint", "Plug in a gamepad or a wheel and press one of its buttons, to change these.")
	}
	name := t.state.Name
	if s.Rig.Unmapped(t.state) {
		name += ". Its controls are guesses until you set it up."
	}
	setUp := ui.Button("#set-up.primary", "Set up", func() { s.Rig.Ask(t.devices[0], slices.Concat(controls.Driving, controls.Paging)...) })
	return ui.New("div.device", ui.Text("p.hint", name), setUp)
}

func (s *Sheet) question() ui.Node {
	rig := s.Rig
	answers := ui.New("div.buttons", ui.Button("", "Skip", rig.Skip), ui.Button("", "None", rig.Unbind), ui.Button("", "Stop", func() { rig.Ask(s.first) }))
	box := ui.New("div#control-question", ui.Text("b", rig.Question()), ui.Text("p", rig.Remark()), ui.If(rig.Question() != "", answers))
	return box.With("role", "status").WithFlag("hidden", rig.Question()+rig.Remark() == "")
}

func (s *Sheet) table(t tab) ui.Node {
	head, body, actions := ui.New("tr", ui.New("td")), ui.New("tbody"), slices.Concat(controls.Driving, controls.Gears)
	if t.devices[0].Gamepad {
		actions = slices.Concat(controls.Driving, controls.Paging, controls.Gears)
	}
	for _, device := range t.devices {
		head.Children = append(head.Children, ui.Text("th", device.String()).With("scope", "col"))
	}
	for _, action := range actions {
		row := ui.New("tr", ui.Text("th", action.Label()).With("scope", "row"))
		for _, device := range t.devices {
			bound := strings.Join(s.Rig.Bound(device, action), ", ")
			if bound == "" {
				bound = "none"
			}
			change := ui.Button("", bound, func() { s.Rig.Ask(device, action) }).With("aria-label", action.Label()+", "+device.String()+": "+bound)
			if t.state != nil {
				change = change.WithStyle("--pushed", strconv.Itoa(int(100*s.Rig.Pushed(t.state, action)))+"%")
			}
			row.Children = append(row.Children, ui.New("td", change.WithFlag("disabled", !t.bindable())))
		}
		body.Children = append(body.Children, row)
	}
	return ui.New("table", ui.If(len(t.devices) > 1, ui.New("thead", head)), body)
}
