package rollback

import (
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
	"github.com/retick/retick/rollback/internal/packet"
)

// SessionOptions configures a [Session]. The mode and the seats come from the host.
type SessionOptions struct {
	Delay Delay
	// SkipPrevious saves one copy of the state each tick, for a session that never calls [Session.Previous].
	SkipPrevious bool
	// OnSealed, if set, is called with each sealed frame and the state that is about to step it. It must neither change
	// nor keep them. After a snapshot the ticks do not follow on from the last call's.
	OnSealed func(state *core.Match, frame *core.PackedFrame)
}

// Output is what one [Session.Advance] has to tell. It is valid until the next call of Advance or Receive.
type Output struct {
	Packets []Packet
	Events  []Event
	// Checksums are those that the session computed from its own sealed states.
	Checksums []core.Checksum
	// Desyncs have just been healed.
	Desyncs []Desync
	// Rewound is the number of predicted ticks that were thrown away, so what is drawn may have to be eased over.
	Rewound int
	// Jumped says that the session has joined, caught up or been healed, so the state need not follow from the last.
	Jumped bool
	// NewEpoch says that the host has restarted, and that frames after the snapshot's tick are void.
	NewEpoch bool
	// LostSeats have been given to another connection, or vacated.
	LostSeats Seats
}

// Desync reports a sealed state that differed from the host's.
type Desync struct {
	// Tick is that of the first checksum that failed.
	Tick core.Tick
	// Fields differed at FieldsTick, with the session's value as A and the host's as B. FieldsTick is Tick unless
	// the snapshot was slow to come. There are none if the session never reached the snapshot's tick.
	FieldsTick core.Tick
	Fields     []core.FieldDiff
}

func (d Desync) String() string {
	if len(d.Fields) == 0 {
		return fmt.Sprintf("desync at tick %d", d.Tick)
	}
	first := d.Fields[0]
	return fmt.Sprintf("desync at tick %d: %s is %s here and %s on the host (field 1 of %d)", d.Tick, first.Path, first.A, first.B, len(d.Fields))
}

// Session is one connection's side of a match: that of some players, or of a spectator.
//
// For each frame that is drawn, pass it what has arrived with [Session.Receive], give it the controls with
// [Session.SetInput], call [Session.Advance], send the packets, and draw [Session.Predicted].
type Session struct {
	hello packet.Hello
	codec delta.Codec
	watch stopwatch
	// These are the limits of the same names, in ticks.
	window, horizon, maxDelay core.Tick

	// helloDue and greeting are set until a hello has been sent and answered. joined is set by the first answer.
	helloDue, greeting, joined bool
	generation                 uint8
	epoch                      uint32
	mode                       Mode
	seats                      Seats
	running                    bool

	sealed, predicted, previous *core.Match
	frames                      frameQueue
	onSealed                    func(*core.Match, *core.PackedFrame)
	prediction                  prediction
	// stale is set when predicted must start again from sealed, and wrongFrom then is the first wrong tick, if any.
	stale     bool
	wrongFrom core.Tick
	// firstUnreported is the first tick whose sealed events are new, and before quietUntil they are too old to announce.
	firstUnreported, quietUntil core.Tick
	events                      eventLedger
	desync                      *openDesync
	download                    *download
	pause                       sessionPause

	inputs   localInputs
	commands [core.MaxSeats]pendingCommands
	// commandsDue are the seats with commands to send.
	commandsDue Seats
	link        link
	pace        pace
	workload    workload
	// stepsObserved are those that the workload has been told of.
	stepsObserved int64
	// nearAt is when the host was last within reach.
	nearAt span
	sentAt span
	ackDue bool
	// repeats is how many more ticks send an uplink, for the last input that the host could not have guessed.
	repeats int

	out            outbox
	output         Output
	outputReturned bool
	stats          Stats
	failure        error
}

// NewSession returns a session for the match that a host runs, started from the same spec. It takes the match over.
// Its first Advance greets the host.
func NewSession(match *core.Match, options SessionOptions) (*Session, error) {
	spec := match.Spec()
	s := &Session{
		hello: helloOf(match), codec: delta.Codec{Seats: spec.Seats, Size: match.InputLayout().Size},
		watch: newStopwatch(spec.TicksPerSecond()), helloDue: true, greeting: true, sentAt: longAgo,
		sealed: match, predicted: match.Clone(), wrongFrom: noTick,
	}
	s.window, s.horizon, s.maxDelay = s.watch.ticks(Window), s.watch.ticks(horizon), s.watch.ticks(maxDelay)
	s.prediction = newPrediction(spec.Seats*s.codec.Size, s.window, s.horizon)
	s.frames = newFrameQueue(s.codec, 2*s.window+2*core.ChecksumInterval)
	s.inputs = newLocalInputs(s.codec, countedOf(match), s.maxDelay)
	s.link.beat, s.link.cadence = s.watch.beat, s.watch.beat
	s.link.probedAt, s.link.probeGap = longAgo, s.watch.span(minProbeGap)
	s.workload = newWorkload(&s.watch)
	s.onSealed = options.OnSealed
	if !options.SkipPrevious {
		s.previous = match.Clone()
	}
	return s, s.SetDelay(options.Delay)
}

// noTick stands for none where any tick could be.
const noTick core.Tick = -1

// Reconnect tells the session that its connection has been replaced, and that nothing more will come from the old
// one. It greets the host again and catches up. Its commands are still sealed once each, unless the epoch is new.
func (s *Session) Reconnect() {
	s.helloDue, s.greeting, s.download = true, true, nil
}

// SetDelay changes the input delay, at any time.
func (s *Session) SetDelay(delay Delay) error {
	if delay.ticks < 0 || delay.ticks > int(s.window) {
		return fmt.Errorf("the input delay must be from 0 to %d ticks", s.window)
	}
	s.pace.choice = delay
	return nil
}

// SetInput gives the controls of a seat, which stand until it is called again. Each press is kept for a tick of its own,
// however soon it is released. A delta field is the movement since the last call, and is added up until the next tick.
// Seats that the session does not own are ignored.
func (s *Session) SetInput(seat int, input core.PackedInput) {
	if seat >= 0 && seat < s.codec.Seats {
		s.inputs.set(seat, input[:s.codec.Size])
	}
}

// Joined reports whether the host has answered, so that the seats, the mode and the states are known.
func (s *Session) Joined() bool { return s.joined }

// Started reports whether the host has stopped waiting for players.
func (s *Session) Started() bool { return s.running }

// Over reports whether the sealed state is the match's last, and is known to be the same as the host's.
func (s *Session) Over() bool { return s.joined && s.sealed.Over() && s.desync == nil }

// Seats returns the seats that the host has given to this session.
func (s *Session) Seats() Seats { return s.seats }

// Mode returns the host's mode.
func (s *Session) Mode() Mode { return s.mode }

// Epoch returns the host's epoch.
func (s *Session) Epoch() uint32 { return s.epoch }

// Sealed returns the newest state that no rewind can change. Read results from it.
func (s *Session) Sealed() *core.Match { return s.sealed }

// Marks returns those of the last frame that the sealed state stepped.
func (s *Session) Marks() core.Marks { return s.frames.at(s.sealed.Tick() - 1).Marks }

// Predicted returns the state to draw. In lockstep and without seats it is the sealed state. Ask again after each
// Advance, and do not change it.
func (s *Session) Predicted() *core.Match {
	if s.predicts() {
		return s.predicted
	}
	return s.sealed
}

// Previous returns the state one tick before the predicted one, as corrected by any rewind. At tick 0, just after
// a jump and with [SessionOptions.SkipPrevious] it is the predicted state itself.
func (s *Session) Previous() *core.Match {
	if s.previous == nil || s.previous.Tick()+1 != s.Predicted().Tick() {
		return s.Predicted()
	}
	return s.previous
}

// Fraction says how far to draw between the previous state (0) and the predicted one (1).
func (s *Session) Fraction() float64 {
	into := s.pace.position - spanOf(s.Predicted().Tick()-1)
	return float64(min(max(into, 0), oneTick)) / float64(oneTick)
}

// InputTick returns the tick that the next input will be for.
func (s *Session) InputTick() core.Tick { return s.inputs.next }

func (s *Session) predicts() bool { return s.mode == Rollback && s.seats != 0 }

// Receive takes a datagram or message from the host, with the time at which it arrived. It keeps none of data. An
// error wraps [ErrMalformed], [ErrTooSlow] or [ErrTooFar], or is a [*core.PanicError], and ends the session.
func (s *Session) Receive(at time.Duration, data []byte) error {
	if s.failure != nil {
		return s.failure
	}
	s.beginOutput()
	s.stats.BytesReceived += int64(len(data))
	switch kind := packet.KindOf(data); kind {
	case packet.KindTick:
		s.failure = s.receiveDownlink(at, data)
	case packet.KindSync:
		s.failure = s.receiveSync(data)
	case packet.KindSnapshot, packet.KindPiece, packet.KindBacklog:
		s.failure = s.receiveDownload(kind, data)
	case packet.KindPause:
		s.failure = s.receivePause(data)
	case packet.KindCommandAck:
		s.failure = s.receiveCommandAck(data)
	default:
		s.failure = packet.Malformed("a session takes no packet of kind %#x", byte(kind))
	}
	return s.failure
}

// Advance brings the session up to a time. Call it for every frame that is drawn, at any rate, though the fewer
// calls there are the further it has to predict. The time between calls also tells it when its steps are too slow for
// the machine, and it then takes more input delay. An error ends the session, as for Receive.
func (s *Session) Advance(now time.Duration) (*Output, error) {
	if s.failure != nil {
		return nil, s.failure
	}
	s.beginOutput()
	if s.watch.advance(now); s.watch.froze {
		s.link.forgetClock()
	} else if !s.frameWasUnusual() {
		s.link.noteCadence(s.watch.elapsed)
	}
	if s.download != nil {
		if s.failure = s.advanceDownload(); s.failure != nil {
			return nil, s.failure
		}
	}
	nextInput := s.inputs.next
	if s.joined {
		if s.failure = s.play(); s.failure != nil {
			return nil, s.failure
		}
	}
	s.send(nextInput)
	s.output.Packets, s.output.Events, s.outputReturned = s.out.packets, s.events.reports, true
	return &s.output, nil
}

// beginOutput clears the output once the caller has had it.
func (s *Session) beginOutput() {
	if s.outputReturned {
		s.outputReturned = false
		s.out.reset()
		s.events.reports = s.events.reports[:0]
		out := &s.output
		out.Checksums, out.Desyncs = out.Checksums[:0], nil
		out.Rewound, out.Jumped, out.NewEpoch, out.LostSeats = 0, false, false, 0
	}
}
