package play

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/wiring"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// Config is what Join is given. Rules and Dial are required.
type Config struct {
	Rules *core.Rules
	// Build names the rules to the room, which turns another build away. In a browser it defaults to the page's.
	Build string
	Dial  transport.Dial
	// DialInPlace says that Dial never blocks, so that Update calls it without a goroutine. It suits tests in virtual time.
	DialInPlace bool
	// Code is the room's, as a person typed it. If it is empty, the server makes a room that this client leads.
	Code string
	// Token, from an earlier client of the same room, brings back its seats.
	Token string
	// Credential, if set, says who this is to a server that admits only known players.
	Credential roomlink.Credential
	// Spares are the tokens of a browser's other tabs. Without a Token, the room gives this client the seats of the
	// first that has lost its connection.
	Spares []string
	// Role is RolePlayer, RoleScreen or RoleSpectator.
	Role message.Role
	// Name is the spectator's or the screen's, or the player's if Players is empty.
	Name    string
	Players []message.Entrant
	// Picks and Assets are the first of a room that this client makes.
	Picks   []byte
	Assets  core.Assets
	Session rollback.SessionOptions
}

// Client is one device's side of a room. The embedded Link has the room's view
// and the requests. It is not safe for concurrent use.
type Client struct {
	*roomlink.Link
	wire    wiring.Wire
	rules   *core.Rules
	options rollback.SessionOptions

	session *rollback.Session
	match   *protocol.Match
	// offered is set once the present connection has offered the match.
	offered   bool
	output    rollback.Output
	checksums []core.Checksum

	solo   *Host
	paused bool
	// held has each player's newest controls from while the solo match is paused.
	held map[int]core.PackedInput
}

// Join returns a client that starts to connect on its first Update.
func Join(config Config) *Client {
	c := &Client{rules: config.Rules, options: config.Session}
	hello := message.Hello{Build: config.Build, Role: config.Role, Token: config.Token, Spares: config.Spares, Name: config.Name, Players: config.Players}
	if rules := config.Rules; rules != nil {
		hello.Game, hello.Revision, hello.Schema = rules.Name, rules.Revision, rules.Fingerprint(rules.Revision)
		hello.TickRate = rules.TickRate
	}
	c.Link, c.wire = roomlink.New(wiring.Config{
		Dial: config.Dial, DialInPlace: config.DialInPlace, Code: config.Code, Hello: hello, Credential: config.Credential, Handler: handler{c},
	})
	switch {
	case config.Rules == nil:
		c.wire.Fail(errors.New("no Rules were given"))
	case config.Role == message.RolePad:
		c.wire.Fail(errors.New("a pad joins through package pad"))
	case config.Code == "" && len(config.Picks)+len(config.Assets) > 0:
		c.SetPicks(config.Picks, config.Assets...)
	}
	return c
}

// SetInput gives the controls of one of this device's players, counted from zero in
// their order. They stand until it is called again. It does nothing for a player with no seat.
func (c *Client) SetInput(player int, input core.PackedInput) {
	if c.paused {
		c.held[player] = input
		return
	}
	for _, own := range c.View().Players {
		if own.Member != c.Me() {
			continue
		}
		if player == 0 && slices.Contains(c.Seats(), own.Seat) {
			c.session.SetInput(own.Seat, input)
		}
		player--
	}
}

// Update does a frame's work. Give it the time since its last call, however long that is.
func (c *Client) Update(elapsed time.Duration) {
	c.output = rollback.Output{Events: c.output.Events[:0], Checksums: c.output.Checksums[:0]}
	if c.solo != nil {
		c.updateSolo(elapsed)
	} else {
		c.turn(elapsed)
	}
}

// turn reads what has arrived, and advances the session.
func (c *Client) turn(elapsed time.Duration) {
	c.wire.Update(elapsed)
	if c.session != nil && c.Status() != roomlink.Closed {
		c.advance()
	}
}

func (c *Client) advance() {
	output, err := c.session.Advance(c.wire.Now())
	if err != nil {
		c.wire.Fail(err)
		return
	}
	if c.offered {
		for _, packet := range output.Packets {
			c.wire.Send(protocol.NetcodeKind(c.match.Number), packet.Data, packet.Reliable)
		}
	}
	c.gather(output)
	if output.NewEpoch {
		c.checksums = c.checksums[:0]
	}
	for _, checksum := range output.Checksums {
		// After a snapshot a tick may be computed again, and the later sum is the one that stands.
		for len(c.checksums) > 0 && c.checksums[len(c.checksums)-1].Tick >= checksum.Tick {
			c.checksums = c.checksums[:len(c.checksums)-1]
		}
		c.checksums = append(c.checksums, checksum)
	}
}

// gather adds what a turn told to the output of the Update, which may have several.
func (c *Client) gather(output *rollback.Output) {
	all := &c.output
	all.Events, all.Checksums = append(all.Events, output.Events...), append(all.Checksums, output.Checksums...)
	all.Desyncs = append(all.Desyncs, output.Desyncs...)
	all.Rewound, all.LostSeats = max(all.Rewound, output.Rewound), all.LostSeats|output.LostSeats
	all.Jumped, all.NewEpoch = all.Jumped || output.Jumped, all.NewEpoch || output.NewEpoch
}

// Loading reports whether the match's state is on its way to this client, and how much of it has come, from 0 to 1.
// That can be on joining a match under way, after a long absence and after a desync.
func (c *Client) Loading() (share float64, loading bool) {
	if c.session == nil || !c.offered {
		return 0, false
	}
	return c.session.Loading()
}

// Paused reports whether the match stands still: by SetPaused, or at the tick of a room's pause until its countdown ends.
func (c *Client) Paused() bool {
	return c.paused || c.session != nil && c.View().Phase == message.PhasePlaying && c.session.Paused()
}

// Session returns the netcode's session, or nil if there is no match to draw. It
// lasts through reconnections and the results, and is another one for each match.
// The client drives it: use it to read states and statistics, and to send commands.
func (c *Client) Session() *rollback.Session { return c.session }

// Seats returns the seats of this device's own players, in their order. It is empty while they only watch.
func (c *Client) Seats() []int {
	if c.session == nil {
		return nil
	}
	return c.match.Seats
}

// Events returns the game's events that the last Update predicted, confirmed or cancelled.
func (c *Client) Events() []rollback.Event { return c.output.Events }

// Output returns all that the session told in the last Update: its events, rewinds, jumps and desyncs.
func (c *Client) Output() *rollback.Output { return &c.output }

// Checksums returns those that this client has computed from its own sealed states, since the match or its epoch began.
func (c *Client) Checksums() []core.Checksum { return c.checksums }

// handler keeps the link's callbacks out of the client's API.
type handler struct{ *Client }

func (h handler) Lost() { h.offered = false }

func (h handler) Viewed(view *message.View) {
	stale := h.match != nil && h.match.Number != view.Matches
	if stale || view.Phase == message.PhaseLobby || view.Phase == message.PhaseLesson {
		h.session, h.match, h.offered, h.checksums = nil, nil, false, nil
	}
}

func (h handler) Match(offer *protocol.Match) error {
	if offer.Spec == nil || slices.ContainsFunc(offer.Seats, func(seat int) bool { return seat < 0 || seat >= offer.Spec.Seats }) {
		return errors.New("a match has no spec, or no such seat")
	}
	// A server that crashed before it stored a start may give the number to another match.
	same := h.match != nil && h.match.Number == offer.Number &&
		h.match.Spec.Seed == offer.Spec.Seed && bytes.Equal(h.match.Spec.Setup, offer.Spec.Setup) &&
		h.match.Spec.Seats == offer.Spec.Seats && h.match.Spec.Speed == offer.Spec.Speed
	if !same {
		state, err := h.rules.Start(*offer.Spec)
		if err != nil {
			return err
		}
		session, err := rollback.NewSession(state, h.options)
		if err != nil {
			return err
		}
		h.session, h.checksums = session, nil
	} else if !h.offered {
		h.session.Reconnect()
	}
	h.match, h.offered = offer, true
	return nil
}

func (h handler) Packet(data []byte, at time.Duration) error {
	if !h.offered || protocol.Kind(data[0]) != protocol.NetcodeKind(h.match.Number) {
		return nil
	}
	err := h.session.Receive(at, data[1:])
	if errors.Is(err, rollback.ErrTooSlow) {
		return &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf(
			"This connection is too slow to join the match, which needs at least %d kbit/s.", rollback.MinSnapshotKbits)}
	}
	if errors.Is(err, rollback.ErrTooFar) {
		return &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf(
			"This connection takes %.1f s to the server and back, and the match can be played with at most %.0f s.",
			h.session.Stats().RoundTrip.Seconds(), rollback.MaxRoundTrip.Seconds())}
	}
	return err
}
