package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/pickform"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

func (a *app) bindSeason() {
	s, form := &a.season, dom.ID("season-form")
	s.shelf.Backend = a.lasting.Backend
	pickform.Offer(form.Field("laps"), "laps")
	pickform.Offer(form.Field("minutes"), "minutes")
	form.On("submit", dom.Event.PreventDefault)
	for id, act := range map[string]func(){
		"show-championship": func() { a.openSeason(func() {}) },
		"season-begin":      a.beginSeason,
		"season-new":        func() { s.drafting = true },
		"season-drive":      a.driveSeason,
		"season-skip":       a.skipSeasonToRace,
		"season-export":     a.exportSeason,
		"season-retry":      a.saveSeasonAgain,
		"season-cancel":     func() { s.cancelled = true },
		"season-back": func() {
			s.open, s.drafting = s.drafting, false
			a.showAddress()
		},
	} {
		dom.ID(id).OnClick(func() {
			act()
			s.stale = true
			a.refresh()
		})
	}
	dom.ID("calendar").On("click", func(event dom.Event) {
		if button, ok := event.Within("button"); ok {
			a.watch(recording{file: s.current.Replays[int(button.Number())]}, route.Replay{Racer: championship.Player + 1})
		}
	})
	dom.Window().On("beforeunload", func(event dom.Event) {
		if s.unsaved != nil && !s.exported || s.busy && a.visit != nil && a.visit.inSeason {
			event.PreventDefault()
		}
	})
}

func (a *app) showSeason(entered bool) {
	s := &a.season
	dom.ID("season-doing").SetText(either(s.busy, s.doing, ""))
	dom.ID("season-progress").Set("value", s.share)
	if !s.stale && !entered {
		return
	}
	s.stale = false
	running := s.current != nil && !s.drafting
	drafting := s.drafting || s.current == nil && !s.busy
	warning := s.warning()
	if s.fault != nil {
		warning = "The saved championship cannot be opened, and has been left as it is: " + s.fault.Error()
	}
	dom.ID("season-warning-text").SetText(warning)
	var next championship.Session
	var due bool
	if running {
		next, due = s.current.Next()
	}
	for id, shown := range map[string]bool{
		"season-warning": warning != "", "season-retry": s.unsaved != nil, "season-draft": drafting, "season-begin": drafting,
		"season-table": running, "season-rounds": running, "season-new": running, "season-export": running || s.fault != nil,
		"season-drive": due, "season-skip": due && next.Stage.Session.Timed(),
		"season-trim-pick": due && next.Setup.Vehicle.Info().HasTrims,
		"season-work":      s.busy, "season-cancel": s.cancellable,
	} {
		dom.ID(id).Show(shown)
	}
	for _, id := range []string{"back", "begin", "new", "drive", "skip", "import", "retry"} {
		dom.ID("season-" + id).Enable(!s.busy)
	}
	dom.ID("season-begin").Call("toggleAttribute", "data-focus", drafting)
	dom.ID("season-drive").Call("toggleAttribute", "data-focus", due)
	dom.ID("season-back").Call("toggleAttribute", "data-focus", !due && !drafting)
	dom.ID("season-heading").SetText("Championship")
	dom.ID("season-about").SetText("A weekend at each circuit, against nineteen rivals. It is kept in this browser.")
	if drafting {
		a.showCalendarPicks()
	}
	if due {
		dom.ID("season-drive-label").SetText(fmt.Sprintf("Round %d: %s", next.Round+1, next.Stage.Label))
		dom.ID("season-trim").SetValue(strconv.Itoa(int(a.settings.Driver.Trim)))
		a.backdrop.preview(next.Setup, nil)
	}
	if running {
		showSeasonTable(s.current, due)
		a.showCalendar(s.current)
	}
}

func (a *app) showCalendarPicks() {
	calendar := weekend.DefaultCalendar()
	for i, row := range dom.ID("season-tracks").Rows("round-card", len(calendar)) {
		row.Find("input").SetValue(calendar[i])
		a.card(calendar[i], nil).fill(row)
	}
}

func showSeasonTable(season *championship.Season, due bool) {
	table, race := season.Standings(), &season.Terms.Weekend.Race
	if !due {
		won := table[0].Racer == championship.Player
		dom.ID("season-heading").SetText(either(won, "You are the champion!", isolated(season.RacerName(table[0].Racer))+" is champion"))
	}
	dom.ID("season-about").SetText(joinPresent(
		race.Vehicle.Info().Title, race.Bots.String()+" bots", counted(int(race.Laps), "lap"),
		either(race.Tyres, "tyre wear", ""), either(race.Rain, "rain", ""), either(race.Ghost, "no contact", ""),
		either(len(season.Replays) > 0, "verified from "+counted(len(season.Replays), "replay"), ""),
	))
	for i, row := range dom.ID("season-standings").Rows("season-row", len(table)) {
		standing := table[i]
		var places []string
		for _, place := range standing.Places {
			places = append(places, either(place > 0, strconv.Itoa(place), "ret"))
		}
		paint(row, race.Driver(standing.Racer).Livery)
		row.SetClass("own", standing.Racer == championship.Player)
		row.Find(".place").SetText(either(len(places) > 0, strconv.Itoa(i+1), "–"))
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
		card := a.card(season.Terms.Calendar[round], nil)
		card.length = joinPresent(card.length, roundOutcome(season, run))
		card.fill(row)
		row.SetAttribute("aria-current", either(round == len(season.Results)/len(stages), "step", "false"))
		for i, chip := range row.Find(".stages").Rows("stage-chip", len(run)) {
			chip.Find("button").SetValue(strconv.Itoa(first + i))
			chip.Find("button").SetAttribute("aria-label", "Watch "+stages[i].Label)
			chip.Find("span").SetText(strings.Replace(stages[i].Label, "Qualifying ", "Q", 1))
		}
	}
}

// roundOutcome says how the sessions of a round have gone so far.
func roundOutcome(season *championship.Season, run [][]sim.Result) string {
	if len(run) == 0 {
		return ""
	}
	last, stage := run[len(run)-1], season.Stages()[len(run)-1]
	mine := last[slices.IndexFunc(last, func(r sim.Result) bool { return r.Racer == championship.Player })]
	if stage.Session.Timed() {
		return "you are " + ordinal(mine.Place) + " after " + strings.ToLower(stage.Label)
	}
	return joinPresent(
		"won by "+isolated(season.RacerName(last[0].Racer)),
		either(mine.Retired, "you retired", "you came "+ordinal(mine.Place)+", "+counted(weekend.Points(mine), "point")),
	)
}
