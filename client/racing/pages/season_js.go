package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/pickform"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/weekend"
)

func (a *app) bindSeason() {
	s, form := &a.Season, dom.ID("season-form")
	pickform.Offer(form.Field("laps"), "laps")
	pickform.Offer(form.Field("minutes"), "minutes")
	pickform.AddSwitches(form, "flying-start")
	first := picks.DefaultRace()
	first.Class, first.Reset = picks.CircuitCars, true
	pickform.Show(form, first)
	form.On("change", func(dom.Event) { pickform.SumUp(form) })
	form.On("submit", dom.Event.PreventDefault)
	for id, act := range map[string]func(){
		"season-begin":  a.beginSeason,
		"season-new":    a.DraftSeason,
		"season-drive":  a.DriveSeason,
		"season-skip":   a.SkipSeasonToRace,
		"season-export": func() { dom.Download(a.ExportSeason()) },
		"season-retry":  a.SaveSeasonAgain,
		"season-cancel": s.Cancel,
		"season-back":   a.Back,
	} {
		a.onClick(id, act)
	}
	a.on("calendar", "click", func(event dom.Event) {
		if button, ok := event.Within("button"); ok {
			a.Watch(online.Recording{File: s.Current.Replays[int(button.Number())]}, route.Replay{Racer: championship.Player + 1})
		}
	})
}

func (a *app) beginSeason() {
	form := dom.ID("season-form")
	race := picks.Race{Laps: int(form.Field("laps").Number()), Minutes: int(form.Field("minutes").Number())}
	race.Bots, race.Format = form.Field("bots").Text(), form.Field("format").Text()
	pickform.Read(form, &race)
	var calendar []string
	for _, round := range form.FindAll(`[name="round"]:checked`) {
		calendar = append(calendar, round.Text())
	}
	a.BeginSeason(race, sim.Vehicle(form.Field("vehicle").Number()), calendar)
}

func (a *app) showSeason(changed bool) {
	s := &a.Season
	dom.ID("season-doing").SetText(s.Progress().Doing)
	dom.ID("season-progress").Set("value", s.Progress().Share)
	if !changed {
		return
	}
	running := s.Current != nil && !a.DraftingSeason()
	drafting := a.DraftingSeason() || s.Current == nil && !s.Busy()
	warning := s.Warning()
	if s.Fault != nil {
		warning = "The saved championship cannot be opened, and has been left as it is: " + s.Fault.Error()
	}
	dom.ID("season-warning-text").SetText(warning)
	var next championship.Session
	var due bool
	if running {
		next, due = s.Current.Next()
	}
	for id, shown := range map[string]bool{
		"season-warning": warning != "", "season-retry": s.Unsaved != nil, "season-draft": drafting, "season-begin": drafting,
		"season-table": running, "season-rounds": running, "season-new": running, "season-export": s.Current != nil || s.Fault != nil,
		"season-drive": due, "season-skip": due && next.Stage.Session.Timed(),
		"season-trim-pick": due && next.Setup.Vehicle.Info().HasTrims,
		"season-work":      s.Busy(), "season-cancel": s.Progress().Cancellable,
	} {
		dom.ID(id).Show(shown)
	}
	for _, id := range []string{"back", "begin", "new", "drive", "skip", "import", "retry"} {
		dom.ID("season-" + id).Enable(!s.Busy())
	}
	dom.ID("season-begin").Call("toggleAttribute", "data-focus", drafting)
	dom.ID("season-drive").Call("toggleAttribute", "data-focus", due)
	dom.ID("season-back").Call("toggleAttribute", "data-focus", !due && !drafting)
	dom.ID("season-heading").SetText("Championship")
	dom.ID("season-about").SetText("A weekend at each circuit that you pick, against nineteen rivals. It is kept in this browser.")
	if drafting {
		offerRounds()
	}
	if due {
		dom.ID("season-drive-label").SetText(fmt.Sprintf("Round %d: %s", next.Round+1, next.Stage.Label))
		dom.ID("season-trim").SetValue(strconv.Itoa(int(a.Settings.Driver.Trim)))
		a.backdrop.preview(next.Setup, nil)
	}
	if running {
		showSeasonTable(s.Current, due)
		a.showCalendar(s.Current)
		showOwnRow(dom.ID("season-table"))
	}
}

// offerRounds fills the form's calendar, once.
func offerRounds() {
	if holder := dom.ID("season-tracks"); len(holder.FindAll("input")) == 0 {
		for _, id := range weekend.FullCalendar() {
			row := holder.AddFrom("round-card")
			row.Find("input").SetValue(id)
			row.Find("input").SetChecked(slices.Contains(weekend.DefaultCalendar(), id))
			fillTrack(row, parts.BuiltinTrack(id))
		}
	}
}

func showSeasonTable(season *championship.Season, due bool) {
	table, race := season.Standings(), &season.Terms.Weekend.Race
	if !due {
		won := table[0].Racer == championship.Player
		dom.ID("season-heading").SetText(wording.Either(won, "You are the champion!", wording.Isolated(season.RacerName(table[0].Racer))+" is champion"))
	}
	dom.ID("season-about").SetText(wording.JoinPresent(
		race.Vehicle.Info().Title, race.Bots.String()+" bots", wording.Counted(int(race.Laps), "lap"),
		wording.Either(race.Tyres, "tyre wear", ""), wording.Either(race.Rain, "rain", ""), wording.Either(race.Ghost, "no contact", ""),
		wording.Either(len(season.Replays) > 0, "verified from "+wording.Counted(len(season.Replays), "replay"), ""),
	))
	for i, row := range dom.ID("season-standings").Rows("season-row", len(table)) {
		standing := table[i]
		var places []string
		for _, place := range standing.Places {
			places = append(places, wording.Either(place > 0, strconv.Itoa(place), "ret"))
		}
		paint(row, race.Driver(standing.Racer).Livery)
		row.SetClass("own", standing.Racer == championship.Player)
		row.Find(".place").SetText(wording.Either(len(places) > 0, strconv.Itoa(i+1), "–"))
		row.Find("bdi").SetText(season.RacerName(standing.Racer))
		row.Find(".places").SetText(strings.Join(places, " · "))
		row.Find(".wins").SetText(strconv.Itoa(standing.Wins))
		row.Find(".points").SetText(strconv.Itoa(standing.Points))
	}
}

func (a *app) showCalendar(season *championship.Season) {
	stages := season.Stages()
	for round, row := range dom.ID("calendar").Rows("calendar-row", len(season.Terms.Calendar)) {
		first := min(round*len(stages), len(season.Results))
		run := season.Results[first:min(first+len(stages), len(season.Results))]
		card := parts.BuiltinTrack(season.Terms.Calendar[round])
		card.Length = wording.JoinPresent(card.Length, flow.RoundOutcome(season, run))
		fillTrack(row, card)
		row.SetAttribute("aria-current", wording.Either(round == len(season.Results)/len(stages), "step", "false"))
		for i, chip := range row.Find(".stages").Rows("stage-chip", len(run)) {
			chip.Find("button").SetValue(strconv.Itoa(first + i))
			chip.Find("button").SetAttribute("aria-label", "Watch "+stages[i].Label)
			chip.Find("span").SetText(strings.Replace(stages[i].Label, "Qualifying ", "Q", 1))
		}
	}
}
