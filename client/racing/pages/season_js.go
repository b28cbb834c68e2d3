package pages

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room/message"
)

// yieldTime is long enough that the runtime goes back to the browser's event loop.
const yieldTime = 2 * time.Millisecond

var errCancelled = errors.New("cancelled")

// season is the championship that this tab holds.
type season struct {
	// current is nil if there is none, or if the stored one cannot be opened: fault then says why.
	current *championship.Season
	fault   error
	shelf   championship.Shelf
	// unsaved says why the storage does not hold current, and exported is set once a file does.
	unsaved  error
	exported bool

	// open is set while the championship's page is wanted, and drafting while it shows the form for a new one.
	open, drafting bool
	// busy is set during a rerun, of which doing and share tell.
	busy, cancellable, cancelled bool
	doing                        string
	share                        float64
	stale                        bool
}

func (s *season) warning() string {
	if s.unsaved == nil {
		return ""
	}
	return "Not saved: " + s.unsaved.Error() + ". Export the championship before you close this tab."
}

// work runs a long job without holding up the page, and calls done unless the player cancelled it.
func (a *app) work(verb string, cancellable bool, job func(championship.Progress) (*championship.Season, error), done func(*championship.Season, error)) {
	s := &a.season
	s.busy, s.cancellable, s.cancelled, s.doing, s.share, s.stale = true, cancellable, false, verb+"…", 0, true
	progress := func(session championship.Session, share float64) (err error) {
		dom.Exclusive(func() {
			s.doing, s.share = fmt.Sprintf("%s %s…", verb, session), share
			if s.cancelled {
				err = errCancelled
			}
		})
		time.Sleep(yieldTime)
		return err
	}
	dom.Background(func() (*championship.Season, error) { return job(progress) }, func(result *championship.Season, err error) {
		s.busy, s.stale = false, true
		if !errors.Is(err, errCancelled) {
			done(result, err)
		}
		if a.page == resultsPage {
			a.showResults()
		}
		a.refresh()
		if a.page == championshipPage || a.page == resultsPage {
			a.focusPage()
		}
	})
}

// openSeason turns to the championship, and calls then once this tab has what the storage holds.
func (a *app) openSeason(then func()) {
	s := &a.season
	s.open, s.drafting, s.stale = true, false, true
	if s.busy || s.unsaved != nil || !s.shelf.Changed() {
		then()
	} else {
		a.work("Verifying", false, s.shelf.Load, func(loaded *championship.Season, err error) {
			s.current, s.fault = loaded, err
			then()
		})
	}
	a.showAddress()
	a.refresh()
}

// hold makes a season this tab's, and stores it with store.
func (s *season) hold(next *championship.Season, store func(*championship.Season) error) {
	s.current, s.fault, s.unsaved = next, nil, store(next)
	s.exported, s.drafting, s.stale = false, false, true
}

// replaceSeason asks first if there is anything to lose.
func (a *app) replaceSeason(next *championship.Season) {
	s := &a.season
	replace := func() { s.hold(next, s.shelf.Replace) }
	if s.fault == nil && !s.shelf.Changed() && (s.current == nil || len(s.current.Replays) == 0) {
		replace()
		return
	}
	a.offer("Replace the championship?", errors.New("This browser keeps one, and the one that it has now will be gone. Export it first if you may want it back."), "Replace it", replace)
}

func (a *app) saveSeasonAgain() {
	if s := &a.season; s.shelf.Changed() {
		a.replaceSeason(s.current)
	} else {
		s.hold(s.current, s.shelf.Keep)
	}
}

func (a *app) beginSeason() {
	form := dom.ID("season-form")
	race := picks.Race{Class: sim.CircuitClass.String(), Laps: int(form.Field("laps").Number()), Minutes: int(form.Field("minutes").Number())}
	readForm(form, map[string]*bool{"tyres": &race.Tyres, "rain": &race.Rain, "reset": &race.Reset, "assist": &race.Assist},
		map[string]*string{"bots": &race.Bots, "format": &race.Format})
	terms := weekend.Championship{Seed: rand.Uint64()}
	for _, round := range form.FindAll(`[name="round"]:checked`) {
		terms.Calendar = append(terms.Calendar, round.Text())
	}
	var begun *championship.Season
	setup, err := lobby.SetupOf(race, nil)
	if err == nil {
		setup.Track, setup.Vehicle = "", sim.Vehicle(form.Field("vehicle").Number())
		setup.Drivers = []sim.Driver{{Livery: a.settings.Driver.Livery, Vehicle: uint8(setup.Vehicle)}}
		terms.Weekend, _ = lobby.WeekendOf(race, setup)
		begun, err = championship.New(cmp.Or(fmt.Sprintf("%.20s", a.settings.Name), "Player"), terms)
	}
	if err != nil {
		a.complain("The championship cannot begin", err)
		return
	}
	a.replaceSeason(begun)
}

func (a *app) importSeason(name string, file []byte) {
	if a.visit != nil {
		a.toast("Leave the room to open a championship.")
		return
	}
	if a.season.busy {
		a.toast("The championship is busy. Try again in a moment.")
		return
	}
	a.screening = nil
	open := func(progress championship.Progress) (*championship.Season, error) {
		return championship.Open(file, progress)
	}
	a.openSeason(func() {
		a.work("Verifying", true, open, func(opened *championship.Season, err error) {
			if err != nil {
				a.complain("The championship was not imported", fmt.Errorf("%s: %w", name, err))
				return
			}
			a.replaceSeason(opened)
		})
	})
}

func (a *app) exportSeason() {
	s := &a.season
	if s.current == nil {
		dom.Download("retick-unreadable"+championship.Extension, s.shelf.File())
		return
	}
	dom.Download("retick-championship"+championship.Extension, s.current.File())
	s.exported = true
}

// driveSeason starts the session that is due.
func (a *app) driveSeason() {
	session, _ := a.season.current.Next()
	session = session.InTrim(a.settings.Driver.Trim)
	car := session.Setup.Driver(championship.Player)
	driver := picks.Driver{Livery: car.Livery, Vehicle: car.Vehicle, Trim: car.Trim}
	a.startSolo(scene.Solo{Driver: message.Entrant{Name: a.season.current.Name, Picks: picks.Encode(driver)}, Lobby: session.Lobby()})
}

func (a *app) skipSeasonToRace() {
	s := &a.season
	a.work("Running", true, s.current.SkipToRace, func(next *championship.Season, err error) {
		if err != nil {
			a.complain("The sessions could not be run", err)
			return
		}
		s.hold(next, s.shelf.Keep)
	})
}

// recordSession adds the session that has just been driven.
func (a *app) recordSession(file []byte) {
	s, before := &a.season, a.season.current
	add := func(progress championship.Progress) (*championship.Season, error) { return before.With(file, progress) }
	a.work("Saving", false, add, func(next *championship.Season, err error) {
		if err != nil {
			a.complain("The session does not count", err)
			return
		}
		s.hold(next, s.shelf.Keep)
	})
}

// onwardInSeason goes from a session's results to the next of its round, or after the race to the standings.
func (a *app) onwardInSeason() {
	if _, _, due := a.season.weekendAfter(a.visit); due {
		a.driveSeason()
	} else {
		a.leave()
	}
}

// weekendAfter returns the sessions of the round that a visit has a result in, and the next if there is one.
// It gives the visit their replays.
func (s *season) weekendAfter(v *visit) (stages []lobby.Stage, next lobby.Stage, due bool) {
	stages = s.current.Stages()
	at := v.seasonSession % len(stages)
	for i, file := range slices.Concat(s.current.Replays[v.seasonSession-at:v.seasonSession], [][]byte{v.outcome.file}) {
		v.earlier[i] = recording{file: file}
	}
	if at+1 == len(stages) {
		return stages, next, false
	}
	return stages, stages[at+1], true
}
