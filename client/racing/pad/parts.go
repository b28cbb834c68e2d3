package pad

import (
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// driverOf shows picks that cannot be read as the first livery.
func driverOf(player message.Player) picks.Driver {
	driver, _ := picks.Decode[picks.Driver](player.Picks)
	return driver
}

func (a *app) paint(n ui.Node, livery uint8) ui.Node {
	if int(livery) >= len(a.menu.Liveries) {
		return n
	}
	return n.WithStyle("--livery", a.menu.Liveries[livery].Body).WithStyle("--on-livery", a.menu.Liveries[livery].Accent)
}

func (a *app) row(name string, livery uint8, tag string, own bool) ui.Node {
	return a.paint(ui.New(either(own, "li.own", "li"), ui.New("i.livery"), ui.Text("bdi", name), ui.Text("small", tag)), livery)
}

func symbol(selector, href string) ui.Node {
	return ui.New("svg"+selector, ui.New("use").With("href", href)).With("aria-hidden", "true")
}

func (a *app) icon(id string) ui.Node { return symbol(".icon", a.icons+"#"+id) }

func wheelPicture() ui.Node { return symbol(".wheel", "#steering-wheel") }

// button returns one with more than text in it. The label names it to a screen reader.
func button(selector, label string, press func(), parts ...ui.Node) ui.Node {
	n := ui.New("button"+selector, parts...).With("type", "button").With("aria-label", label)
	n.OnPress = press
	return n
}

// mainButton is what a page wants pressed.
func (a *app) mainButton(id, icon, label string, press func()) ui.Node {
	return once(button("#"+id+".primary", label, press, a.icon(icon), ui.Text("span", label)))
}

func once(n ui.Node) ui.Node {
	n.Once = true
	return n
}

func (a *app) settingsButton() ui.Node {
	return button(".round.open-settings", "Settings", func() { a.settingsIn = a.page() }, a.icon("sliders"))
}

func toggle(name, label string, on bool, set func(bool)) ui.Node {
	return ui.Input("", "checkbox", label, strconv.FormatBool(on), func(value string) { set(value == "true") }).With("name", name)
}

func switchRow(name, label string, on bool, set func(bool)) ui.Node {
	return ui.New("label", ui.Text("span", label), toggle(name, label, on, set).With("role", "switch"))
}

// list returns a labelled select element.
func list(selector, name, label string, choices []picks.Choice, chosen string, choose func(value string)) ui.Node {
	options := ui.New("select").With("name", name).With("aria-label", label)
	options.Value, options.OnInput = chosen, choose
	for _, choice := range choices {
		options.Children = append(options.Children, ui.Text("option", choice.Label).With("value", choice.Value))
	}
	return ui.New("label"+selector, ui.Text("span", label), options)
}

// numberedList is a list whose choices count from zero.
func numberedList(selector, name, label string, choices []string, chosen uint8, choose func(uint8)) ui.Node {
	var numbered []picks.Choice
	for i, choice := range choices {
		numbered = append(numbered, picks.Choice{Value: strconv.Itoa(i), Label: choice})
	}
	return list(selector, name, label, numbered, strconv.Itoa(int(chosen)), func(value string) {
		if i, err := strconv.Atoi(value); err == nil && i >= 0 && i < len(choices) {
			choose(uint8(i))
		}
	})
}
