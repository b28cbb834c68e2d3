package online

import (
	"cmp"
	"sync"
	"time"

	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/quick"
)

// NoSeat is the Seat of someone who only watches.
const NoSeat = message.NoSeat

// Options adjust a Client. The zero value suits a player.
type Options struct {
	// Link says where to go. In a browser it defaults to the page's address. Elsewhere it defaults to the program's
	// first argument, and then to http://localhost:8080.
	Link string
	// Name is the player's. The room numbers those who have none.
	Name string
	// Credential says who the player is, to a server that admits only known players. In a browser it defaults to the
	// page's function retickCredential, and elsewhere to the variable RETICK_TICKET.
	Credential roomlink.Credential
	Session    rollback.SessionOptions
	// Show is called when the status has changed, and must not call the client. By default a browser sends the status
	// to the page as a retick-status event, and other platforms print it to standard error.
	Show func(Status)

	// Lobby plans solo matches. Give it the server's, if that has one.
	Lobby room.Lobby
	// Direct opts in to rooms that players host. Pass webrtc.Join, from transport/direct/webrtc. Such a room has the
	// Lobby, and Netcode as the server would.
	Direct  direct.Joiner
	Netcode rollback.HostOptions
	// Highlights finds the moments worth a mark in a replay.
	Highlights theatre.Highlights
	// Flashbacks keeps the last seconds of each match for [Client.Flashback], which takes six copies of the state.
	Flashbacks bool
	// TitlePage is for a game that has a title page. The server's home then makes no room, and the client leaves a room
	// that has closed.
	TitlePage bool
	// Pages is for a game that has more pages of its own than that.
	Pages OwnPages
	// AfterUpdate is called at the end of each Update, and may call the client. It is for pages, which then change
	// nothing while the game is drawing.
	AfterUpdate func()
	// Platform is DefaultPlatform() if nil.
	Platform Platform
}

// Client is one device's view of a room, online or solo, and of a replay. Use it from the game's loop alone.
type Client struct {
	rules   *core.Rules
	options Options
	// server is the origin that the client talks to.
	server string
	// trusted is the one that it was opened on, and may be given the credential.
	trusted string
	// saves is nil until the storage has been read.
	saves []heldSave
	history
	// returning is where the tab was before a reload, until it is back there.
	returning *place
	hidden    bool

	// visit and screening may be nil. A replay is shown in front of a room, which goes on behind it.
	visit     *visit
	screening *Screening
	// search is nil unless the client waits for a quick match.
	search   *quick.Search
	requests requests
	problem  *Problem
	status   Status
	builds
	// nothing is the shot with no match.
	nothing smooth.Shot
	// controls is how many players the game has given controls for at once.
	controls int

	// updating keeps a hidden tab's timer out of an update.
	updating sync.Mutex
	updated  time.Time
}

// Open returns a client that connects as it is updated. Whatever goes wrong is told in its Status.
func Open(rules *core.Rules, options Options) *Client {
	c := newClient(rules, options)
	link := cmp.Or(options.Link, c.options.Platform.Address())
	opened, _ := ParseLink(link) // Follow tells what is wrong with it.
	c.turnTo(opened.Server)
	if !c.openReplayFromLastPage() && !c.Restore() {
		c.Follow(link)
	}
	c.report()
	c.options.Platform.Attach(Hooks{
		Idle:   func() { c.Update() },
		Start:  func() { c.requests.post(c.Start) },
		Unload: c.Unload,
	})
	return c
}

// New returns a client of a server that follows no link, for a game that reads its links itself and calls Advance from
// timers of its own. That game calls Restore and Unload too.
func New(rules *core.Rules, server string, options Options) *Client {
	c := newClient(rules, options)
	c.turnTo(server)
	return c
}

func newClient(rules *core.Rules, options Options) *Client {
	if options.Show == nil {
		options.Show = show
	}
	if options.Platform == nil {
		options.Platform = DefaultPlatform()
	}
	if options.Credential == nil {
		options.Credential = options.Platform.Credential
	}
	c := &Client{rules: rules, options: options, updated: time.Now()}
	c.depth = options.Platform.Depth()
	if c.page = options.Platform.Page(); c.page.Served {
		opened, _ := ParseLink(options.Platform.Address()) // Then it names no replay.
		c.servedFor = opened.Replay
	}
	return c
}

// Update does a frame's work, with the controls of each of this device's players as they are now. It reads the clock
// itself, so call it at any rate.
func (c *Client) Update(inputs ...core.PackedInput) {
	c.updating.Lock()
	defer c.updating.Unlock()
	now := time.Now()
	elapsed := now.Sub(c.updated)
	c.updated = now

	c.Shot().Shown()
	c.Advance(elapsed, inputs...)
	if c.options.AfterUpdate != nil {
		c.options.AfterUpdate()
	}
}

// Advance is Update for a caller that keeps the time, and may call it several times for one drawn frame. Events pile
// up in the Shot until its Shown is called.
func (c *Client) Advance(elapsed time.Duration, inputs ...core.PackedInput) {
	c.controls = max(c.controls, len(inputs))
	hidden := c.options.Platform.Hidden()
	if c.search != nil {
		c.advanceSearch(elapsed)
	}
	if c.visit != nil {
		c.advanceVisit(elapsed, inputs, hidden)
	}
	if c.screening != nil && !hidden {
		c.screening.Advance(elapsed)
	}
	c.requests.deliver()
	c.mindReturn()
	c.mindBuilds()
	c.mindHistory()
	c.mindHiding(hidden)
	c.report()
}

// Shot returns all that there is to draw: the match, the tick before it, and what has just happened. Ask again after
// each Update. It is the replay's if one is open, then a flashback's, and otherwise the room's.
func (c *Client) Shot() *smooth.Shot {
	switch v := c.visit; {
	case c.screening != nil:
		return &c.screening.Shot
	case v == nil:
		return &c.nothing
	case v.flashback != nil:
		return &v.flashback.Shot
	default:
		return &v.shot
	}
}

// Match returns what to draw, or nil before the first match. Online it is the predicted state.
func (c *Client) Match() *core.Match { return c.Shot().Match }

// Events returns what the last Update brought, each event once and as early as it is known: the time to play its
// sound. It is valid until the next Update.
func (c *Client) Events() []core.Event { return c.Shot().Events }

// Cancelled returns the events of earlier updates that turn out not to have happened.
func (c *Client) Cancelled() []core.Event { return c.Shot().Cancelled }

// Seats returns the seats of this device's own players, in their order. It is empty while they only watch.
func (c *Client) Seats() []int {
	if c.visit == nil || c.screening != nil {
		return nil
	}
	return c.visit.room.Seats()
}

// Seat returns the first player's seat in the match, or NoSeat.
func (c *Client) Seat() int {
	if seats := c.Seats(); len(seats) > 0 {
		return seats[0]
	}
	return NoSeat
}

// Controls returns how many players the game has controls for: the most inputs that one Update was given.
func (c *Client) Controls() int { return c.controls }

// SendCommand queues a command from the player's seat. It is stepped once, in order, when the host has sealed it.
func (c *Client) SendCommand(command []byte) error {
	if c.Seat() == NoSeat {
		return rollback.ErrNotOwner
	}
	return c.visit.room.Session().SendCommand(c.Seat(), command)
}

// Credential returns the player's, for the client's server. It is nil after a link has led to another server than the
// first, which must not learn it.
func (c *Client) Credential() roomlink.Credential {
	if c.trusted != c.server {
		return nil
	}
	return c.options.Credential
}

// SetName gives the name that the player takes into the next room.
func (c *Client) SetName(name string) { c.options.Name = name }

// Close leaves the room, and frees the player's seat. Outside a browser it waits until the room has heard, so the
// process may end.
func (c *Client) Close() {
	c.endSearch()
	if c.visit != nil {
		c.visit.room.Leave()
		c.keepToken(c.visit, "")
		flush(c.closeDirect(c.visit))
	}
}
