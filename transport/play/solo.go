package play

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/internal/page"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// SoloConfig is what Solo is given. Only Rules is required.
type SoloConfig struct {
	Rules *core.Rules
	// Build names the rules in the replays. In a browser it defaults to the page's.
	Build string
	// Lobby is a room.DefaultLobby if nil.
	Lobby room.Lobby
	// Players are those on this device. With none, there is one.
	Players []message.Entrant

	// Picks and Assets go to the Lobby, which makes the match. Seed, if set, replaces a random one.
	Picks  []byte
	Assets core.Assets
	Seed   *uint64
	// Speed, if set, is that of every match, in percent.
	Speed int
	// Spec, if set, is the match itself.
	Spec *core.Spec
	// From, if set, is the match too: it goes on from the tick that the replay has
	// reached, and the new replay holds the old one's frames up to there.
	From *replay.Player
	// Seats, with Spec or From, are those of the Players. They default to the first. The other seats are empty.
	Seats []int
	// Resume, if set, is what [Client.Save] returned: that room goes on with its own picks and assets, and the rest of
	// the config plans its later matches.
	Resume []byte
	// Rerun lets a resumed match of another build go on from the same tick, by running its inputs under these rules. A
	// page of serve --watch does so anyway. Otherwise it goes on only if they rerun it exactly.
	Rerun bool
	// Wait leaves the room in its lobby, so that the players can pick there as they would online. Start begins the match.
	Wait bool

	Session rollback.SessionOptions
	// Report is told of a panic in the rules, with its stack.
	Report func(error)
}

// maxSoloElapsed makes a solo match wait through a hidden tab or a long frame, as no other player is waiting.
const maxSoloElapsed = 500 * time.Millisecond

// startTurns is enough for a hello, its welcome and the start, which each take one turn and no time.
const startTurns = 8

// Solo starts a match in a room of its own, in this process. It runs the same
// code as a match online. The client leads the room, so Start is a rematch.
func Solo(config SoloConfig) (*Client, error) {
	lobby := soloLobby{Lobby: config.Lobby, seed: config.Seed, speed: config.Speed, spec: config.Spec, seats: config.Seats}
	if lobby.Lobby == nil {
		lobby.Lobby = room.DefaultLobby{Rules: config.Rules}
	}
	if config.From != nil {
		var journal bytes.Buffer
		writer, err := config.From.Branch(&journal)
		if err == nil {
			err = writer.Flush()
		}
		if err != nil {
			return nil, err
		}
		lobby.journal = journal.Bytes()
	}
	if config.Session.Delay == rollback.AutoDelay {
		config.Session.Delay = rollback.FixedDelay(0) // Delay only shortens rewinds, and there are none.
	}
	config.Build = cmp.Or(config.Build, page.Build())
	hosting := room.Config{Rules: config.Rules, Build: config.Build, Lobby: lobby, Report: config.Report, Random: rand.Reader}
	joining := Config{Rules: config.Rules, Build: config.Build, Players: config.Players, Picks: config.Picks, Assets: config.Assets, Session: config.Session}
	if config.Resume != nil {
		return resume(config.Resume, config.Rerun || page.Watching(), hosting, joining)
	}
	host, err := NewHost(hosting)
	if err != nil {
		return nil, err
	}
	c := host.Join(joining)
	c.solo = host
	if !config.Wait {
		c.Start()
	}
	for range startTurns {
		c.Update(0)
		if denied := c.TakeDenied(); denied != nil {
			return nil, denied
		}
		if err := c.Err(); err != nil {
			return nil, err
		}
		if c.Session() != nil || config.Wait && c.View().Code != "" {
			return c, nil
		}
	}
	return nil, errors.New("the match did not start")
}

// updateSolo lets the client and its room take turns, a tick at a time. Given a slow frame whole, they would take it
// for a slow network and predict further.
func (c *Client) updateSolo(elapsed time.Duration) {
	if elapsed = min(max(elapsed, 0), maxSoloElapsed); c.paused {
		elapsed = 0
	}
	rate := core.DefaultTickRate
	if c.match != nil {
		rate = max(rate, c.match.Spec.TicksPerSecond())
	}
	for {
		slice := min(elapsed, time.Second/time.Duration(rate))
		c.turn(slice)
		c.solo.Update(slice)
		if elapsed -= slice; elapsed == 0 {
			return
		}
	}
}

// SetPaused stops and starts the clock of a solo match, at once and without limit. Presses and movements from while it
// stands are dropped. Online it does nothing: see Pause.
func (c *Client) SetPaused(paused bool) {
	if c.paused = paused && c.solo != nil; c.paused {
		if c.held == nil {
			c.held = map[int]core.PackedInput{}
		}
		return
	}
	for player, input := range c.held {
		for _, field := range c.rules.InputLayout(c.rules.Revision).Deltas {
			field.Put(input[:], 0)
		}
		c.SetInput(player, input)
	}
	clear(c.held)
}

// Replay returns the .rtk file of the solo match whose result is on show.
func (c *Client) Replay() ([]byte, error) {
	result := c.View().Result()
	if result == nil {
		return nil, ErrNoReplay
	}
	return c.ReplayOf(*result)
}

// ReplayOf is Replay for any of the view's results.
func (c *Client) ReplayOf(result message.Result) ([]byte, error) {
	if c.solo == nil {
		return nil, ErrNoReplay
	}
	return c.solo.Replay(result.Replay)
}

// soloLobby is a game's lobby rules with what a SoloConfig fixes.
type soloLobby struct {
	room.Lobby
	seed    *uint64
	speed   int
	spec    *core.Spec
	journal []byte
	seats   []int
}

func (l soloLobby) Seating() room.Seating {
	seating := l.Lobby.Seating()
	seating.StartWhenFull = false
	return seating
}

func (l soloLobby) Plan(draft room.Draft) (room.Plan, error) {
	plan, err := l.plan(draft)
	plan.Spec.Speed = cmp.Or(l.speed, plan.Spec.Speed)
	return plan, err
}

func (l soloLobby) plan(draft room.Draft) (room.Plan, error) {
	if l.spec == nil && l.journal == nil {
		if l.seed != nil {
			draft.Seed = *l.seed
		}
		return l.Lobby.Plan(draft)
	}
	plan := room.Plan{Journal: l.journal}
	if l.spec != nil {
		plan.Spec = *l.spec
	}
	for i, player := range draft.Players {
		seat := i
		if i < len(l.seats) {
			seat = l.seats[i]
		}
		if seat < 0 || seat >= core.MaxSeats || seat < len(plan.Seats) && plan.Seats[seat] != 0 {
			return plan, errors.New("each player needs a seat of their own")
		}
		plan.Seats = append(plan.Seats, make([]message.PlayerID, max(seat+1-len(plan.Seats), 0))...)
		plan.Seats[seat] = player.ID
	}
	return plan, nil
}
