package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/history"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/transport/room/message"
)

// outcome is a finished race, as the Results page has it.
type outcome struct {
	recording
	match uint32
	// entry is the race's line in the history. It has no Key unless one driver here was in it.
	entry history.Race
	// racer is the one whom the replay and the ghost follow.
	racer     int
	uploading bool
}

func (a *app) bindResults() {
	dom.ID("rematch").OnClick(a.rematch)
	dom.ID("leave-results").OnClick(a.leave)
	dom.ID("back-to-room").OnClick(func() {
		a.visit.dismissed = a.visit.Client.View().Matches
		a.refresh()
	})
	dom.ID("copy-share").OnClick(func() { a.copyLink(dom.ID("share-link").Text()) })
	dom.ID("watch-replay").OnClick(func() { a.watch(a.visit.outcome.recording, route.Replay{Racer: a.visit.outcome.racer + 1}) })
	dom.ID("race-ghost").OnClick(func() { a.raceGhost(a.visit.outcome.recording, a.visit.outcome.racer) })
	dom.ID("download").OnClick(func() { a.download(a.visit.outcome.recording) })
	dom.ID("upload").OnClick(func() {
		o := a.visit.outcome
		o.uploading = true
		a.showResults()
		a.upload(o.file, func(id string) {
			o.id, o.entry.ReplayID, o.uploading = id, id, false
			if o.entry.Key != "" {
				history.Add(a.lasting, o.entry, nil)
			}
			if a.page == resultsPage {
				a.showResults()
			}
		})
	})
}

func (a *app) showResults() {
	v, room := a.visit, a.visit.Client.View()
	result := room.Result()
	if v.outcome == nil || v.outcome.match != room.Matches {
		a.showOutcome(result)
	}
	o, solo := v.outcome, v.solo != nil
	shared, kept := o.id != "", o.id != "" || o.file != nil
	dom.ID("share-link").SetValue(either(shared, publicLink(route.Replay{ID: o.id}.Path()), ""))
	dom.ID("results-share").Show(shared)
	dom.ID("upload").Show(kept && !shared)
	dom.ID("upload").Enable(!o.uploading)
	dom.ID("watch-replay").Show(kept)
	dom.ID("download").Show(kept)
	dom.ID("race-ghost").Show(kept && solo && result.Label == "")
	dom.ID("share-status").SetText(either(kept, either(o.uploading, "The server is verifying the race…", ""), "The replay could not be stored."))

	v.invitePhones(dom.ID("results"))
	dom.ID("back-to-room").Show(!solo)
	dom.ID("rematch").Show(v.Client.Leads())
	dom.ID("results-status").SetText(either(v.Client.Leads(), "", v.status()))
	a.showWeekend()
}

// showOutcome fills in what stays the same for as long as a result is on show.
func (a *app) showOutcome(result *message.Result) {
	v := a.visit
	standings, err := picks.Decode[picks.Standings](result.Data)
	o := &outcome{match: v.Client.View().Matches, recording: recording{id: result.Replay}}
	v.outcome = o
	if v.solo != nil && err == nil {
		o.id = ""
		o.file, err = v.Client.Replay()
	}
	if err != nil {
		a.complain("The results are not whole", err)
	}
	if v.inSeason && err == nil {
		a.recordSession(o.file)
	}
	own, stage := v.OwnRacers(), lobby.StageOf(result.Label)
	about := ""
	if v.Match != nil {
		course := sim.CourseOf(v.Match)
		about = describe(course)
		if result.Label == "" {
			stage = lobby.StageOf(course.Setup.Session.Title())
		}
		a.backdrop.preview(course.Setup, v.Match.Spec().Assets)
	}
	viewer := verdict.Viewer{Racers: own, Quote: isolated}
	if v.Rival != nil {
		viewer.GhostTicks = v.Rival.RaceTicks()
	}
	judged := stage.Verdict(standings, viewer)
	if shown := cmp.Or(judged.Own, judged.Winner); shown != nil {
		o.racer = shown.Racer
	}
	if mine := judged.Own; mine != nil && v.Match != nil && !v.inSeason && !mine.SatOut && a.remember(result, mine) {
		about = joinPresent(about, "your best lap here!")
	}
	dom.ID("results-heading").SetText(judged.Heading)
	dom.ID("results-race").SetText(joinPresent(result.Label, about, result.Cut))
	showStandings(judged.Rows, own)
	showTiming(stage, judged.Rows, own)
	showChart(standings, own)
}

// remember adds the race to the history, and reports whether it holds the player's best lap.
func (a *app) remember(result *message.Result, mine *verdict.Row) bool {
	v, course := a.visit, sim.CourseOf(a.visit.Match)
	setup := &course.Setup
	v.outcome.entry = history.Race{
		Key: strconv.FormatUint(result.Checksum, 16), UnixTime: time.Now().Unix(), ReplayID: v.outcome.id,
		Course: fmt.Sprintf("%s/%s/%x", setup.Class, setup.Track, setup.CustomTrack[:8]), Title: trackName(course),
		Racer: mine.Racer, Result: mine.Summary(), BestLap: mine.OwnBestLap(),
	}
	if setup.Class.HasVehicles() {
		vehicle := vehicleOf(setup.Driver(mine.Racer).Vehicle).Title
		v.outcome.entry.Course += "/" + vehicle
		v.outcome.entry.Title = joinPresent(trackName(course), vehicle, result.Label)
	}
	if setup.FlyingStart {
		v.outcome.entry.Course += "/flying"
		v.outcome.entry.Title = joinPresent(v.outcome.entry.Title, "flying start")
	}
	return history.Add(a.lasting, v.outcome.entry, v.outcome.file)
}

func showStandings(rows []verdict.Row, own []int) {
	for i, row := range dom.ID("standings").Rows("standing-row", len(rows)) {
		s := &rows[i]
		paint(row, s.Livery)
		row.SetClass("own", slices.Contains(own, s.Racer))
		row.SetClass("out", s.Out)
		row.SetClass("sat-out", s.SatOut)
		row.Find(".place").SetText(strconv.Itoa(s.Place))
		row.Find("bdi").SetText(s.Name)
		row.Find("small").SetText(either(s.Out, "out", s.Note))
		row.Find(".time").SetText(either(s.Timed && s.Ranked, cmp.Or(s.Gap, "–"), cmp.Or(s.Gap, s.Time)))
		row.Find(".best").SetText(cmp.Or(s.BestLap, "–"))
		row.Find(".best").SetClass("fastest", s.Fastest)
	}
}
