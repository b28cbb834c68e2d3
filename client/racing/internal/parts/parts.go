// Package parts has the pieces that the racing game's screens are made of, in the look of its style sheets.
package parts

import (
	"github.com/retick/retick/client/browser/address"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/sim/lobby"
)

// Sheet returns a page. Its cards fill two columns, or one on a phone; one of class "wide" takes both.
func Sheet(heading, about string, cards ...ui.Node) ui.Node {
	header := ui.New("header", ui.Text("h1", heading).With("dir", "auto"), ui.Text("p", about))
	return ui.New("div.contents", append([]ui.Node{header}, cards...)...)
}

// Actions returns the bar that ends a sheet: Back, and then the page's buttons, with the main one last.
func Actions(back func(), buttons ...ui.Node) ui.Node {
	return ui.New("div.card.actions", append([]ui.Node{Button(".quiet.back", "left", "Back", back)}, buttons...)...)
}

// Icon returns a symbol of icons.svg.
func Icon(id string) ui.Node {
	return ui.New("svg.icon", ui.New("use").With("href", address.File("icons.svg")+"#"+id)).With("aria-hidden", "true")
}

// Button returns a button with an icon. It is disabled if press is nil.
func Button(selector, icon, label string, press func()) ui.Node {
	button := ui.New("button"+selector, Icon(icon), ui.Text("span", label)).With("type", "button").With("aria-label", label)
	button.OnPress = press
	return button.WithFlag("disabled", press == nil)
}

// Main returns the button that a page wants pressed. It gets the focus.
func Main(selector, icon, label string, press func()) ui.Node {
	button := Button(selector+".primary", icon, label, press).With("data-focus", "")
	button.Once = true
	return button
}

// Colour returns a livery's, as CSS.
func Colour(livery uint8) string {
	liveries := lobby.Menu().Liveries
	return liveries[int(livery)%len(liveries)].Body
}

// Livery returns the stripe that stands before a driver's name.
func Livery(livery uint8) ui.Node { return ui.New("i.livery").WithStyle("--livery", Colour(livery)) }
