package server

// A fatal error in one room's rules, such as a stack overflow, ends the whole process, and would end each server that
// brought the room back. So a room keeps notes in the store, where they move with it:
//
//   - Before a call that may be fatal it notes the call, and afterwards it clears the note. Whoever finds the note
//     still there counts a crash against the room, and two of them set it aside, or five in the lobby's calls.
//   - A tick cannot wait for the store, so there the note is written only when the watchdog sees memory run away.
//   - A match that has crashed a server, or has come back twice from the same place, gets a trial before it goes on.
//
// A kill or a power cut leaves a note only by chance, and so costs no room.

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const (
	maxCrashes = 2
	// maxLobbyDeaths is for deaths in a call to the lobby that gave no other sign. Its notes take far longer to store
	// than the call does to run, and it comes just after a start, so kills too can fall in it several times running.
	maxLobbyDeaths = 5
	// notePatience is how long a call waits for its note to be stored.
	notePatience = time.Second
)

var errFault = &transport.Refusal{Cause: message.Failed, Message: "The game hit a fault, and this room has ended."}

// riskyCall names what a room was doing when its server died.
type riskyCall string

const (
	runawayCall riskyCall = "a call whose memory ran away"
	trialCall   riskyCall = "the trial of its match"
	planCall    riskyCall = "the start of a match"
	resultsCall riskyCall = "the lobby's Results"
)

// notes are the file store.Notes.
type notes struct {
	// Recovered is set at each recovery, with where the match then was.
	Recovered bool      `msgpack:"recovered"`
	Journal   string    `msgpack:"journal"`
	Tick      core.Tick `msgpack:"tick"`

	During  riskyCall   `msgpack:"during"`
	Crashes []riskyCall `msgpack:"crashes"`
	// SetAsideAt is in Unix seconds. The notes outlast the room, to tell players who are still dialling.
	SetAsideAt int64 `msgpack:"set_aside_at"`
}

// damning reports whether the deaths are too many to have been kills.
func (n notes) damning() bool {
	crashes := 0
	for _, call := range n.Crashes {
		if call != planCall && call != resultsCall {
			crashes++
		}
	}
	return crashes >= maxCrashes || len(n.Crashes) >= maxLobbyDeaths
}

// faults is a runner's share of all this.
type faults struct {
	noting sync.Mutex
	notes  notes
}

// note changes the notes. A store that fails or hangs stops nothing.
func (r *runner) note(change func(*notes)) {
	r.noting.Lock()
	change(&r.notes)
	r.noting.Unlock()
	r.withLease(notePatience, r.writeNotes)
}

func (r *runner) writeNotes(ctx context.Context) error {
	r.noting.Lock()
	data, err := wire.Marshal(&r.notes)
	r.noting.Unlock()
	if err != nil {
		return err
	}
	return r.lease.Replace(ctx, store.Notes, data)
}

// withLease takes a turn among the room's own writes, and waits only so long for the work to be done.
func (r *runner) withLease(patience time.Duration, work func(context.Context) error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := r.withStore(work); err != nil && !errors.Is(err, store.ErrLeaseLost) {
			r.server.storeFailed("cannot keep the notes of room "+r.code, err)
		}
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}

// risk notes a call, and returns what to do once the process has survived it.
func (r *runner) risk(call riskyCall) (survived func()) {
	r.note(func(n *notes) { n.During = call })
	return func() {
		r.note(func(n *notes) {
			n.During = ""
			// The call is sound, so an earlier death in it was a kill that chanced to come then.
			if len(n.Crashes) > 0 && n.Crashes[0] == call {
				n.Crashes = nil
			}
		})
	}
}

func (r *runner) suspect(runaway bool) {
	r.note(func(n *notes) {
		if runaway && n.During != trialCall {
			n.During = runawayCall
		} else if !runaway && n.During == runawayCall {
			n.During = ""
		}
	})
}

// supervise runs the room until it ends or is stuck.
func (r *runner) supervise(run func(*watch)) {
	err := r.server.supervise(r.server.limits.StepTime, r.suspect, run)
	if errors.As(err, new(*faultError)) {
		r.farewell = r.condemn(err)
	} else if err != nil {
		r.server.report(r.code, err)
	}
}

// condemn ends a room for good, and keeps its files for the game's author.
func (r *runner) condemn(cause error) *transport.Refusal {
	s := r.server
	s.metrics.setAside.Inc()
	s.logLater(slog.LevelError, "a room was set aside", "room", r.code, "error", cause, "stack", stackOf(cause))
	r.noting.Lock()
	r.notes = notes{SetAsideAt: time.Now().Unix()}
	r.noting.Unlock()
	r.withLease(storeTime, func(ctx context.Context) error {
		// A full disk takes no notes, but files can still be moved on it.
		return errors.Join(r.writeNotes(ctx), r.retireRecord(ctx), r.moveAside(ctx, r.journal))
	})
	return errFault
}

// retireRecord sets the record aside, unless it has results that are stored nowhere else. A later sweep tries again.
func (r *runner) retireRecord(ctx context.Context) error {
	if err := r.reportRemains(ctx); err != nil {
		return err
	}
	return r.moveAside(ctx, store.Record)
}

func (r *runner) moveAside(ctx context.Context, name string) error {
	if err := r.lease.SetAside(ctx, name); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

// readNotes begins a recovery. It returns errFault for a room that was set aside lately.
func (r *runner) readNotes(ctx context.Context) error {
	data, err := r.lease.Read(ctx, store.Notes)
	if err != nil && !errors.Is(err, store.ErrNotFound) && !damaged(err) {
		return err
	}
	if err != nil || wire.Unmarshal(data, &r.notes) != nil {
		r.notes = notes{}
	}
	if r.notes.During != "" {
		r.notes.During, r.notes.Crashes = "", append(r.notes.Crashes, r.notes.During)
	}
	switch at := r.notes.SetAsideAt; {
	case at == 0:
		return nil
	case time.Since(time.Unix(at, 0)) < r.server.limits.Room.EmptyTime:
		return errFault
	}
	if err := r.withStore(r.retireRecord); err != nil {
		return err
	}
	return r.server.discard(ctx, r, nil)
}

// revive is room.Restore for a room that may be what ended its last server. It returns errFault if it sets it aside.
func (r *runner) revive(record, journal []byte, saved bool) (*room.Room, error) {
	s, last := r.server, r.notes
	if last.damning() {
		return nil, r.condemn(fmt.Errorf("one server died during %s, and another during %s", last.Crashes[0], last.Crashes[1]))
	}
	frames := journal
	if saved {
		frames = room.SavedJournal(journal)
	}
	tick, tickRate, patience := s.measureRerun(frames)
	r.note(func(n *notes) { n.Recovered, n.Journal, n.Tick = true, r.journal, tick })

	samePlace := last.Recovered && last.Journal == r.journal && tick < last.Tick+core.Tick(trialSeconds*tickRate)
	if frames != nil && (samePlace || len(last.Crashes) > 0) {
		done, err := r.try(job{Kind: trialJob, Replay: frames, Limit: patience})
		defer done()
		if err != nil {
			return nil, err
		}
	}

	config := s.roomConfig(r.code)
	if config.Lobby == nil {
		config.Lobby = room.DefaultLobby{Rules: config.Rules}
	}
	config.Lobby = notedLobby{config.Lobby, r}
	var revived *room.Room
	var unrestored error
	err := s.supervise(patience, r.suspect, func(w *watch) {
		w.enter()
		made, err := room.Restore(config, record, journal, time.Now())
		w.leave()
		revived, unrestored = made, err
	})
	if errors.As(err, new(*faultError)) {
		return nil, r.condemn(err)
	}
	if err != nil {
		s.report(r.code, err)
		return nil, errors.New("restoring it caused a panic")
	}
	return revived, unrestored
}

// measureRerun gives a journal as long as it took to play, since its frames were once stepped that fast.
func (s *Server) measureRerun(journal []byte) (ticks core.Tick, tickRate int, patience time.Duration) {
	tickRate = core.DefaultTickRate
	if parsed, err := replay.Parse(journal); err == nil {
		ticks, tickRate = parsed.Ticks, parsed.Spec.TicksPerSecond()
	}
	return ticks, tickRate, s.limits.StepTime + time.Duration(ticks)*time.Second/time.Duration(tickRate)
}

// notedLobby notes the calls that a recovered room makes unasked, and so would make again after every crash.
type notedLobby struct {
	room.Lobby
	runner *runner
}

func (l notedLobby) Plan(draft room.Draft) (room.Plan, error) {
	defer l.runner.risk(planCall)()
	return l.Lobby.Plan(draft)
}

func (l notedLobby) Results(match *core.Match) ([]byte, error) {
	defer l.runner.risk(resultsCall)()
	return l.Lobby.Results(match)
}
