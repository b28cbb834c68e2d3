package online

import (
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

// Solo opens a room with no server, in place of where the client is. The seats that its players leave empty are for the
// rules to fill with bots. It waits in the lobby if there is anything to choose there, and otherwise starts at once.
// A reload comes back to it, paused.
func (c *Client) Solo() {
	wait := c.controls > 1
	if c.options.Lobby != nil {
		seating := c.options.Lobby.Seating()
		wait = wait || len(seating.Menu) > 0 || len(seating.Speeds) > 0
	}
	c.playOwnSolo(play.SoloConfig{Wait: wait})
}

// TakeOver plays on, solo, in one seat of the replay from the moment on show. It starts paused, so that the player has
// time to find the keys.
func (c *Client) TakeOver(seat int) {
	if c.screening == nil {
		return
	}
	if err := c.screening.CheckTakeOver(seat); err != nil {
		c.problem = &Problem{Heading: "The match cannot be taken over", Err: err}
	} else if c.playOwnSolo(play.SoloConfig{From: c.screening.Player(), Seats: []int{seat}}) {
		c.Pause()
	}
}

func (c *Client) playOwnSolo(config play.SoloConfig) bool {
	if err := c.PlaySolo(config); err != nil {
		c.problem = &Problem{Heading: "The match cannot start", Err: err}
		return false
	}
	c.visit.ownSolo = true
	return true
}

// PlaySolo is Solo for a game that says more, such as the seed. The client fills in Rules and Session, and unless they
// are set, Lobby and Players. After an error it is where it was. To come back after a reload, give it as Resume what
// [OwnPages.Return] is given.
func (c *Client) PlaySolo(config play.SoloConfig) error {
	v := &visit{link: Link{Server: c.server}, solo: true}
	config.Rules, config.Session = c.rules, c.sessionOptions(v)
	config.Session.Delay = rollback.FixedDelay(0)
	if config.Lobby == nil {
		config.Lobby = c.options.Lobby
	}
	if config.Players == nil {
		config.Players = []message.Entrant{{Name: c.options.Name}}
	}
	room, err := play.Solo(config)
	if err == nil {
		c.enter(v, room)
	}
	return err
}

// IsSolo reports whether the client is in a room with no server.
func (c *Client) IsSolo() bool { return c.visit != nil && c.visit.solo }
