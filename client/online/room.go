package online

import (
	"cmp"
	"errors"
	"time"

	"github.com/retick/retick/client/internal/closing"
	"github.com/retick/retick/client/internal/tape"
	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

// hiddenMatchInterval is how seldom a hidden tab speaks to its match. The host marks its seats as away in between, so
// the rules can have a bot play for them.
const hiddenMatchInterval = 5 * time.Second

// unheardPatience outlasts the return of a seat after a hidden tab or a stall.
const unheardPatience = 4 * time.Second

// visit is the client's stay in one room.
type visit struct {
	room  *play.Client
	lobby *lobby.Lobby
	shot  smooth.Shot
	// link has no code in a solo room, nor until a new room has answered.
	link Link
	// rejoin is what the room was joined with.
	rejoin play.Config
	// token is the one in the tab's storage.
	token string
	// ownSolo is set for a solo room that a reload can bring back with no help from the game.
	solo, ownSolo bool
	// withheld is time that a hidden tab has yet to pass on.
	withheld time.Duration
	// unheard is how long the match has gone on without this device's players, though they were at it.
	unheard time.Duration
	// reported is one more than the room's Changes as of the status, while that is of the time between matches.
	reported uint64
	// explained is set once the player has been told that the room has closed.
	explained bool
	// minded is the number of the last match whose result has been looked at for a save.
	minded uint32

	directVisit
	results
	// files holds the replays of a solo room's results, by the ids in those.
	files map[string][]byte

	// tape is of the session taped.
	tape      *tape.Tape
	taped     *rollback.Session
	flashback *flashback
}

// Join enters a room on the client's server, or makes one if the config has no Code. The client fills in Rules and
// Session, and unless they are set, Dial with the Credential, Name and the Token from before a reload or from a tab that was closed.
func (c *Client) Join(config play.Config) {
	if v := c.newVisit(&config); !c.returnToDirect(v, config) {
		c.enter(v, play.Join(config))
	}
}

// newVisit fills the config in.
func (c *Client) newVisit(config *play.Config) *visit {
	if code, err := roomcode.Parse(config.Code); err == nil {
		config.Code = code
	}
	v := &visit{link: Link{Server: c.server, Code: config.Code, Role: config.Role}, rejoin: *config}
	if config.Code != "" && config.Token == "" {
		c.offerTokens(v, config)
	}
	if config.Dial == nil {
		if config.Dial = c.options.Platform.Dialer(c.server); config.Credential == nil {
			config.Credential = c.Credential()
		}
	}
	config.Rules, config.Session = c.rules, c.sessionOptions(v)
	config.Name = cmp.Or(config.Name, c.options.Name)
	config.Picks, config.Assets = nil, nil // The lobby asks for them, and so shows them from the start.
	return v
}

func (c *Client) enter(v *visit, room *play.Client) {
	c.leave()
	v.room, v.lobby = room, lobby.New(room.Link)
	if made := v.rejoin; made.Code == "" && len(made.Picks)+len(made.Assets) > 0 {
		v.lobby.SetPicks(made.Picks, made.Assets...)
	}
	v.shot.Follow(room.Session(), room.Output())
	v.shot.Paused = room.Paused()
	c.visit = v
	c.showAddress()
}

// Leave gives up the place in the room, if there is one, and closes the theatre.
func (c *Client) Leave() {
	c.leave()
	c.showAddress()
}

func (c *Client) leave() {
	c.endSearch()
	if v := c.visit; v != nil && v.room.Err() == nil {
		if v.room.Leave(); !v.solo {
			c.keepToken(v, "")
		}
	}
	c.closeDirect(c.visit)
	c.visit, c.screening, c.problem, c.returning = nil, nil, nil, nil
	c.requests.abandonFetch()
}

// Room returns the room's client, for names, picks and statistics. It is nil outside a room.
func (c *Client) Room() *play.Client {
	if c.visit == nil {
		return nil
	}
	return c.visit.room
}

// Link returns the link to the client's room. It has no Code outside one, solo, or until a new room has answered.
func (c *Client) Link() Link {
	if c.visit == nil {
		return Link{Server: c.server}
	}
	return c.visit.link
}

// Lobby returns this device's side of the room's lobby, or nil outside a room.
func (c *Client) Lobby() *lobby.Lobby {
	if c.visit == nil {
		return nil
	}
	return c.visit.lobby
}

// Playing reports whether the client's room is in a match.
func (c *Client) Playing() bool {
	if c.visit == nil {
		return false
	}
	phase := c.visit.room.View().Phase
	return phase == message.PhasePlaying || phase == message.PhaseSaving
}

func (c *Client) advanceVisit(elapsed time.Duration, inputs []core.PackedInput, hidden bool) {
	v, wasPlaying := c.visit, c.Playing()
	if hidden && wasPlaying && v.solo {
		v.room.SetPaused(true)
	}
	if v.unheard += min(elapsed, time.Second); hidden || !wasPlaying || !v.isAway() {
		v.unheard = 0
	}
	v.withheld += elapsed
	if hidden && wasPlaying && !v.solo && len(v.room.Seats()) > 0 && v.room.Session().Started() && v.withheld < hiddenMatchInterval {
		return
	}
	elapsed, v.withheld = v.withheld, 0

	for player := range c.controls {
		var input core.PackedInput
		if player < len(inputs) {
			input = inputs[player]
		}
		v.room.SetInput(player, input)
	}
	c.updateRoom(v, elapsed)
	v.shot.Follow(v.room.Session(), v.room.Output())
	v.shot.Paused = v.room.Paused()
	v.advanceFlashback(elapsed)

	if token := v.room.Token(); !v.solo && token != "" && token != v.token {
		// A reload then comes back to the same room and seats.
		v.link.Code = v.room.Code()
		c.keepToken(v, token)
		c.showAddress()
	}
	c.mindSaves(v)
	if c.Playing() {
		v.Saw = v.room.View().Matches
	}
	if c.Playing() && !wasPlaying {
		c.CloseTheatre()
	}
	if v.room.Err() != nil && !v.explained {
		v.explained = true
		c.explainClosing(v)
	}
}

// isAway reports whether a running match that this device follows takes no inputs from it.
func (v *visit) isAway() bool {
	seats := v.room.Seats()
	if _, loading := v.room.Loading(); len(seats) == 0 || loading || v.room.Paused() || v.room.Status() != roomlink.Connected {
		return false
	}
	return v.room.Session().Started() && v.room.Session().Marks().Of(seats[0]) == core.Away
}

func (c *Client) explainClosing(v *visit) {
	if c.closeDirect(v); c.turnDirect(v) {
		return
	}
	notice := closing.Explain(v.room.Err())
	if v.solo {
		notice = closing.Notice{Heading: "The match has stopped"}
	}
	if refusal, ok := errors.AsType[*transport.Refusal](v.room.Err()); ok && refusal.Cause == transport.NoRoom {
		c.replaceSaves(func(s heldSave) bool { return s.Code == v.link.Code })
	}
	if notice.Forget {
		c.keepToken(v, "")
	}
	if c.options.TitlePage {
		c.visit = nil
		c.showAddress()
	}
	c.problem = &Problem{Heading: notice.Heading, Err: v.room.Err(), Label: notice.Label, speaksForItself: true}
	switch notice.Remedy {
	case closing.Rejoin:
		v.rejoin.Code, v.rejoin.Token = v.link.Code, v.room.Token()
		c.problem.Remedy = func() { c.Join(v.rejoin) }
	case closing.Watch:
		c.problem.Remedy = func() { c.Join(play.Config{Code: v.link.Code, Role: message.RoleSpectator}) }
	case closing.Reload:
		c.problem.Remedy = func() { c.reloadAt(v.link) }
	case closing.NoRemedy:
	}
}

func (c *Client) reloadAt(link Link) {
	c.address, c.stale = "", false // The new page follows the link, whatever this one shows.
	c.options.Platform.SetAddress(c.server + link.Path())
	c.options.Platform.Reload()
}

// Pause stops a solo match at once. Online it asks the room, which may say no.
func (c *Client) Pause() {
	if v := c.visit; v != nil && v.solo {
		v.room.SetPaused(true)
	} else if v != nil {
		v.room.Pause()
	}
}

// Resume undoes Pause. Online the match goes on after a countdown.
func (c *Client) Resume() {
	if v := c.visit; v != nil && v.solo {
		v.room.SetPaused(false)
	} else if v != nil {
		v.room.Resume()
	}
}
