package paddock

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/weekend"
)

func (s *screen) seasonCards(c *career.Career) []ui.Node {
	return []ui.Node{
		ui.New("div.career-column", s.nextCard(c), ui.New("div.card", goals(c)), lastSessionCard(c)),
		driversTable(c, false), s.calendarCard(c),
	}
}

// nextCard is the round that is due, with the ways to simulate it.
func (s *screen) nextCard(c *career.Career) ui.Node {
	done, perRound := len(c.Results), len(c.Weekend.Sessions())
	session, rounds := s.book().Session(s.book().Due()), len(c.Team().Tier().Series().Calendar)
	track, roundEnd := parts.BuiltinTrack(session.Setup.Track), (session.Round+1)*perRound
	simulate := func(label string, until int) ui.Node {
		press := func() { s.simulate(done, until) }
		if until > roundEnd {
			press = func() { s.askToSimulate(rounds-session.Round, until) }
		}
		return spokenAs("Simulate "+label, parts.Button("", "step-on", label, s.idle(press)))
	}
	var trims []picks.Choice
	for trim := range sim.TrimCount {
		trims = append(trims, picks.Choice{Value: strconv.Itoa(int(trim)), Label: wording.Capitalised(trim.String())})
	}
	return ui.New("div.card.career-card",
		ui.New("div.career-next", track.Map(), ui.New("div",
			ui.Text("small", fmt.Sprintf("Round %d of %d", session.Round+1, rounds)), ui.Text("h2", track.Name),
			ui.Text("p", wording.JoinPresent(track.Length, wording.Counted(int(session.Setup.Laps), "lap"), wording.Either(session.Setup.Rain, "rain is forecast", "dry"))),
			ui.If(session.Setup.Vehicle.Info().HasTrims,
				list("Your setup", strconv.Itoa(int(s.Settings.Driver.Trim)), trims, func(value string) { s.PickTrim("", number(value)) })),
		)),
		ui.Text("p.career-stakes", stakes(c, c.Tables(), rounds-session.Round)),
		ui.New("div.buttons.career-simulate", ui.Text("span", "Simulate"),
			simulate(session.Stage.Label, done+1),
			ui.If(roundEnd-done > 2, simulate("To the race", roundEnd-1)),
			ui.If(roundEnd-done > 1, simulate("Weekend", roundEnd)),
			ui.If(session.Round+1 < rounds, simulate("Whole season", rounds*perRound)),
		),
	)
}

// stakes says what the title hangs on, once the races that are left make that worth saying.
func stakes(c *career.Career, tables career.Tables, racesLeft int) string {
	const lateSeason = 3
	win := weekend.Points(sim.Result{Place: 1})
	own, _ := tables.Report(career.Player)
	leader, lead := tables.Drivers[0], tables.Drivers[0].Points-tables.Drivers[1].Points
	leads, behind := own.Place == 1, leader.Points-own.Points
	switch {
	case lead > win*racesLeft:
		return wording.Either(leads, "Nobody can catch you: the title is yours.", c.Drivers[leader.Driver].Name+" can no longer be caught.")
	case leads && lead+win-weekend.Points(sim.Result{Place: 2}) > win*(racesLeft-1):
		return "Win here, and the title is yours."
	case !leads && racesLeft <= lateSeason && behind <= win*racesLeft:
		return fmt.Sprintf("You are %s off the lead, with %d still to be won.", wording.Counted(behind, "point"), win*racesLeft)
	default:
		return ""
	}
}

// goals shows the player's season against the two things that offers follow from.
func goals(c *career.Career) ui.Node {
	tables := c.Tables()
	r, _ := tables.Report(career.Player)
	started := len(r.Places) > 0
	goal := func(value, label string, met bool) ui.Node {
		shown := figure(value, label)
		shown.Class = wording.Either(!started, "", wording.Either(met, "met", "missed"))
		return shown
	}
	return ui.New("div.career-figures",
		figure(wording.Either(started, verdict.Ordinal(r.Place), "–"), wording.Counted(r.Points, "point"), gapNote(c, tables, r)),
		goal(fmt.Sprintf("Top %d", r.Aim), "the team's aim", r.MetAim()),
		goal(fmt.Sprintf("%d–%d", r.Ahead, r.Behind), "against "+c.Drivers[r.Mate.Driver].Name+wording.Either(started, ", who is "+verdict.Ordinal(r.Mate.Place), ""), r.BeatMate()),
	)
}

func figure(value string, labels ...string) ui.Node {
	shown := ui.New("div", ui.Text("b", value))
	for _, label := range labels {
		shown.Children = append(shown.Children, ui.Text("small", label))
	}
	return shown
}

func gapNote(c *career.Career, tables career.Tables, r career.Report) string {
	rival := tables.Drivers[1]
	if r.Place > 1 {
		rival = tables.Drivers[r.Place-2]
	}
	switch {
	case r.Points == 0:
		return ""
	case rival.Points == r.Points:
		return "level with " + c.Drivers[rival.Driver].Name
	case r.Place == 1:
		return fmt.Sprintf("%d clear", r.Points-rival.Points)
	default:
		return fmt.Sprintf("%d behind %s", rival.Points-r.Points, c.Drivers[rival.Driver].Name)
	}
}

func ownResult(results []sim.Result) sim.Result {
	return results[slices.IndexFunc(results, func(r sim.Result) bool { return r.Racer == int(career.Player) })]
}

// lastSessionCard shows the first three of the last session, and the two cars of the player's team. Before there is one,
// it has the winter's news.
func lastSessionCard(c *career.Career) ui.Node {
	if len(c.Results) == 0 {
		return movesCard(c, c.Team().Tier())
	}
	last, stages, tier := len(c.Results)-1, lobby.StagesOf(c.Weekend), c.Team().Tier()
	stage, field := stages[last%len(stages)], c.Field(tier)
	var rows []ui.Node
	for _, result := range c.Results[last] {
		if entry := field[result.Racer]; result.Place <= 3 || entry.Team == c.Team() {
			note := result.Why.String()
			if !stage.Session.Timed() && !result.Retired {
				note = wording.JoinPresent("from "+verdict.Ordinal(result.GridPlace), wording.Either(weekend.Points(result) > 0, "+"+strconv.Itoa(weekend.Points(result)), ""))
			}
			rows = append(rows, row(entry.Driver == career.Player, result.Place, entry.Team, c.Drivers[entry.Driver].Name, "", ui.Text("td.note", note)))
		}
	}
	return table(stage.Label+" at "+parts.BuiltinTrack(tier.Series().Calendar[last/len(stages)]).Name, nil, rows)
}

// calendarCard shows each round, how it went, and the way to its replays.
func (s *screen) calendarCard(c *career.Career) ui.Node {
	stages, tier := lobby.StagesOf(c.Weekend), c.Team().Tier()
	rounds, field := ui.New("ol.career-calendar"), c.Field(tier)
	for round, id := range tier.Series().Calendar {
		track, first := parts.BuiltinTrack(id), round*len(stages)
		outcome, about := ui.Node{}, track.Length
		if race := first + len(stages) - 1; race < len(c.Results) {
			mine := ownResult(c.Results[race])
			outcome = placeChip("em", wording.Either(mine.Retired, "out", verdict.Ordinal(mine.Place)), mine)
			about = "Won by " + wording.Isolated(c.Drivers[field[c.Results[race][0].Racer].Driver].Name)
		}
		replays := ui.New("div.stages")
		for i, stage := range stages[:min(max(len(c.Results)-first, 0), len(stages))] {
			watch := s.idle(func() { s.watch(logbook.Turn{Year: c.Year, Session: first + i}) })
			button := parts.Button("", "play", shortLabel(stage), watch)
			replays.Children = append(replays.Children, spokenAs("Watch "+stage.Label+" at "+track.Name, button))
		}
		rounds.Children = append(rounds.Children, ui.New("li", track.Map(), outcome, ui.Text("b", track.Name), ui.Text("small", about), replays).
			With("aria-current", wording.Either(round == len(c.Results)/len(stages), "step", "false")))
	}
	return ui.New("div.card.wide.career-card", ui.Text("h2", "Calendar"), rounds)
}

// spokenAs gives a button with a short text a fuller label, for a screen reader and as a tooltip.
func spokenAs(label string, button ui.Node) ui.Node {
	button.Attributes = slices.DeleteFunc(slices.Clone(button.Attributes), func(a ui.Attribute) bool { return a.Name == "aria-label" })
	return button.With("aria-label", label).With("title", label)
}

// shortLabel is the initial of a stage with its number, as in Q2.
func shortLabel(stage lobby.Stage) string {
	if last := stage.Label[len(stage.Label)-1]; last <= '9' {
		return stage.Label[:1] + string(last)
	}
	return stage.Label[:1]
}
