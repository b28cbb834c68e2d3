package pad

import (
	"errors"
	"slices"
	"time"

	"github.com/retick/retick/core"
	sender "github.com/retick/retick/rollback/pad"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/wiring"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// Config is what Join is given. Game, Dial and Code are required.
type Config struct {
	// Game is the name of the game's rules. Revision, if set, makes a page of another one reload.
	Game     string
	Revision core.Revision
	Dial     transport.Dial
	// DialInPlace says that Dial never blocks, so that Update calls it without a goroutine.
	DialInPlace bool
	Code        string
	// Screen is from the link that was scanned. Zero takes the first screen with a free place.
	Screen message.MemberID
	// Token, from an earlier pad in the same room, makes this one the same player.
	Token  string
	Player message.Entrant
	// Credential, if set, says who this is to a server that admits only known players.
	Credential roomlink.Credential
	// LessonSteps is how many steps the game's lesson has. Zero means message.LessonSteps.
	LessonSteps int
}

// ErrNotPlaying means that a pad has no seat in a running match.
var ErrNotPlaying = errors.New("this phone has no seat in a running match")

const heldBackWait, playingWait, idleWait = 2 * time.Millisecond, 20 * time.Millisecond, 40 * time.Millisecond

// feedMemory is how long a feed's count is trusted to order the next. It wraps in about 20 s.
const feedMemory = 2 * time.Second

// Pad is a phone's side of a room. The embedded Link has the room's view and the
// requests. It is not safe for concurrent use.
type Pad struct {
	*roomlink.Link
	deltas      []core.DeltaField
	wire        wiring.Wire
	lessonSteps int

	// sender is nil without a seat in a running match.
	sender *sender.Sender
	kind   protocol.Kind
	// commands are those of the match with this number and epoch, through all its connections.
	commands      sender.Commands
	number, epoch uint32
	// sent is the input in the last datagram.
	input, sent core.PackedInput
	away        bool

	feed      []byte
	feedCount uint8
	feedAt    time.Duration
	fresh     bool
}

// Join returns a pad that starts to connect on its first Update.
func Join(config Config) *Pad {
	p := &Pad{lessonSteps: config.LessonSteps}
	p.Link, p.wire = roomlink.New(wiring.Config{
		Dial: config.Dial, DialInPlace: config.DialInPlace, Code: config.Code, Handler: handler{p}, Credential: config.Credential,
		Hello: message.Hello{
			Game: config.Game, Revision: config.Revision, Role: message.RolePad,
			Token: config.Token, Screen: config.Screen, Players: []message.Entrant{config.Player},
		},
	})
	if config.Code == "" {
		p.wire.Fail(&transport.Refusal{Cause: transport.NoRoom, Message: "Scan the code on the screen, or type it."})
	}
	return p
}

// SetInput gives the controls as a packed input. Call it on every change, so that no tap is missed.
func (p *Pad) SetInput(packed []byte) {
	p.input = core.PackedInput{}
	copy(p.input[:], packed)
	if p.sender != nil && !p.away {
		p.sender.SetInput(packed)
	}
	// What is kept may be given again, and movement counts once.
	for _, field := range p.deltas {
		field.Put(p.input[:], 0)
	}
}

// SetAway says whether nobody is holding the pad, as when its page is hidden. It then sends no
// controls, so its seat is away, but it stays in the room.
func (p *Pad) SetAway(away bool) {
	p.away = away
	p.SetInput(slices.Clone(p.input[:]))
}

// Update sends and receives. Call it with the time since its last call: after each touch, and once a frame or when Wait says.
func (p *Pad) Update(elapsed time.Duration) {
	p.fresh = false
	if p.wire.Update(elapsed); p.sender == nil || p.away {
		return
	}
	if datagram := p.sender.Advance(p.wire.Now()); datagram != nil {
		p.wire.Send(p.kind, datagram, false)
		p.sent = p.input
	}
	for command := p.commands.Next(); command != nil; command = p.commands.Next() {
		p.wire.Send(p.kind, command, true)
	}
}

// SendCommand queues a command from the pad's seat, which the next Update sends. It is sealed once, after the earlier
// ones, even if the connection breaks meanwhile. Only the match's end or a server's crash drops it.
func (p *Pad) SendCommand(data []byte) error {
	if me, _ := p.Player(); p.View().Phase != message.PhasePlaying || me.Seat == message.NoSeat || p.number != p.View().Matches || p.Status() == roomlink.Closed {
		return ErrNotPlaying
	}
	return p.commands.Add(data)
}

// Wait returns how long the next Update may be put off. Keeping to it, rather than to a display's
// frames, sends a change that the rate held back as soon as it may go.
func (p *Pad) Wait() time.Duration {
	switch {
	case p.sender == nil || p.away:
		return idleWait
	case p.input != p.sent:
		return heldBackWait
	}
	return playingWait
}

// Playing reports whether the controls are going to a seat in a match.
func (p *Pad) Playing() bool { return p.sender != nil }

// Player returns this pad's player in the view, or false before the room has answered.
func (p *Pad) Player() (message.Player, bool) {
	for _, player := range p.View().Players {
		if player.Member == p.Me() {
			return player, true
		}
	}
	return message.Player{}, false
}

// Feed returns the game's newest word about this seat, and whether the last Update brought it. It is empty unless Playing.
func (p *Pad) Feed() (data []byte, fresh bool) { return p.feed, p.fresh }

// Lesson tells the room how many of the lesson's steps are done.
func (p *Pad) Lesson(steps int) { p.wire.Request(&protocol.Lesson{Steps: steps, Of: p.lessonSteps}) }

// handler keeps the link's callbacks out of the pad's API.
type handler struct{ *Pad }

func (h handler) Lost() { h.sender, h.feed, h.fresh = nil, h.feed[:0], false }

func (h handler) Viewed(view *message.View) {
	if view.Phase != message.PhasePlaying {
		h.Lost()
	}
}

func (h handler) Match(offer *protocol.Match) error {
	outside := func(f core.DeltaField) bool {
		return f.Size < 1 || f.Size > 8 || f.Offset < 0 || f.Offset > len(offer.PressMask)-f.Size
	}
	if len(offer.PressMask) > core.MaxInputBytes || len(offer.Deltas) > len(offer.PressMask) || slices.ContainsFunc(offer.Deltas, outside) {
		return errors.New("a match has too large an input")
	}
	if offer.Number != h.number || offer.Epoch != h.epoch {
		h.commands, h.number, h.epoch = sender.Commands{}, offer.Number, offer.Epoch
	}
	h.commands.Reconnect()
	h.deltas = offer.Deltas
	h.sender, h.kind = sender.NewSender(offer.PressMask, offer.Deltas...), protocol.NetcodeKind(offer.Number)
	h.SetInput(slices.Clone(h.input[:]))
	return nil
}

func (h handler) Packet(data []byte, at time.Duration) error {
	if h.sender != nil && protocol.Kind(data[0]) == h.kind {
		return h.commands.Receive(data[1:])
	}
	if protocol.Kind(data[0]) != protocol.KindFeed || h.sender == nil {
		return nil
	}
	count, feed, err := protocol.ReadCounted(data)
	if err == nil && (len(h.feed) == 0 || int8(count-h.feedCount) > 0 || at-h.feedAt > feedMemory) {
		h.feed, h.feedCount, h.feedAt, h.fresh = append(h.feed[:0], feed...), count, at, true
	}
	return err
}
