package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/history"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/transport/room/message"
)

// Outcome is a finished race, as the Results page has it.
type Outcome struct {
	online.Recording
	verdict.Verdict
	Standings picks.Standings
	Stage     lobby.Stage
	// About describes the race under its heading.
	About string
	// OwnRacers are those of the drivers at this screen, and Racer is the one whom the replay and the ghost follow.
	OwnRacers []int
	Racer     int
	Uploading bool

	match uint32
	// entry is the race's line in the history. It has no Key unless one driver here was in it.
	entry history.Race
	// unkept is set for a solo race whose file the browser's storage would not take.
	unkept bool
}

// Sharing says what has become of the race's replay, if there is anything to say.
func (o *Outcome) Sharing() string {
	switch {
	case !o.Exists():
		return "The replay could not be stored."
	case o.Uploading:
		return "The server is verifying the race…"
	case o.unkept && o.ID == "":
		return "This browser could not keep the replay. Download it, or get a link."
	default:
		return ""
	}
}

// noteResult sums up each result once, and keeps its race in the history or the championship.
func (f *Flow) noteResult(result *message.Result) {
	v := f.Visit
	if o := v.Outcome; o != nil && o.match == v.Client.View().Matches {
		if v.Solo == nil {
			o.ID = result.Replay // A store that was slow gives the link late.
		}
		return
	}
	o := &Outcome{match: v.Client.View().Matches, OwnRacers: slices.Clone(v.OwnRacers()), Stage: lobby.StageOf(result.Label)}
	v.Outcome = o
	var err error
	if o.Standings, err = picks.Decode[picks.Standings](result.Data); err == nil {
		o.Recording, err = f.Client.LastReplay()
	}
	if err != nil {
		f.Complain("The results are not whole", err)
	}
	if v.Solo != nil {
		v.replays[result.Label] = o.Recording
	}

	if v.Match != nil {
		course := sim.CourseOf(v.Match)
		if o.About = wording.Describe(course); result.Label == "" {
			o.Stage = lobby.StageOf(course.Setup.Session.Title())
		}
	}
	viewer := verdict.Viewer{Racers: o.OwnRacers, Quote: wording.Isolated}
	if v.Rival != nil {
		viewer.GhostTicks = v.Rival.RaceTicks()
	}
	o.Verdict = o.Stage.Verdict(o.Standings, viewer)
	if shown := cmp.Or(o.Own, o.Winner); shown != nil {
		o.Racer = shown.Racer
	}
	if mine := o.Own; mine != nil && v.Match != nil && !f.InSeason() && !mine.SatOut && f.remember(result, mine) {
		o.About = wording.JoinPresent(o.About, "your best lap here!")
	}
	o.About = wording.JoinPresent(result.Label, o.About, result.Cut)
	if finished := f.Claimant().Finished; finished != nil && err == nil {
		finished(o)
	}
}

// remember adds the race to the history, and reports whether it holds the player's best lap.
func (f *Flow) remember(result *message.Result, mine *verdict.Row) bool {
	o, course := f.Visit.Outcome, sim.CourseOf(f.Visit.Match)
	setup := &course.Setup
	o.entry = history.Race{
		Key: strconv.FormatUint(result.Checksum, 16), UnixTime: time.Now().Unix(), ReplayID: o.ID,
		Course: fmt.Sprintf("%s/%s/%x", setup.Class, setup.Track, setup.CustomTrack[:8]), Title: wording.TrackName(course),
		Racer: mine.Racer, Result: mine.Summary(), BestLap: mine.OwnBestLap(),
	}
	if setup.Class.HasVehicles() {
		vehicle := VehicleOf(setup.Driver(mine.Racer).Vehicle).Title
		o.entry.Course += "/" + vehicle
		o.entry.Title = wording.JoinPresent(o.entry.Title, vehicle, result.Label)
	}
	if setup.FlyingStart {
		o.entry.Course += "/flying"
		o.entry.Title = wording.JoinPresent(o.entry.Title, "flying start")
	}
	best := history.Add(f.lasting, o.entry, o.File)
	o.unkept = o.File != nil && !history.Keeps(f.lasting, o.entry)
	return best
}

// VehicleOf describes the vehicle that a driver's picks name.
func VehicleOf(index uint8) sim.VehicleInfo { return (sim.Vehicle(index) % sim.VehicleCount).Info() }

// CloseResults goes back to the room.
func (f *Flow) CloseResults() { f.Visit.closedResults = f.Visit.Client.View().Matches }

// Share uploads the solo race whose results are on show, for a link.
func (f *Flow) Share() {
	o := f.Visit.Outcome
	o.Uploading, f.changed = true, true
	f.Client.Upload(o.File, func(id string) {
		o.ID, o.entry.ReplayID, o.Uploading, f.changed = id, id, false, true
		if o.entry.Key != "" {
			history.Add(f.lasting, o.entry, nil)
		}
	})
}

// History returns the races on record.
func (f *Flow) History() history.Book { return history.Read(f.lasting) }

// RecordingOf returns the replay of a race on record, if it was kept.
func (f *Flow) RecordingOf(race history.Race) online.Recording {
	return online.Recording{ID: race.ReplayID, File: history.Replay(f.lasting, race)}
}

// Weekend is the sessions around the one whose results are on show.
type Weekend struct {
	Stages []lobby.Stage
	// Replays has one for each stage, which does not exist if the stage is yet to come.
	Replays []online.Recording
	// Next is the stage that follows, if one is Due.
	Next lobby.Stage
	Due  bool
}

// Weekend returns the weekend of the results on show. A single race has no stages.
func (f *Flow) Weekend() Weekend {
	v := f.Visit
	if f.InSeason() {
		return f.Season.weekendAfter(v)
	}
	w, results := Weekend{Stages: v.Stages()}, v.Client.View().Results
	w.Next, w.Due = v.NextStage()
	w.Replays = make([]online.Recording, len(w.Stages))
	for i, stage := range w.Stages {
		switch at := slices.IndexFunc(results, func(r message.Result) bool { return r.Label == stage.Label }); {
		case at < 0:
		case at == len(results)-1:
			w.Replays[i] = v.Outcome.Recording
		case v.Solo == nil:
			w.Replays[i].ID = results[at].Replay
		default:
			w.Replays[i] = v.replays[stage.Label]
		}
	}
	return w
}

// Onward labels the button that starts the next stage.
func (w Weekend) Onward() string {
	return "On to " + wording.Either(w.Next.Session.Timed(), w.Next.Label, "the race")
}

// Onward returns the main button of the Results page. It is disabled while press is nil.
func (f *Flow) Onward() (label string, press func()) {
	if onward := f.Claimant().Onward; onward != nil {
		return onward()
	}
	w := f.Weekend()
	return wording.Either(w.Due, w.Onward(), "Rematch"), f.Rematch
}
