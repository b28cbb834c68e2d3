package soak

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

const (
	// DefaultTicks is the length of a soak that names none.
	DefaultTicks = 3600
	// MaxTicks leaves room in the replay for the time that converging takes.
	MaxTicks = replay.MaxTicks / 2
)

// Options describes one soak. The zero value is a minute of rollback on a perfect network.
type Options struct {
	// Seed decides the generated inputs and every fault.
	Seed uint64
	// Ticks is how long to play, unless the match ends sooner. With Chaos it is how long the faults last.
	Ticks core.Tick
	Mode  rollback.Mode
	Delay rollback.Delay
	// Network is each direction of each player's connection. If it has a speed, a late joiner is tried too.
	Network netsim.Conditions
	// SlowLatency, if set, replaces the latency of seat 0.
	SlowLatency time.Duration
	// Trace gives the inputs. Without one they are generated.
	Trace *Trace
	// Command, if set, is asked once a tick for each player's seat, with the state that the player sees. It returns one
	// of the game's commands, or nil. Without it there are only the random bytes that Chaos sends.
	Command func(match *core.Match, seat int, luck *core.Rand) []byte
	Chaos   bool
	// Progress, if set, is called about once a virtual second. An error from it ends the soak.
	Progress func(done, total core.Tick) error
}

// Report is what a soak found.
type Report struct {
	// Converged means that every seat could play, and that the host, every session and the replay agreed. If not,
	// Failure says what went wrong.
	Converged bool   `json:"converged"`
	Failure   string `json:"failure,omitempty"`
	// Desyncs counts those that sessions reported. Any but the injected ones fail the soak.
	Desyncs         int `json:"desyncs"`
	InjectedDesyncs int `json:"injected_desyncs"`
	// Faults counts, by name, what chaos did.
	Faults map[string]int `json:"faults,omitempty"`
	// Ticks is the number of frames sealed while the figures were taken.
	Ticks core.Tick `json:"ticks"`
	// Commands counts those that were sealed.
	Commands int `json:"commands"`
	// Players has one entry a seat, with the figures of the session that had it at the end.
	Players []Player `json:"players"`
	// LateJoin is set if the network has a speed, and there was no chaos.
	LateJoin *LateJoin `json:"late_join,omitempty"`
	// Replay is the match as a .rtk file.
	Replay []byte `json:"-"`
}

// Player holds the figures of one seat's connection. Bytes are payload, from the first frame on.
type Player struct {
	UpBytesPerSecond   int   `json:"up_bytes_per_s"`
	DownBytesPerSecond int   `json:"down_bytes_per_s"`
	StalledTicks       int64 `json:"stalled_ticks"`
	LateInputs         int64 `json:"late_inputs"`
	AwayTicks          int64 `json:"away_ticks"`
	InputDelay         int   `json:"input_delay"`
	Rewinds            int64 `json:"rollbacks"`
	RewindDepthP50     int   `json:"rollback_depth_p50"`
	RewindDepthP99     int   `json:"rollback_depth_p99"`
}

const (
	// settleLimit is how long a start, or the agreement at the end, may take.
	settleLimit = time.Minute
	// generatedTicks is the length at which generated inputs repeat.
	generatedTicks = 7200
	// commandStream is one that no game is likely to draw from.
	commandStream = ^uint64(1)
)

// soak is one run.
type soak struct {
	rules   *core.Rules
	spec    core.Spec
	options Options
	// first is the match at tick 0, which every session starts from.
	first *core.Match

	network     *netsim.Network
	hostOptions rollback.HostOptions
	machines    []*machine
	journal     bytes.Buffer
	writer      *replay.Writer
	// truth has the host's checksums, for each epoch.
	truth    []map[core.Tick]uint64
	commands commandLedger
	movement movementLedger
	luck     core.Rand
	// awayTicks counts, by seat, the frames in which it was sealed as away.
	awayTicks [core.MaxSeats]int64
	// settling is set once play is over, and the machines are left to agree.
	settling bool
	// mend, if set, is called between stretches of time while they do.
	mend func() error

	report Report
	// fault is the first broken promise that a callback saw.
	fault error
}

// Run soaks one match, with a player in every seat. An error means that the soak could not be run, or was stopped by
// Progress; a game or netcode that fails it gives a report that has not converged.
func Run(rules *core.Rules, spec core.Spec, options Options) (*Report, error) {
	first, err := rules.Start(spec)
	if err != nil {
		return nil, err
	}
	options.Ticks = cmp.Or(options.Ticks, DefaultTicks)
	if options.Ticks < 0 || options.Ticks > MaxTicks {
		return nil, fmt.Errorf("a soak lasts from 1 to %d ticks, not %d", MaxTicks, options.Ticks)
	}
	if options.Trace == nil {
		options.Trace = GenerateTrace(first.InputLayout(), spec.Seats, min(int(options.Ticks), generatedTicks), options.Seed)
	}
	s := &soak{rules: rules, spec: spec, options: options, first: first, luck: core.NewRand(options.Seed, commandStream)}
	s.movement = newMovementLedger(first.InputLayout(), spec.Seats)
	s.report.Players = make([]Player, spec.Seats)
	s.hostOptions = rollback.HostOptions{Mode: options.Mode, Players: rollback.FirstSeats(spec.Seats), OnSeal: s.record}
	if s.writer, err = replay.NewWriter(&s.journal, first); err != nil {
		return nil, err
	}
	if options.Chaos {
		err = newChaos(s).play()
	} else if err = s.playSteadily(); err == nil {
		err = s.checkSeatsPlayed()
	}
	if err == nil && !options.Chaos && options.Network.Kbits > 0 {
		err = s.joinLate()
	}
	if stopped := (stoppedError{}); errors.As(err, &stopped) {
		return nil, stopped.cause
	}
	if err == nil {
		err = s.converge()
	}
	if s.report.Converged = err == nil; err != nil {
		s.report.Failure = err.Error()
		_ = s.writer.Flush() // the last frames are the likeliest cause; the failure above is the one to tell
	}
	s.report.Replay = s.journal.Bytes()
	return &s.report, nil
}

// stoppedError carries an error that is no failure of the game's.
type stoppedError struct{ cause error }

func (e stoppedError) Error() string { return e.cause.Error() }

func (s *soak) fail(format string, args ...any) {
	if s.fault == nil {
		s.fault = fmt.Errorf(format, args...)
	}
}

func (s *soak) host() *rollback.Host { return s.network.Host() }

func (s *soak) length(ticks core.Tick) time.Duration {
	return time.Duration(ticks) * time.Second / time.Duration(s.spec.TicksPerSecond())
}

// startHost runs a host of the next epoch.
func (s *soak) startHost(match *core.Match) error {
	s.hostOptions.Epoch = uint32(len(s.truth))
	s.truth = append(s.truth, map[core.Tick]uint64{})
	host, err := rollback.NewHost(match, s.hostOptions)
	if err != nil {
		return stoppedError{err}
	}
	if s.network == nil {
		s.network = netsim.New(host, s.options.Seed)
	} else {
		s.network.ReplaceHost(host)
	}
	return nil
}

func (s *soak) record(frame *core.PackedFrame, match *core.Match) {
	if match.AtChecksum() {
		s.truth[s.hostOptions.Epoch][match.Tick()] = match.Checksum()
	}
	for seat := range rollback.Seats(frame.Marks.Away).All() {
		s.awayTicks[seat]++
	}
	s.report.Commands += len(frame.Commands)
	if err := cmp.Or(s.writer.Record(frame, match), s.commands.sealed(frame), s.movement.sealed(frame)); err != nil {
		s.fail("at tick %d: %w", match.Tick()-1, err)
	}
}

func (s *soak) runUntil(done func() bool, limit time.Duration) error {
	err := s.network.RunUntil(func() bool { return s.fault != nil || done() }, limit)
	return cmp.Or(s.fault, err)
}

func (s *soak) progress(done core.Tick) error {
	if s.options.Progress != nil {
		if err := s.options.Progress(min(done, s.options.Ticks), s.options.Ticks); err != nil {
			return stoppedError{err}
		}
	}
	return nil
}

func (s *soak) conditions(seats rollback.Seats) netsim.Conditions {
	conditions := s.options.Network
	if seats.Has(0) {
		conditions.Latency = cmp.Or(s.options.SlowLatency, conditions.Latency)
	}
	return conditions
}

func (s *soak) playSteadily() error {
	if err := s.startHost(s.first.Clone()); err != nil {
		return err
	}
	for seat := range s.spec.Seats {
		if _, err := s.addMachine(player, rollback.SeatsOf(seat)); err != nil {
			return err
		}
	}
	match := s.host().Match()
	if err := s.runUntil(func() bool { return match.Tick() > 0 || match.Over() }, settleLimit); err != nil {
		return fmt.Errorf("the match did not start: %w", err)
	}
	for _, m := range s.machines {
		m.startCounting()
	}
	defer s.takeFigures()
	for match.Tick() < s.options.Ticks && !match.Over() {
		next := min(match.Tick()+core.Tick(s.spec.TicksPerSecond()), s.options.Ticks)
		// A lockstep match with too little delay crawls, but must never stop.
		limit := time.Duration(s.spec.TicksPerSecond()) * settleLimit
		if err := s.runUntil(func() bool { return match.Tick() >= next || match.Over() }, limit); err != nil {
			return err
		}
		if err := s.progress(match.Tick()); err != nil {
			return err
		}
	}
	return nil
}

func (s *soak) takeFigures() {
	s.report.Ticks = s.host().Match().Tick()
	for _, m := range s.machines {
		for seat := range m.seats.All() {
			s.report.Players[seat] = m.figures()
			s.report.Players[seat].AwayTicks = s.awayTicks[seat]
		}
	}
}

// checkSeatsPlayed fails a seat whose own input is in fewer than half of the frames, or whose picture stood still for
// as long without holding the match up. Everyone can agree on a match in which nobody played.
func (s *soak) checkSeatsPlayed() error {
	for seat, figures := range s.report.Players {
		missed := figures.AwayTicks
		if s.options.Mode == rollback.Rollback {
			missed = max(missed+figures.LateInputs, figures.StalledTicks)
		}
		if ticks := int64(s.report.Ticks); 2*missed > ticks {
			return fmt.Errorf("seat %d could not play: of %d ticks it was away for %d, late for %d and stalled for %d",
				seat, ticks, figures.AwayTicks, figures.LateInputs, figures.StalledTicks)
		}
	}
	return nil
}
