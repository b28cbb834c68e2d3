package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/history"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/replay"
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

	// scores is set if the points count.
	scores bool
	// unkept is set for a solo race whose file the browser's storage would not take.
	unkept bool
}

// summary is what is worked out of a result while its match is at hand. A reload loses the match, and keeps this.
type summary struct {
	Match uint32      `msgpack:"match"`
	Stage lobby.Stage `msgpack:"stage"`
	About string      `msgpack:"about"`
	// Entry is the race's line in the history. It has no Key unless one driver here was in it.
	Entry history.Race `msgpack:"entry"`
	// Told is set once the screen that has claimed the race has had the result.
	Told bool `msgpack:"told"`
}

// Sharing says what has become of the race's replay, if there is anything to say.
func (o *Outcome) Sharing() string {
	switch {
	case !o.Exists():
		return "The replay could not be stored."
	case o.unkept && o.ID == "":
		return "This browser could not keep the replay. Download it, or get a link."
	default:
		return ""
	}
}

// noteResult sums up each result once, and keeps its race in the history or gives it to its screen.
func (f *Flow) noteResult(result *message.Result) {
	v, s := f.Visit, &f.Visit.summary
	recording, err := f.Client.LastReplay()
	fresh := s.Match != v.Client.View().Matches
	if !fresh && v.Outcome != nil {
		v.Outcome.Recording = recording // A store that was slow gives the link late.
		return
	}
	standings, unread := picks.Decode[picks.Standings](result.Data)
	if err = cmp.Or(unread, err); err != nil {
		f.Complain("The results are not whole", err)
	}
	if fresh {
		*s = summary{Match: v.Client.View().Matches, Stage: lobby.StageOf(result.Label)}
	}
	if fresh && v.Match != nil {
		course := sim.CourseOf(v.Match)
		if s.About = wording.Describe(course); result.Label == "" {
			s.Stage = lobby.StageOf(course.Setup.Session.Title())
		}
	}
	o := &Outcome{Recording: recording, Standings: standings, OwnRacers: slices.Clone(v.OwnRacers()), Stage: s.Stage, scores: v.Planned()}
	viewer := verdict.Viewer{Racers: o.OwnRacers, Quote: wording.Isolated}
	if v.Outcome = o; v.Rival != nil {
		viewer.GhostTicks = v.Rival.RaceTicks()
	}
	o.Verdict = o.Stage.Verdict(o.Standings, viewer)
	if shown := cmp.Or(o.Own, o.Winner); shown != nil {
		o.Racer = shown.Racer
	}
	if result.Saved != "" {
		f.noteSave(result.Saved, fresh)
	} else if mine := o.Own; fresh && mine != nil && v.Match != nil && !v.Planned() && !mine.SatOut && f.remember(result, mine) {
		s.About = wording.JoinPresent(s.About, "your best lap here!")
	}
	o.About = wording.JoinPresent(result.Label, s.About, result.Cut)
	o.unkept = o.File != nil && s.Entry.Key != "" && !history.Keeps(f.lasting, s.Entry)
	if finished := f.Claimant().Finished; finished != nil && err == nil && !s.Told {
		s.Told = true
		finished(o)
	}
}

// noteSave keeps a race that is not over from passing for a result.
func (f *Flow) noteSave(id string, fresh bool) {
	if f.Visit.Outcome.Heading = "Race saved"; fresh {
		f.Client.Report(online.Problem{
			Heading: "Race saved", Err: errors.New("to go on, each driver opens this link, or picks the race on the title page"),
			Link: f.Client.PublicLink(online.Link{Code: id}.Path()),
		})
	}
}

// remember adds the race to the history, and reports whether it holds the player's best lap.
func (f *Flow) remember(result *message.Result, mine *verdict.Row) bool {
	o, course := f.Visit.Outcome, sim.CourseOf(f.Visit.Match)
	setup := &course.Setup
	entry := history.Race{
		Key: keyOf(result.Checksum), UnixTime: time.Now().Unix(), ReplayID: o.ID,
		Course: fmt.Sprintf("%s/%s/%x", setup.Class, setup.Track, setup.CustomTrack[:8]), Title: wording.TrackName(course),
		Racer: mine.Racer, Result: mine.Summary(), BestLap: mine.OwnBestLap(),
	}
	if f.Client.Direct() != nil {
		entry.BestLap = 0 // It is the host's word, and a false one would push the true best and its replay out for good.
	}
	if setup.Class.HasVehicles() {
		vehicle := VehicleOf(setup.Driver(mine.Racer).Vehicle).Title
		entry.Course += "/" + vehicle
		entry.Title = wording.JoinPresent(entry.Title, vehicle, result.Label)
	}
	if setup.FlyingStart {
		entry.Course += "/flying"
		entry.Title = wording.JoinPresent(entry.Title, "flying start")
	}
	f.Visit.summary.Entry = entry
	return history.Add(f.lasting, entry, o.File)
}

// VehicleOf describes the vehicle that a driver's picks name.
func VehicleOf(index uint8) sim.VehicleInfo { return (sim.Vehicle(index) % sim.VehicleCount).Info() }

// Share uploads the solo race whose results are on show, for a link. If the player has moved on by then, that comes in
// a dialog.
func (f *Flow) Share() {
	o := f.Visit.Outcome
	f.Client.Upload(o.File, func(id string) {
		if id == "" {
			return
		}
		if f.noteUpload(o.File, id); f.Page() != ResultsPage || f.Visit.Outcome != o {
			f.showLink(route.Replay{ID: id})
		}
	})
}

// noteUpload gives a file's id to the results and to My races, wherever they have that file.
func (f *Flow) noteUpload(file []byte, id string) {
	if v := f.Visit; v != nil && v.Outcome != nil && slices.Equal(v.Outcome.File, file) {
		v.Outcome.ID, f.changed = id, true
	}
	if uploaded, err := replay.Parse(file); err == nil {
		history.Link(f.lasting, keyOf(uploaded.LastChecksum().Sum), id)
	}
}

func keyOf(checksum uint64) string { return strconv.FormatUint(checksum, 16) }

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
		if at := slices.IndexFunc(results, func(r message.Result) bool { return r.Label == stage.Label }); at >= 0 {
			w.Replays[i], _ = f.Client.ReplayOf(results[at]) // Then it does not exist.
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
