package logbook

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
)

// Book is a career with all that led to it. It never changes: each session and contract gives a new one.
type Book struct {
	// Years holds the career as each year ended, or as it stands in the last. The first is before any contract.
	Years []*career.Career
	log   log
}

// log is what a book is made from.
type log struct {
	Terms   career.Terms `msgpack:"terms"`
	Seasons []season     `msgpack:"seasons"`
	// Imported counts the first sessions, which came from a file, and Verified those of them that have been rerun since.
	Imported int `msgpack:"imported"`
	Verified int `msgpack:"verified"`
}

type season struct {
	Team     career.TeamID `msgpack:"team"`
	Sessions []note        `msgpack:"sessions"`
}

// note is how one session went.
type note struct {
	// Order has a byte for each place: the racer, and above racerBits why it retired.
	Order []byte `msgpack:"order"`
	// Replay is empty for a simulated session, which follows from its seed.
	Replay ReplayID `msgpack:"replay"`
}

const racerBits = 5

// ReplayID is the SHA-256 of a replay, in hexadecimal.
type ReplayID string

// IDOf returns that of a replay.
func IDOf(replay []byte) ReplayID { return ReplayID(fmt.Sprintf("%x", sha256.Sum256(replay))) }

// Turn is one session of a career. Its Session counts those before it in its year.
type Turn struct{ Year, Session int }

// New begins a career.
func New(terms career.Terms) (*Book, error) {
	c, err := career.New(terms)
	if err != nil {
		return nil, err
	}
	return &Book{Years: []*career.Career{c}, log: log{Terms: terms}}, nil
}

// Career returns the career as it stands.
func (b *Book) Career() *career.Career { return b.Years[len(b.Years)-1] }

// Sign takes a team's offer.
func (b *Book) Sign(team career.TeamID) (*Book, error) {
	c, err := b.Career().Sign(team)
	if err != nil {
		return nil, err
	}
	next := *b
	next.Years, next.log.Seasons = append(slices.Clip(b.Years), c), append(slices.Clip(b.log.Seasons), season{Team: team})
	return &next, nil
}

// Due returns the turn that comes next while a season is under way.
func (b *Book) Due() Turn { return Turn{b.Career().Year, len(b.Career().Results)} }

// Session returns that of a turn which has been run or is due.
func (b *Book) Session(turn Turn) championship.Session {
	match, _ := b.Years[turn.Year].Match(turn.Session)
	return championship.SessionOf(match, b.log.Terms.Weekend, turn.Session)
}

func (b *Book) note(turn Turn) note { return b.log.Seasons[turn.Year-1].Sessions[turn.Session] }

// With adds the session that is due. Of its results it keeps the order, and who retired and why.
func (b *Book) With(results []sim.Result, replay ReplayID) (*Book, error) {
	return b.withNote(note{orderOf(results), replay})
}

func orderOf(results []sim.Result) (order []byte) {
	for _, result := range results {
		order = append(order, byte(result.Racer))
		if result.Retired {
			order[len(order)-1] |= byte(result.Why) << racerBits
		}
	}
	return order
}

func (b *Book) withNote(n note) (*Book, error) {
	c := b.Career()
	if !c.Racing() {
		return nil, errors.New("no session is due")
	}
	results, err := n.results(c.Results)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.describe(b.Due()), err)
	}
	next := *b
	next.Years, next.log.Seasons = slices.Clone(b.Years), slices.Clone(b.log.Seasons)
	sessions := &next.log.Seasons[c.Year-1].Sessions
	next.Years[c.Year], *sessions = c.With(results), append(slices.Clip(*sessions), n)
	return &next, nil
}

// results takes those of the year so far, since a race starts in the order of the session before.
func (n note) results(earlier [][]sim.Result) ([]sim.Result, error) {
	var seen uint32
	results := make([]sim.Result, min(len(n.Order), sim.MaxRacers))
	for rank := range results {
		racer, why := int(n.Order[rank]&(1<<racerBits-1)), sim.Retirement(n.Order[rank]>>racerBits)
		results[rank], seen = sim.Result{Racer: racer, Place: rank + 1, Retired: why != sim.NotRetired, Why: why}, seen|1<<racer
		if len(earlier) > 0 {
			results[rank].GridPlace = 1 + slices.IndexFunc(earlier[len(earlier)-1], func(r sim.Result) bool { return r.Racer == racer })
		}
	}
	if len(n.Order) != sim.MaxRacers || seen != 1<<sim.MaxRacers-1 {
		return nil, fmt.Errorf("its order does not list each of %d racers once", sim.MaxRacers)
	}
	return results, nil
}

func (b *Book) describe(turn Turn) string {
	return fmt.Sprintf("season %d, %s", turn.Year, b.Session(turn))
}

// turns lists the sessions that have been run.
func (b *Book) turns() (turns []Turn) {
	for i, season := range b.log.Seasons {
		for session := range season.Sessions {
			turns = append(turns, Turn{i + 1, session})
		}
	}
	return turns
}

// Replays lists those of the sessions that were driven.
func (b *Book) Replays() (ids []ReplayID) {
	for _, turn := range b.turns() {
		if id := b.note(turn).Replay; id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// Unverified counts the sessions that came from a file and have not been rerun here, and all that came from it.
func (b *Book) Unverified() (left, imported int) {
	return b.log.Imported - b.log.Verified, b.log.Imported
}

// Replay returns that of a past turn. It runs a simulated session again.
func (b *Book) Replay(turn Turn, read func(ReplayID) ([]byte, error), progress championship.Progress) ([]byte, error) {
	if id := b.note(turn).Replay; id != "" {
		return read(id)
	}
	file, _, err := b.Session(turn).Simulate(b.log.Terms.Name, progress)
	return file, err
}

// Verify reruns the first session that is unverified, and returns the book in which it no longer is.
func (b *Book) Verify(read func(ReplayID) ([]byte, error), progress championship.Progress) (*Book, error) {
	turn := b.turns()[b.log.Verified]
	noted, session := b.note(turn), b.Session(turn)
	var (
		file    []byte
		results []sim.Result
		err     error
	)
	if noted.Replay == "" {
		_, results, err = session.Simulate(b.log.Terms.Name, progress)
	} else if file, err = read(noted.Replay); err == nil {
		results, err = session.Rerun(file, progress)
	}
	if err == nil && !bytes.Equal(orderOf(results), noted.Order) {
		err = errors.New("it does not end in the order that the file gives")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.describe(turn), err)
	}
	next := *b
	next.log.Verified++
	return &next, nil
}
