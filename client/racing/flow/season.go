package flow

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/job"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// Season is the championship that a tab holds.
type Season struct {
	// Job is the rerun that is under way, if any.
	job.Job
	// Current is nil if there is none, or if the stored one cannot be opened: Fault then says why.
	Current *championship.Season
	Fault   error
	// Unsaved says why the storage does not hold Current.
	Unsaved error

	shelf championship.Shelf
	// exported is set once a file holds Current.
	exported bool
	// offered is a file to import once the stored season has been read.
	offered func()
}

// Warning says what would be lost, if anything.
func (s *Season) Warning() string {
	if s.Unsaved == nil {
		return ""
	}
	return "Not saved: " + s.Unsaved.Error() + ". Export the championship before you close this tab."
}

func (f *Flow) wouldLoseSeason() bool {
	s := &f.Season
	return s.Unsaved != nil && !s.exported || s.Busy() && f.InSeason()
}

// work runs a long job without holding up the page. A later Advance calls done, unless the player cancelled it.
func (f *Flow) work(verb string, cancellable bool, run func(championship.Progress) (*championship.Season, error), done func(*championship.Season, error)) {
	f.changed = true
	job.Start(&f.Season.Job, job.Progress{Doing: verb + "…", Cancellable: cancellable}, func(report job.Report) (*championship.Season, error) {
		return run(func(session championship.Session, share float64) error {
			return report(fmt.Sprintf("%s %s…", verb, session), share)
		})
	}, done)
}

func (f *Flow) finishWork() {
	if f.Season.Finish() {
		f.changed = true
	}
	if offered := f.Season.offered; offered != nil && !f.Season.Busy() {
		f.Season.offered = nil
		offered()
	}
}

const draftPlace = "new"

func init() {
	Declare(Kind{
		Name: ChampionshipPage, Entry: Entry{Alone, 20, "cup", "Championship", "One season of weekends"},
		Open: (*Flow).openSeason, Holds: championship.IsSave, Extension: championship.Extension,
	})
}

// loadSeason reports whether the storage has another season than this tab, which it then begins to read.
func (f *Flow) loadSeason() bool {
	s := &f.Season
	if s.Busy() || s.Unsaved != nil || !s.shelf.Changed() {
		return false
	}
	f.work("Verifying", false, s.shelf.Load, func(loaded *championship.Season, err error) {
		if loaded == nil && err == nil && s.Current != nil {
			f.holdSeason(s.Current, s.shelf.Keep) // The storage was cleared, so this tab has the only copy.
		} else {
			s.Current, s.Fault = loaded, err
		}
	})
	return true
}

// followOtherTab reports whether another tab has saved the season, and then shows that one. A session that went on from
// this tab's could not be saved.
func (f *Flow) followOtherTab() bool {
	if !f.loadSeason() {
		return false
	}
	f.Leave()
	f.Say("The saved championship has changed, and has been read again.")
	return true
}

func (f *Flow) openSeason() Screen {
	f.loadSeason()
	return Screen{
		OpenFile: f.importSeason, Loading: f.Season.Busy, Lobby: f.seasonLobby, Finished: f.recordSession, Results: f.seasonResults, Onward: f.onwardInSeason,
	}
}

// seasonLobby takes a tag, which counts the sessions before the one that it is for.
func (f *Flow) seasonLobby(tag string) (room.Lobby, bool) {
	season := f.Season.Current
	if season == nil || tag != strconv.Itoa(len(season.Replays)) {
		return nil, false
	}
	session, due := season.Next()
	return session.InTrim(f.Settings.Driver.Trim).Lobby(), due
}

// InSeason reports whether the tab is in a session of the championship.
func (f *Flow) InSeason() bool {
	return f.Visit != nil && f.Visit.Tag != "" && f.lastStop().screen == ChampionshipPage
}

// DraftSeason shows the form for a new championship.
func (f *Flow) DraftSeason() { f.Show(ChampionshipPage, draftPlace) }

// DraftingSeason reports whether that form has been asked for.
func (f *Flow) DraftingSeason() bool { return f.lastStop() == stop{ChampionshipPage, draftPlace} }

// holdSeason makes a season this tab's, and stores it with store.
func (f *Flow) holdSeason(next *championship.Season, store func(*championship.Season) error) {
	s := &f.Season
	s.Current, s.Fault, s.Unsaved = next, nil, store(next)
	if s.exported, f.changed = false, true; f.DraftingSeason() {
		f.Back()
	}
}

// replaceSeason asks first if there is anything to lose.
func (f *Flow) replaceSeason(next *championship.Season) {
	s := &f.Season
	replace := func() { f.holdSeason(next, s.shelf.Replace) }
	if s.Fault == nil && !s.shelf.Changed() && (s.Current == nil || len(s.Current.Replays) == 0) {
		replace()
		return
	}
	f.AskToReplace("championship", s.shelf.Changed(), replace)
}

// AskToReplace asks before a kind of save takes the place of the one that the browser has, which may be another tab's.
func (f *Flow) AskToReplace(kind string, overtaken bool, replace func()) {
	advice := "If you may want it back, close this and press Export."
	if overtaken {
		advice = "Another tab has saved it. If you may want it back, export it there first."
	}
	f.Client.Report(online.Problem{
		Heading: "Replace the " + kind + "?", Label: "Replace it", Remedy: replace,
		Err: errors.New("This browser keeps one, and the one that it has now will be gone. " + advice),
	})
}

// SaveSeasonAgain tries the storage once more.
func (f *Flow) SaveSeasonAgain() {
	if s := &f.Season; s.shelf.Changed() {
		f.replaceSeason(s.Current)
	} else {
		f.holdSeason(s.Current, s.shelf.Keep)
	}
}

// NewSeed draws a championship's or a career's seed from where rooms draw theirs, which a test can fix.
func NewSeed() uint64 {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // It cannot fail.
	return binary.LittleEndian.Uint64(seed[:])
}

// BeginSeason makes a new championship from the picks for its weekends, the player's vehicle and the ids of its tracks.
func (f *Flow) BeginSeason(race picks.Race, vehicle sim.Vehicle, calendar []string) {
	race.Class = sim.CircuitClass.String()
	terms := weekend.Championship{Seed: NewSeed(), Calendar: calendar}
	var begun *championship.Season
	setup, err := lobby.SetupOf(race, nil)
	if err == nil {
		setup.Track, setup.Vehicle = "", vehicle
		setup.Drivers = []sim.Driver{{Livery: f.Settings.Driver.Livery, Vehicle: uint8(setup.Vehicle)}}
		terms.Weekend, _ = lobby.WeekendOf(race, setup)
		begun, err = championship.New(cmp.Or(room.CleanName(f.Settings.Name), "Player"), terms)
	}
	if err != nil {
		f.Complain("The championship cannot begin", err)
		return
	}
	f.replaceSeason(begun)
}

func (f *Flow) importSeason(name string, file []byte) {
	if f.Season.offered != nil || f.Season.Progress().Cancellable {
		f.Say("The championship is busy. Try again in a moment.")
		return
	}
	open := func(progress championship.Progress) (*championship.Season, error) {
		return championship.Open(file, progress)
	}
	f.Season.offered = func() {
		f.work("Verifying", true, open, func(opened *championship.Season, err error) {
			if err != nil {
				f.Complain("The championship was not imported", fmt.Errorf("%s: %w", name, err))
				return
			}
			f.replaceSeason(opened)
		})
	}
}

// ExportSeason returns the championship as a file, or what the storage holds if that cannot be opened.
func (f *Flow) ExportSeason() (name string, file []byte) {
	s := &f.Season
	if s.Current == nil {
		return "retick-unreadable" + championship.Extension, s.shelf.File()
	}
	s.exported = true
	return "retick-championship" + championship.Extension, s.Current.File()
}

// DriveSeason starts the session that is due.
func (f *Flow) DriveSeason() {
	if f.followOtherTab() {
		return
	}
	session, _ := f.Season.Current.Next()
	f.DriveSession(session, f.Season.Current.Name, strconv.Itoa(len(f.Season.Current.Replays)))
}

// DriveSession starts a session in the player's own setup, and claims it with a tag.
func (f *Flow) DriveSession(session championship.Session, name, tag string) {
	session = session.InTrim(f.Settings.Driver.Trim)
	car := session.Setup.Driver(championship.Player)
	driver := picks.Driver{Livery: car.Livery, Vehicle: car.Vehicle, Trim: car.Trim, Compound: uint8(car.Compound)}
	if f.StartSolo(scene.Solo{Driver: message.Entrant{Name: name, Picks: picks.Encode(driver)}, Lobby: session.Lobby()}) {
		f.Claim(tag)
	}
}

// SkipSeasonToRace has bots run the rest of the round's timed sessions.
func (f *Flow) SkipSeasonToRace() {
	if f.followOtherTab() {
		return
	}
	s := &f.Season
	f.work("Running", true, s.Current.SkipToRace, func(next *championship.Season, err error) {
		if err != nil {
			f.Complain("The sessions could not be run", err)
			return
		}
		f.holdSeason(next, s.shelf.Keep)
	})
}

// recordSession adds the session that has just been driven.
func (f *Flow) recordSession(o *Outcome) {
	s, before := &f.Season, f.Season.Current
	add := func(progress championship.Progress) (*championship.Season, error) {
		return before.With(o.File, progress)
	}
	f.work("Saving", false, add, func(next *championship.Season, err error) {
		if err != nil {
			f.Complain("The session does not count", err)
			return
		}
		f.holdSeason(next, s.shelf.Keep)
	})
}

// seasonResults offers the export that the warning advises.
func (f *Flow) seasonResults(*Outcome) ui.Node {
	export := parts.Button("", "download", "Export", func() { f.Download(f.ExportSeason()) })
	return ui.If(f.Season.Warning() != "", ui.New("div.card.warning", ui.Text("p", f.Season.Warning()), export))
}

// onwardInSeason goes from a session's results to the next of its round, or after the race to the standings.
func (f *Flow) onwardInSeason() (label string, press func()) {
	w := f.Weekend()
	label, press = wording.Either(w.Due, w.Onward(), "Standings"), f.Leave
	if f.Season.Busy() {
		press = nil
	} else if w.Due {
		press = f.DriveSeason
	}
	return label, press
}

// weekendAfter returns the round that a visit has a result in. There is none if a reload has brought in another tab's
// season, which stands elsewhere.
func (s *Season) weekendAfter(v *Visit) Weekend {
	before, _ := strconv.Atoi(v.Tag) // DriveSeason wrote it.
	if s.Current == nil || len(s.Current.Replays) < before || len(s.Current.Replays) > before+1 {
		return Weekend{}
	}
	w := Weekend{Stages: s.Current.Stages()}
	w.Replays = make([]online.Recording, len(w.Stages))
	at := before % len(w.Stages)
	for i, file := range slices.Concat(s.Current.Replays[before-at:before], [][]byte{v.Outcome.File}) {
		w.Replays[i].File = file
	}
	if w.Due = at+1 < len(w.Stages); w.Due {
		w.Next = w.Stages[at+1]
	}
	return w
}
