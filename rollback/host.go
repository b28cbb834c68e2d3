package rollback

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
	"github.com/retick/retick/rollback/internal/packet"
)

// Host owns a match's clock, seals its frames and holds its true state.
//
// Tell it of each connection with [Host.Join], [Host.Watch] or [Host.JoinPad], give it their packets through
// [Host.Receive], and call [Host.Advance] whenever [Host.Wake] says.
type Host struct {
	options HostOptions
	hello   packet.Hello
	codec   delta.Codec
	layout  *core.InputLayout
	counted *counted
	watch   stopwatch
	// These are the limits of the same names, in ticks.
	window, history, horizon, maxDelay core.Tick
	// hold is how long sessions may keep back inputs that the host would guess.
	hold time.Duration

	live     feed
	delayed  *feed // nil without a spectator delay
	log      codedLog
	forecast forecast
	// origin is the state that the host began with.
	origin landmark
	// before has the inputs of the last frame while the next is built.
	before []byte

	seats []seat
	// taken are the seats that are not empty, awaited those that the start waits for, and commanding those with
	// commands to seal.
	taken, awaited, commanding Seats
	peers                      []*peer
	peersByID                  map[PeerID]*peer

	running bool
	// due is when the next frame is to be sealed, and beatAt when the last beat was.
	due, beatAt span
	// waiting is set while a frame is overdue, and urgent when Advance has work that should not wait for its time.
	waiting, urgent bool
	pause           hostPause
	failure         error

	out     outbox
	scratch []byte
	// arriving holds the rows of an uplink while it is checked.
	arriving rowRing
}

// NewHost returns a host for a match, which it goes on to step. The match may be at tick 0, or under way: rebuilt
// from a journal after a crash, or taken over from a replay. A state over [MaxStateBytes] is
// refused with [ErrStateTooLarge].
func NewHost(match *core.Match, options HostOptions) (*Host, error) {
	options, err := options.withDefaults(match)
	if err != nil {
		return nil, err
	}
	spec, layout := match.Spec(), match.InputLayout()
	h := &Host{
		options: options, hello: helloOf(match), layout: layout, counted: countedOf(match),
		codec: delta.Codec{Seats: spec.Seats, Size: layout.Size}, watch: newStopwatch(spec.TicksPerSecond()),
		before: make([]byte, spec.Seats*layout.Size),
		taken:  options.Players | options.Absent, awaited: options.Players,
		peersByID: map[PeerID]*peer{}, beatAt: longAgo, urgent: true, pause: hostPause{at: noTick},
	}
	h.window, h.history = h.watch.ticks(Window), h.watch.ticks(history)+core.ChecksumInterval
	h.log = newCodedLog(h.history+h.watch.ticks(options.SpectatorDelay)+1, match.Tick())
	h.horizon, h.maxDelay = h.watch.ticks(horizon), h.watch.ticks(maxDelay)
	if h.forecasts() {
		h.hold = min(maxHold, options.AwayAfter/4)
	}
	h.arriving, h.forecast = newRowRing(h.maxDelay, len(h.before)), newForecast(len(h.before))
	// Until the first frame says otherwise, sessions predict that everyone made it.
	marks := core.Marks{Present: uint32(options.Players), Away: uint32(options.Absent &^ options.Players)}
	h.live = newFeed(match, h.codec, marks)
	if err := h.live.checkSize(); err != nil {
		return nil, err
	}
	h.origin = landmark{Checksum: h.live.checkpoint.Checksum, frame: h.codec.NewFrame()}
	h.origin.frame.Marks = marks
	if options.SpectatorDelay > 0 {
		delayed := newFeed(match.Clone(), h.codec, marks)
		h.delayed = &delayed
	}
	h.seats = make([]seat, spec.Seats)
	for i := range h.seats {
		h.seats[i] = newSeat(h.maxAhead()+h.window/2, layout.Size, h.counted)
	}
	return h, nil
}

// maxAhead is the furthest past its last frame that a session may send inputs: its window and its delay.
func (h *Host) maxAhead() core.Tick { return h.window + h.maxDelay + 1 }

// Match returns the true state, to read.
func (h *Host) Match() *core.Match { return h.live.match }

// Marks returns those of the last sealed frame.
func (h *Host) Marks() core.Marks { return h.live.frame.Marks }

// Started reports whether the wait for players has ended.
func (h *Host) Started() bool { return h.running }

// Done reports whether the match is over and every session that still listens has checked its end. The last
// frames go out as reliable messages, so only delayed spectators and desyncs need a host to outlive its match.
func (h *Host) Done() bool {
	for _, p := range h.peers {
		if (p.state == following || p.state == syncing) && (p.syncDue || p.acked < h.live.tick()) {
			return false
		}
	}
	return h.live.match.Over()
}

// Receive takes a datagram or message, with the time at which it arrived. It keeps none of data. After an error,
// which wraps [ErrMalformed], [ErrIncompatible], [ErrTooSlow] or [ErrUnknownPeer], the connection should be closed;
// the match and the other connections are unharmed.
func (h *Host) Receive(at time.Duration, from PeerID, data []byte) error {
	p := h.peersByID[from]
	if p == nil {
		return ErrUnknownPeer
	}
	p.stats.BytesReceived += int64(len(data))
	switch kind := packet.KindOf(data); {
	case p.pad != nil:
		return h.receiveFromPad(h.watch.at(at), p, data)
	case kind == packet.KindTick:
		return h.receiveUplink(h.watch.at(at), p, data)
	case kind == packet.KindHello:
		return h.receiveHello(p, data)
	case kind == packet.KindResync:
		return h.receiveResync(p, data)
	case kind == packet.KindProgress:
		return h.receiveProgress(p, data)
	case kind == packet.KindCommand:
		return h.receiveCommand(p, data)
	default:
		return packet.Malformed("a host takes no packet of kind %#x from a session", byte(kind))
	}
}

// Advance seals the frames that are due and returns the packets to send, which are valid until its next call. It
// is cheap to call early. Of a long gap between calls it makes up 750 ms; for the rest, the match was paused.
//
// An error is a [*core.PanicError] or wraps [ErrStateTooLarge], and ends the match.
func (h *Host) Advance(now time.Duration) ([]Packet, error) {
	if h.failure != nil {
		return nil, h.failure
	}
	h.out.reset()
	h.watch.advance(now)
	if !h.running && !h.pause.held {
		h.startIfReady()
	}
	ticked := false
	for h.running && h.due <= h.watch.now && !h.mustWait() {
		if h.failure = h.tick(); h.failure != nil {
			return nil, h.failure
		}
		ticked = true
		h.holdIfDue()
	}
	beat := ticked || h.watch.now-h.beatAt >= h.watch.beat
	if beat {
		h.beatAt = h.watch.now
	}
	if h.forecast.outdated {
		h.updateForecast()
	}
	for _, p := range h.peers {
		h.serve(p, beat)
	}
	h.urgent = false
	return h.out.packets, nil
}

// Wake returns the time at which Advance should next be called. Every other method may bring it forward.
func (h *Host) Wake() time.Duration {
	next := h.beatAt + h.watch.beat
	switch {
	case h.urgent:
		return h.watch.last
	case h.waiting:
		next = min(next, h.due+h.watch.span(h.options.MaxWait))
	case h.running:
		next = min(next, h.due)
	}
	return h.watch.last + h.watch.duration(max(next-h.watch.now, 0))
}

func (h *Host) startIfReady() {
	var ready Seats
	var farthest time.Duration
	for _, p := range h.peers {
		if p.ready {
			ready |= p.seats
			if p.seats != 0 {
				farthest = max(farthest, p.roundTrip())
			}
		}
	}
	if h.awaited&^ready != 0 && h.watch.now < h.watch.span(h.options.StartWait) {
		return
	}
	// A player's first input comes a round trip after the word to start.
	h.running, h.due = true, max(h.due, h.watch.now+h.watch.span(max(countdown, farthest+countdown/2)))
	for seat := range ready.All() {
		h.seats[seat].heardAt = h.due
	}
}
