package online

import (
	"sync"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

// NoSeat is the Seat of someone who only watches.
const NoSeat = message.NoSeat

// Options adjust a Client. The zero value suits a player.
type Options struct {
	// Link says where to go. In a browser it defaults to the page's address. Elsewhere it defaults to the program's
	// first argument, and then to http://localhost:8080.
	Link string
	// Name is the player's. The room numbers those who have none.
	Name    string
	Session rollback.SessionOptions
	// Show is called when the status has changed, and must not call the client. By default a browser sends the status
	// to the page as a retick-status event, and other platforms print it to standard error.
	Show func(Status)
}

// Client is one player's view of a room or a replay. Use it from the game's loop alone.
type Client struct {
	// turn keeps a browser's timers and buttons out of an update.
	turn    sync.Mutex
	link    link
	show    func(Status)
	status  Status
	updated time.Time

	// One of these three is set.
	room     *play.Client
	playback *playback
	err      error

	changes uint64
	// token is the one that the platform has been given to keep.
	token string
}

// Open returns a client that connects as it is updated. Whatever goes wrong is told in its Status.
func Open(rules *core.Rules, options Options) *Client {
	c := &Client{show: options.Show, updated: time.Now()}
	if c.show == nil {
		c.show = show
	}
	if options.Link == "" {
		options.Link = defaultLink()
	}
	switch c.link, c.err = parseLink(options.Link); {
	case c.err != nil:
	case c.link.replay != "":
		c.playback = newPlayback(rules, func() ([]byte, error) { return download(c.link.server + "/replays/" + c.link.replay + ".rtk") })
	default:
		config := play.Config{
			Rules: rules, Dial: dialer(c.link.server), Code: c.link.code, Token: recall(c.link), Name: options.Name, Session: options.Session,
		}
		if c.link.watch {
			config.Role = message.RoleSpectator
		}
		c.room = play.Join(config)
	}
	c.report()
	attach(c)
	return c
}

// Update does a frame's work, with the player's controls as they are now. It reads the clock itself, so call it at
// any rate.
func (c *Client) Update(input core.PackedInput) {
	c.turn.Lock()
	defer c.turn.Unlock()
	now := time.Now()
	elapsed := now.Sub(c.updated)
	c.updated = now

	switch {
	case c.playback != nil:
		c.playback.update(elapsed)
		c.report()
	case c.room != nil:
		c.room.SetInput(0, input)
		c.room.Update(elapsed)
		if token := c.room.Token(); token != c.token {
			c.token, c.link.code = token, c.room.Code()
			remember(c.link, token)
		}
		// A session starts without a change to the room, and the status during a match costs no allocation.
		if changes := c.room.Changes(); changes != c.changes || c.room.Session() != nil && !c.room.View().Phase.BetweenMatches() {
			c.changes = changes
			c.report()
		}
	}
}

// Match returns what to draw, or nil before the first match. Online it is the predicted state.
func (c *Client) Match() *core.Match {
	switch {
	case c.playback != nil && c.playback.player != nil:
		return c.playback.player.Match()
	case c.room != nil && c.room.Session() != nil:
		return c.room.Session().Predicted()
	}
	return nil
}

// Seat returns the player's seat in the match, or NoSeat.
func (c *Client) Seat() int {
	if c.room == nil || len(c.room.Seats()) == 0 {
		return NoSeat
	}
	return c.room.Seats()[0]
}

// Events returns what the last Update brought, each event once and as early as it is known: the time to play its sound.
func (c *Client) Events() (events []core.Event) {
	if c.playback != nil {
		return c.playback.events
	}
	if c.room != nil {
		for _, event := range c.room.Events() {
			if event.Status == rollback.Predicted {
				events = append(events, event.Event)
			}
		}
	}
	return events
}

// Status returns what to tell the player.
func (c *Client) Status() Status { return c.status }

// Start does what Status.Start offers, if anything.
func (c *Client) Start() {
	c.turn.Lock()
	defer c.turn.Unlock()
	switch {
	case c.status.Start == "":
	case c.playback != nil:
		c.playback.rewind()
	default:
		c.room.Start()
	}
}

// SendCommand queues a command from the player's seat. It is stepped once, in order, when the host has sealed it.
func (c *Client) SendCommand(command []byte) error {
	c.turn.Lock()
	defer c.turn.Unlock()
	if c.Seat() == NoSeat {
		return rollback.ErrNotOwner
	}
	return c.room.Session().SendCommand(c.Seat(), command)
}

// Room returns the room's client, for names, picks and statistics. It is nil unless the link leads to a room.
func (c *Client) Room() *play.Client { return c.room }

// Close leaves the room, and frees the player's seat. Outside a browser it waits until the room has heard, so the
// process may end.
func (c *Client) Close() {
	c.turn.Lock()
	defer c.turn.Unlock()
	if c.room != nil {
		c.room.Leave()
		flush()
	}
}

func (c *Client) report() {
	var status Status
	switch {
	case c.err != nil:
		status = failure(c.err)
	case c.playback != nil:
		status = c.playback.status()
	default:
		status = roomStatus(c.room, c.link)
	}
	if status != c.status {
		c.status = status
		c.show(status)
	}
}
