// Package trials is the racing game's Time trial screen: the daily challenge, a board for each track and vehicle, and the
// card on Results that offers to publish a time. Importing it puts it on the title page.
package trials

import (
	"time"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room/message"
)

// Page is the screen's. Its place is the name of a trial, or empty for the list of them all.
const Page flow.Page = "trials"

func init() {
	flow.Declare(flow.Kind{
		Name: Page, Styles: "trials.css", Open: open,
		Entry: flow.Entry{Group: flow.Alone, Rank: 10, Icon: "clock", Label: "Time trial", Hint: "Boards and a daily challenge"},
	})
}

type screen struct {
	*flow.Flow
	bests bests
	// view is the board that is on show, on its own page or on Results.
	view *view
	// checked is the last visit that was looked at for being a trial.
	checked *flow.Visit
	// clockError is how far the server's clock is ahead of this device's.
	clockError time.Duration
	// remembers is false in a browser that keeps nothing from one visit to the next.
	remembers bool
}

// view is what is known of a board.
type view struct {
	name string
	// outcome is the race whose Results show it, if any.
	outcome *flow.Outcome
	query   board.Query
	// standing is nil until the server has answered.
	standing *board.Standing
	// doing says what is being waited for, and trouble why the last request failed.
	doing, trouble string
}

func open(f *flow.Flow) flow.Screen {
	s := &screen{Flow: f, bests: bests{store: f.Platform().Lasting()}}
	s.remembers = s.bests.last()
	return flow.Screen{
		Node: s.node, Advance: s.advance, Backdrop: s.backdrop, Finished: s.finished, Results: s.results,
		Onward: func() (string, func()) { return "Try again", s.again },
	}
}

// advance claims a race that is the trial's, however it was started: from the menu, or beside a ghost from a replay.
func (s *screen) advance(time.Duration) {
	if v := s.Visit; v != nil && v != s.checked && v.Solo != nil && v.Match != nil {
		s.checked = v
		if to, found := lobby.FindBoard(s.Place(), s.now()); found && to.CheckSpec(v.Match.Spec()) == nil {
			s.Claim(s.Place())
		}
	}
}

func (s *screen) now() time.Time { return time.Now().Add(s.clockError) }

func (s *screen) backdrop() (sim.Setup, core.Assets) {
	trial, found := lobby.FindTrial(s.Place())
	if !found {
		trial = lobby.DailyTrial(s.now())
	}
	setup, _ := lobby.SetupOf(trial.Picks, nil) // A trial's picks are good.
	setup.Bots, setup.Vehicle = sim.Pro, trial.Vehicle
	return setup, nil
}

// look returns the view of a board, which it fetches anew whenever the player has turned to it.
func (s *screen) look(name string, outcome *flow.Outcome) *view {
	if v := s.view; v == nil || v.name != name || v.outcome != outcome {
		s.view = &view{name: name, outcome: outcome}
		if ticks := finishTicks(outcome); ticks > 0 {
			s.view.query.Score = new(int64(ticks))
		}
		s.read(0)
	}
	return s.view
}

func (s *screen) read(skip int) {
	v := s.view
	v.query.Skip = skip
	s.Client.ReadBoard(v.name, v.query, s.await("Fetching the board…"))
}

func (s *screen) publish(file []byte) {
	v := s.view
	v.query.Skip = 0
	s.Client.Publish(v.name, file, s.Settings.Name, s.await("The server is rerunning your race…"))
}

func (s *screen) withdraw() {
	v := s.view
	s.Client.Report(online.Problem{
		Heading: "Withdraw your time?", Err: errWithdrawing, Label: "Withdraw",
		Remedy: func() {
			if v.query.Skip = 0; v == s.view {
				s.Client.Withdraw(v.name, s.await("Withdrawing your time…"))
			}
		},
	})
}

func (s *screen) await(doing string) online.BoardReply {
	v := s.view
	v.doing, v.trouble = doing, ""
	return func(standing board.Standing, err error) {
		if v.doing = ""; err != nil {
			v.trouble = sentence(err)
			return
		}
		v.standing, s.clockError = &standing, time.Until(time.Unix(standing.UnixTime, 0))
	}
}

// drive starts a trial beside the ghost of a replay, unless that is nil.
func (s *screen) drive(trial lobby.Trial, ghost []byte) {
	solo := scene.Solo{Driver: message.Entrant{Name: s.Settings.Name, Picks: trial.Driver(s.Settings.Driver.Livery)}, Picks: trial.Picks, Seed: &trial.Seed}
	if ghost != nil {
		var err error
		if solo.Rival, err = scene.NewGhost(ghost, 0); err != nil {
			s.Say("There is no ghost to race: " + err.Error())
		}
	}
	if s.StartSolo(solo) {
		s.Claim(trial.Name)
		s.view = nil
	}
}

// again keeps the ghost that was being chased, unless the player's own best is now faster.
func (s *screen) again() {
	trial, _ := lobby.FindTrial(s.Visit.Tag)
	best := s.bests.of(trial)
	if rival := s.Visit.Rival; rival != nil && (best.Ticks == 0 || rival.RaceTicks() < best.Ticks) {
		s.Rematch()
	} else {
		s.drive(trial, best.File)
	}
}

// finishTicks returns the time of a trial that the player drove to the end, or else zero.
func finishTicks(o *flow.Outcome) int {
	if o == nil || o.Own == nil || !o.Own.Finished || o.Own.StandInPercent > 0 || o.Own.TakenOnLap > 0 || o.File == nil {
		return 0
	}
	return o.Own.Ticks
}

func (s *screen) finished(o *flow.Outcome) {
	if trial, found := lobby.FindTrial(s.Visit.Tag); found && finishTicks(o) > 0 {
		s.bests.add(trial, best{Ticks: finishTicks(o), File: o.File})
	}
}

// trialOn returns a track's trial in the vehicle that the player last chose.
func (s *screen) trialOn(info track.Info) lobby.Trial {
	return lobby.TrialOn(info, sim.Vehicle(s.Settings.Driver.Vehicle)%sim.VehicleCount)
}
