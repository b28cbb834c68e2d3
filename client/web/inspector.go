package web

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
)

// maxRows keeps a large state from stalling the page. The filter reaches the rest.
const maxRows = 300

// inspector lists the fields of the state on show.
type inspector struct {
	open bool
	filters

	// fields are those of the tick read.
	fields []theatre.Field
	read   core.Tick
	// restUntil spaces out the readings of a large state while it plays.
	restUntil time.Time

	// matching are the fields that pass the filters, as they were in matched.
	matching []*theatre.Field
	matched  filters
}

type filters struct {
	text        string
	onlyChanged bool
}

// match goes through every field, which is too slow to do in each frame.
func (in *inspector) match() {
	in.matching, in.matched = nil, in.filters
	text := strings.ToLower(in.text)
	for i := range in.fields {
		if field := &in.fields[i]; (!in.onlyChanged || field.Changed()) && (text == "" || strings.Contains(strings.ToLower(field.Path), text)) {
			in.matching = append(in.matching, field)
		}
	}
}

func (in *inspector) node(t *theatre.Theatre) ui.Node {
	if !in.open {
		return ui.Node{}
	}
	if began := time.Now(); in.fields == nil || in.read != t.Match.Tick() && (t.Paused || !began.Before(in.restUntil)) {
		in.fields, in.read = t.Inspect(), t.Match.Tick()
		in.match()
		in.restUntil = began.Add(10 * time.Since(began))
	} else if in.filters != in.matched {
		in.match()
	}
	table, matching := ui.New("table"), len(in.matching)
	for _, field := range in.matching[:min(matching, maxRows)] {
		row := ui.New("tr", ui.Text("th", field.Path), valueCell("", cmp.Or(field.Value, "gone")), ui.New("td"))
		if field.Changed() {
			row.Class, row.Children[2] = "changed", valueCell("was ", cmp.Or(field.Was, "not there"))
		}
		table.Children = append(table.Children, row)
	}
	changed := ui.Button("#only-changed", "Changed", func() { in.onlyChanged = !in.onlyChanged })
	return ui.New("aside#inspector",
		ui.Text("h2", fmt.Sprintf("The state at tick %d", in.read)),
		ui.New("div.row",
			ui.Input("#filter", "text", "Filter", in.text, func(typed string) { in.text = typed }).With("placeholder", "Filter"),
			changed.With("aria-pressed", strconv.FormatBool(in.onlyChanged)),
		),
		ui.New("div.fields", table),
		ui.If(matching > maxRows, ui.Text("p.note", fmt.Sprintf("%d more. Filter to see them.", matching-maxRows))),
	)
}

// valueCell rounds a float, whose seventeen digits would take three lines. Pointing at it shows them all.
func valueCell(prefix, value string) ui.Node {
	if number, err := strconv.ParseFloat(value, 64); err == nil && strings.Contains(value, ".") {
		return ui.Text("td", prefix+strconv.FormatFloat(number, 'g', 7, 64)).With("title", value)
	}
	return ui.Text("td", prefix+value)
}
