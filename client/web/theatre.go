package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
)

// theatreState is what the pages remember of one open replay.
type theatreState struct {
	of        *online.Screening
	inspector inspector
	// seat is one more than the seat to take over, once the viewer has chosen.
	seat int
	// marks is the scrub bar's picture of the first marked marks.
	marks  ui.Node
	marked int
}

func (s *Site) theatrePage() ui.Node {
	c, t, state := s.Client, s.Client.Theatre(), &s.theatre
	spec := t.Match.Spec()
	scrub := ui.Input("#scrub", "range", "Moment", strconv.Itoa(int(t.Wanted())), func(text string) { t.Seek(core.Tick(number(text))) })
	speed := ui.New("select#speed").With("aria-label", "Speed")
	speed.Value, speed.OnInput = fmt.Sprint(t.Speed), func(text string) { t.Speed = cmp.Or(number(text), 1) }
	for _, times := range theatre.Speeds {
		speed.Children = append(speed.Children, ui.Text("option", fmt.Sprint(times, "×")).With("value", fmt.Sprint(times)))
	}
	play := "Pause"
	if t.Paused {
		play = "Play"
	}
	inspect := ui.Button("#inspect", "Inspect", func() { state.inspector.open = !state.inspector.open })
	deck := ui.New("div.deck",
		ui.New("div.scrub", state.markBar(), scrub.With("max", strconv.Itoa(int(t.Length())))),
		ui.New("div.row",
			ui.Button("#play.primary", play, func() { t.Press("Space") }),
			ui.Button("#reverse", "Reverse", func() { t.Toggle(true) }).With("aria-pressed", strconv.FormatBool(t.Backwards && !t.Paused)),
			ui.Button("#step-back", "‹", func() { t.Step(-1) }).With("aria-label", "One tick back"),
			ui.Button("#step-on", "›", func() { t.Step(1) }).With("aria-label", "One tick on"),
			speed,
			ui.Text("span#clock", clock(t.Match.Tick(), spec)+" / "+clock(t.Length(), spec)),
			s.verdict(),
		),
	)
	tools := ui.New("div.row.tools",
		inspect.With("aria-pressed", strconv.FormatBool(state.inspector.open)),
		s.takeOver(spec),
		s.linkToMoment(),
		ui.Button("#download", "Download", func() { s.download(t.Recording) }),
		ui.Button("#close", "Close", c.CloseTheatre),
	)
	return ui.New("div#theatre", tools, state.inspector.node(t.Theatre), deck).WithFlag("data-playing", !t.Paused)
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64) // A slider or a list gives a number.
	return value
}

func clock(tick core.Tick, spec core.Spec) string {
	tenths := int(tick) * 10 / spec.TicksPerSecond()
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}

// markBar has one path for each kind of mark, since a long match has thousands.
func (state *theatreState) markBar() ui.Node {
	marks := state.of.Marks()
	if state.marks.Tag == "" || state.marked != len(marks) {
		paths := map[string][]byte{}
		for _, mark := range marks {
			paths[mark.Kind] = fmt.Appendf(paths[mark.Kind], "M%d 0V1", mark.Tick)
		}
		state.marked, state.marks = len(marks), ui.New("svg#marks").With("preserveAspectRatio", "none").With("aria-hidden", "true")
		for _, kind := range slices.Sorted(maps.Keys(paths)) {
			state.marks.Children = append(state.marks.Children, ui.New("path").With("d", string(paths[kind])).With("data-kind", kind))
		}
	}
	return state.marks.With("viewBox", fmt.Sprintf("0 0 %d 1", state.of.Length()))
}

func (s *Site) verdict() ui.Node {
	t := s.Client.Theatre()
	if err := t.Fault(); err != nil {
		return ui.Text("p#verdict.failed", s.Client.FileName(t.Recording)+": "+err.Error())
	}
	return ui.Text("p#verdict", t.Verdict())
}

func (s *Site) takeOver(spec core.Spec) ui.Node {
	c, state := s.Client, &s.theatre
	if state.seat == 0 {
		state.seat = state.of.FirstSeat() + 1
	}
	seats := ui.New("select#seat").With("aria-label", "Seat to take over")
	seats.Value, seats.OnInput = strconv.Itoa(state.seat), func(text string) { state.seat = int(number(text)) }
	for seat := range spec.Seats {
		name := "Seat " + strconv.Itoa(seat+1)
		if seat < len(spec.Names) {
			name = cmp.Or(spec.Names[seat], name)
		}
		seats.Children = append(seats.Children, ui.Text("option", name).With("value", strconv.Itoa(seat+1)))
	}
	return ui.New("span.joined", ui.Button("#take-over", "Take over", func() {
		c.ConfirmSolo("Take over", func() { c.TakeOver(state.seat - 1) })
	}), seats)
}

// linkToMoment asks before it uploads a file that is only in this tab, since a link needs the server to hold it.
func (s *Site) linkToMoment() ui.Node {
	c, t := s.Client, s.Client.Theatre()
	if t.ID != "" {
		return s.copyButton("Link to this moment", c.PublicLink(online.Link{Replay: t.ID, Tick: t.Match.Tick()}.Path()))
	}
	return ui.Button("", "Get a link", func() { c.AskToUpload(t.File, func(string) {}) }).WithFlag("disabled", !t.Checked() || t.Fault() != nil)
}
