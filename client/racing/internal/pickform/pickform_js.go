// Package pickform makes the controls for a race's picks.
//
// A form places a pick with an element whose data-pick is its name: one of class "segments" gets a radio button for
// each choice, and any other a list. The rest go in the form's ".lists", or if they are switches in its ".chips", or
// in the one within its "details" for those that a newcomer can do without.
package pickform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/lobby/picks"
)

// Build adds the controls to a form.
func Build(form dom.Element) {
	for _, pick := range picks.Table {
		holders := form.FindAll(selector(pick))
		switch {
		case pick.IsSwitch():
		case len(holders) > 0 && holders[0].Is(".segments"):
			addSegments(holders[0], pick)
		case len(holders) > 0:
			addList(holders[0], pick)
		case !pick.WithTrack:
			holder := form.Find(".lists").Add("label", "")
			holder.SetClass("inline", true)
			holder.SetData("pick", pick.Name)
			addList(holder, pick)
		}
	}
	AddSwitches(form)
}

// AddSwitches adds just the picks that are on or off, less some.
func AddSwitches(form dom.Element, except ...string) {
	for _, pick := range picks.Table {
		if !pick.IsSwitch() || slices.Contains(except, pick.Name) {
			continue
		}
		holder := form.Find(".chips")
		if pick.Advanced {
			holder = form.Find("details .chips")
		}
		label := addInput(holder, "checkbox", pick.Name, pick.Label)
		label.SetData("pick", pick.Name)
		label.SetAttribute("title", wording.Capitalised(pick.Help))
	}
}

// SumUp names the advanced picks that are on, so that none is a secret while they are folded away.
func SumUp(form dom.Element) {
	var on []string
	for _, label := range form.FindAll("details label:not([hidden]):has(:checked)") {
		on = append(on, label.Get("textContent").String())
	}
	form.Find("summary small").SetText(strings.Join(on, ", "))
}

func selector(pick picks.Pick) string { return `[data-pick="` + pick.Name + `"]` }

func addInput(holder dom.Element, kind, name, text string) (label dom.Element) {
	label = holder.Add("label", text)
	input := label.Add("input", "")
	input.SetAttribute("type", kind)
	input.SetAttribute("name", name)
	return label
}

func addSegments(holder dom.Element, pick picks.Pick) {
	holder.SetAttribute("role", "radiogroup")
	holder.SetAttribute("aria-label", pick.Label)
	for _, choice := range pick.Choices {
		label := addInput(holder, "radio", pick.Name, choice.Label)
		label.Find("input").SetAttribute("value", choice.Value)
		label.SetAttribute("title", choice.Hint)
	}
}

func addList(holder dom.Element, pick picks.Pick) {
	holder.SetText(pick.Label)
	holder.Add("select", "").SetAttribute("name", pick.Name)
	Offer(holder.Find("select"), pick.Name)
}

// Offer fills a list with the choices of the pick that has a name, and selects its default.
func Offer(list dom.Element, name string) {
	pick, _ := picks.Named(name)
	for _, choice := range pick.Choices {
		list.AddOption(choice.Value, choice.Label)
	}
	list.SetValue(pick.Get(picks.DefaultRace()))
}

// Show sets the controls, and hides those that make no difference to the race.
func Show(form dom.Element, race picks.Race) {
	form.SetData("class", race.Class)
	for _, pick := range picks.Table {
		for _, holder := range form.FindAll(selector(pick)) {
			holder.Show(pick.Matters(race))
			control, value := form.Field(pick.Name), pick.Get(race)
			if pick.IsSwitch() {
				control.SetChecked(value == "true")
			} else if control.SetValue(value); pick.Max > 0 && control.Text() == "" {
				// A link or a desktop can pick a number that the list lacks.
				control.AddOption(value, value+pick.Unit)
				control.SetValue(value)
			}
		}
	}
	SumUp(form)
}

// Read puts the controls' values in a race.
func Read(form dom.Element, race *picks.Race) {
	for _, pick := range picks.Table {
		if len(form.FindAll(selector(pick))) == 0 {
			continue
		}
		value := form.Field(pick.Name).Text()
		if pick.IsSwitch() {
			value = strconv.FormatBool(form.Field(pick.Name).Checked())
		}
		_ = pick.Set(race, value) // A form offers only what can be picked.
	}
}
