package paddock

import (
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/job"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/transport/room"
)

// sessionName is how a sentence speaks of a session.
func sessionName(session championship.Session) string {
	return wording.Either(session.Stage.Session.Timed(), strings.ToLower(session.Stage.Label), "the race")
}

// dueTag names the session that is due, among those of all careers. It is empty if none is.
func (s *screen) dueTag() string {
	if b := s.book(); b != nil && b.Career().Racing() {
		return fmt.Sprint(b.Career().Seed, b.Career().Team(), b.Due())
	}
	return ""
}

func (s *screen) drive() {
	b := s.book()
	s.DriveSession(b.Session(b.Due()), b.Career().Name, s.dueTag())
}

func (s *screen) lobby(tag string) (room.Lobby, bool) {
	if tag != s.dueTag() {
		return nil, false
	}
	return s.book().Session(s.book().Due()).InTrim(s.Settings.Driver.Trim).Lobby(), true
}

// finished notes the session that has just been driven.
func (s *screen) finished(o *flow.Outcome) {
	if s.Visit.Tag != s.dueTag() || s.Visit.Client.View().Result().Cut != "" {
		s.Complain("The session does not count", errors.New("It was not run to its end, or is no longer the one that is due."))
		return
	}
	results := make([]sim.Result, len(o.Standings))
	for rank, standing := range o.Standings {
		results[rank] = sim.Result{Racer: standing.Racer, Retired: standing.Retired, Why: sim.RetirementNamed(standing.Why)}
	}
	next, err := s.book().With(results, logbook.IDOf(o.File))
	if err != nil {
		s.Complain("The session does not count", err)
		return
	}
	s.shelf.Keep(next, o.File)
}

// midRound reports whether a round has begun and not ended.
func midRound(c *career.Career) bool { return len(c.Results)%len(c.Weekend.Sessions()) > 0 }

func (s *screen) onward() (label string, press func()) {
	b := s.book()
	switch {
	case b != nil && midRound(b.Career()):
		return "On to " + sessionName(b.Session(b.Due())), s.drive
	case b != nil && !b.Career().Racing():
		return "The season's end", s.leaveToOverview
	default:
		return "Standings", s.leaveToOverview
	}
}

func (s *screen) leaveToOverview() {
	s.Leave()
	s.SetPlace("")
}

func (s *screen) resultsCard(*flow.Outcome) ui.Node {
	b := s.book()
	if b == nil || b.Career().Year == 0 {
		return ui.Node{}
	}
	return ui.New("div.contents", s.warning(), ui.If(!midRound(b.Career()), ui.New("div.card.wide", goals(b.Career()))))
}

// askToSimulate guards the rest of the season against a stray press.
func (s *screen) askToSimulate(rounds, until int) {
	asked := s.dueTag()
	s.Client.Report(online.Problem{
		Heading: "Simulate the whole season?", Label: "Simulate it",
		Err: fmt.Errorf("A bot will drive your car in the %d rounds that are left. You can stop it, but what it has driven stands.", rounds),
		Remedy: func() {
			// Another tab may have moved the career on behind the question.
			if s.dueTag() == asked && !s.work.Busy() {
				s.simulate(len(s.book().Career().Results), until)
			}
		},
	})
}

// simulate has bots run the year's sessions from one count of them to another. Each is kept as it ends, so to stop loses little.
func (s *screen) simulate(from, until int) {
	b := s.book()
	turn := b.Due()
	session := b.Session(turn)
	doing := fmt.Sprintf("Simulating %s…", session)
	shareAt := func(share float64) float64 { return (float64(turn.Session-from) + share) / float64(until-from) }
	job.Start(&s.work, job.Progress{Doing: doing, Share: shareAt(0), Cancellable: true}, func(report job.Report) (*logbook.Book, error) {
		_, results, err := session.Simulate(b.Career().Name, func(_ championship.Session, share float64) error { return report(doing, shareAt(share)) })
		if err != nil {
			return nil, err
		}
		return b.With(results, "")
	}, func(next *logbook.Book, err error) {
		if err != nil {
			s.Complain("The session could not be simulated", err)
		} else if s.keepAfter(b, next) && turn.Session+1 < until {
			s.simulate(from, until)
		}
	})
}

// keepAfter keeps the book that work has made of another, unless that one has been replaced in the meantime.
func (s *screen) keepAfter(before, next *logbook.Book) bool {
	if s.shelf.Book == before {
		s.shelf.Keep(next)
	}
	return s.shelf.Book == next
}

// watch opens the theatre on a past session. One that was simulated is run again.
func (s *screen) watch(turn logbook.Turn) {
	b, read := s.book(), s.shelf.Reader()
	const doing = "Getting the replay…"
	job.Start(&s.work, job.Progress{Doing: doing, Cancellable: true}, func(report job.Report) ([]byte, error) {
		return b.Replay(turn, read, func(_ championship.Session, share float64) error { return report(doing, share) })
	}, func(file []byte, err error) {
		if err != nil {
			s.Complain("The session cannot be watched", err)
			return
		}
		s.Watch(online.Recording{File: file}, route.Replay{Racer: championship.Player + 1})
	})
}

func (s *screen) sign(team career.TeamID) {
	next, err := s.book().Sign(team)
	if err != nil {
		s.Complain("The offer no longer stands", err)
		return
	}
	s.shelf.Keep(next)
}
