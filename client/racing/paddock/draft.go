package paddock

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room"
)

// draftKey holds a tab's draft, for a reload.
const draftKey = "career.draft"

// draft is the form for a new career.
type draft struct {
	Talent uint8      `msgpack:"talent"`
	Race   picks.Race `msgpack:"race"`
}

var talents = []picks.Choice{{Value: "98", Label: "Prodigy"}, {Value: "85", Label: "Contender"}, {Value: "65", Label: "Journeyman"}, {Value: "35", Label: "Pay driver"}}

func loadDraft(tab *storage.Store) draft {
	return storage.Load(tab, draftKey, draft{85, picks.Race{
		Class: picks.CircuitCars, Format: picks.ShortWeekend, Laps: 3, Bots: sim.Basic.String(), Rain: true, Reset: true, Assist: true, RaceControl: true,
	}})
}

func (s *screen) keepDraft() { storage.Save(s.Platform().Tab(), draftKey, s.draft) }

func (s *screen) begin() {
	setup, err := lobby.SetupOf(s.draft.Race, nil)
	setup.Track = ""
	terms := career.Terms{
		Revision: sim.Revision, Seed: flow.NewSeed(), Talent: s.draft.Talent, Name: cmp.Or(room.CleanName(s.Settings.Name), "Player"),
	}
	terms.Weekend, _ = lobby.WeekendOf(s.draft.Race, setup)
	var b *logbook.Book
	if err == nil {
		b, err = logbook.New(terms)
	}
	if err != nil {
		s.Complain("The career cannot begin", err)
		return
	}
	s.replace(b, nil)
}

func (s *screen) draftPage() ui.Node {
	d := &s.draft
	lists, switches := ui.New("div.picks-row"), ui.New("div.chips")
	for _, name := range strings.Fields("bots format laps rain reset assist race-control tyres compounds manual-gears battery-modes") {
		pick, _ := picks.Named(name)
		set := func(value string) {
			_ = pick.Set(&d.Race, value) // The control offers only what the pick takes.
			s.keepDraft()
		}
		if pick.IsSwitch() {
			switches.Children = append(switches.Children, ui.New("label", ui.Input("", "checkbox", pick.Label, pick.Get(d.Race), set), ui.Text("span", pick.Label)))
			continue
		}
		choices := slices.DeleteFunc(slices.Clone(pick.Choices), func(c picks.Choice) bool {
			return c.Value == sim.NoBots.String() || c.Value == picks.SingleRace || c.Value == picks.FreePractice
		})
		lists.Children = append(lists.Children, list(pick.Label, pick.Get(d.Race), choices, set))
	}
	setTalent := func(value string) {
		d.Talent = number(value)
		s.keepDraft()
	}
	name, cut := s.NameField("#career-name", "Your name")
	return parts.Sheet("Career", "Start at 17 in the slowest car there is. Beat your team-mate, earn a better seat, and climb to the world title.",
		s.warning(), ladder(),
		ui.New("div.card.wide.career-card",
			ui.New("div.picks-row", ui.New("label.inline", ui.Text("span", "Your name"), name),
				list("Talent", strconv.Itoa(int(d.Talent)), talents, setTalent)),
			cut,
			ui.Text("p.hint", "Talent is how you do in the sessions that you simulate. When you drive, it is up to you and the car."),
			lists, switches,
		),
		s.actions(ui.If(s.book() != nil, s.exportButton()), s.importButton(), parts.Main("#career-begin", "flag", "Begin", s.begin)),
	)
}

// number reads the value of a list that offers small numbers.
func number(value string) uint8 {
	n, _ := strconv.Atoi(value)
	return uint8(n)
}

func list(label, value string, choices []picks.Choice, set func(string)) ui.Node {
	control := ui.New("select").With("aria-label", label)
	control.Value, control.OnInput = value, set
	for _, choice := range choices {
		control.Children = append(control.Children, ui.Text("option", choice.Label).With("value", choice.Value))
	}
	return ui.New("label.inline", ui.Text("span", label), control)
}

// ladder shows the three championships.
func ladder() ui.Node {
	steps := ui.New("ol.wide.career-ladder")
	for tier := range career.TierCount {
		series, maps := tier.Series(), ui.New("div")
		for _, id := range series.Calendar {
			maps.Children = append(maps.Children, parts.BuiltinTrack(id).Map())
		}
		steps.Children = append(steps.Children, ui.New("li.card",
			ui.Text("h2", series.Name), ui.Text("p.hint", fmt.Sprintf("%s · %d rounds", series.Vehicle.Info().Title, len(series.Calendar))), maps,
		))
	}
	return steps
}
