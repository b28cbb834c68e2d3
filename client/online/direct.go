package online

import (
	"errors"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/play"
)

const (
	// answerTime is how long a status bar, which has no button to decline with, shows the question of addresses.
	answerTime = 10 * time.Second
	// pathNewsTime is how long a change of path is in the status during a match.
	pathNewsTime = 4 * time.Second
	// directKey holds a keptDirect while its tab reloads, and directCopyKey the copy of the room, which may not fit.
	directKey, directCopyKey = "direct", "direct.copy"
)

var errAddressQuestion = errors.New("A player hosts this room. A direct connection is quicker, but shows your IP address to the others in it. " +
	"Otherwise the server passes your packets on.")

// directVisit is what a visit has besides, in a room that a player hosts.
type directVisit struct {
	// direct is nil in any other room.
	direct direct.Room
	// question is the one that was put to the player. They stay out of the room while it is the client's problem.
	question *Problem
	// path is the room's status, and pathText the same in words. sinceNews counts from its change, or from the question.
	path      direct.Status
	pathText  string
	sinceNews time.Duration
}

type keptDirect struct {
	Room        string `msgpack:"room"`
	ShowAddress bool   `msgpack:"show_address"`
}

// OffersDirect reports whether the game has opted in to direct play.
func (c *Client) OffersDirect() bool { return c.options.Direct != nil }

// JoinDirect is Join for a room that a player hosts. With no Code, this device does. Set showAddress only if the player
// has agreed that the others may learn this device's addresses. Join finds out by itself that a room is direct, and asks.
func (c *Client) JoinDirect(config play.Config, showAddress bool) {
	if !c.OffersDirect() {
		c.problem = &Problem{Heading: "No direct play", Err: errors.New("This game does not offer direct play."), speaksForItself: true}
		return
	}
	v := c.newVisit(&config)
	c.enterDirect(v, direct.Config{Play: config, ShowAddress: showAddress})
}

func (c *Client) enterDirect(v *visit, config direct.Config) {
	config.Lobby, config.Netcode = c.options.Lobby, c.options.Netcode
	v.direct = c.options.Direct(config)
	c.enter(v, v.direct.Client())
}

// Direct returns the room if a player hosts it, for its Status and ShowAddress. Otherwise it returns nil.
func (c *Client) Direct() direct.Room {
	if c.visit == nil {
		return nil
	}
	return c.visit.direct
}

// returnToDirect reports whether the tab was in the room before a reload, and has entered it again.
func (c *Client) returnToDirect(v *visit, config play.Config) bool {
	tab := c.options.Platform.Tab()
	kept := storage.Load(tab, directKey, keptDirect{})
	if !c.OffersDirect() || kept.Room != v.tokenKey() {
		return false
	}
	c.enterDirect(v, direct.Config{Play: config, ShowAddress: kept.ShowAddress, Resume: tab.Bytes(directCopyKey)})
	return true
}

func (c *Client) keepDirect() {
	if v, tab := c.visit, c.options.Platform.Tab(); v != nil && v.direct != nil && v.room.Err() == nil && v.link.Code != "" && !c.isAsking() {
		storage.Save(tab, directKey, keptDirect{v.tokenKey(), v.direct.Status().ShowsAddress})
		tab.Remove(directCopyKey)
		tab.SetBytes(directCopyKey, v.direct.Save())
	}
}

// closeDirect returns a channel that is closed once the others have heard, or nil in any other room.
func (c *Client) closeDirect(v *visit) <-chan struct{} {
	if v == nil || v.direct == nil {
		return nil
	}
	c.options.Platform.Tab().Remove(directKey)
	c.options.Platform.Tab().Remove(directCopyKey)
	return v.direct.Close()
}

// turnDirect reports whether a room that has closed was a direct one, which the client now joins as such.
func (c *Client) turnDirect(closed *visit) bool {
	refusal, refused := errors.AsType[*transport.Refusal](closed.room.Err())
	if !refused || refusal.Cause != direct.Cause || closed.direct != nil || !c.OffersDirect() {
		return false
	}
	c.JoinDirect(closed.rejoin, false)
	c.problem = &Problem{
		Heading: "Connect directly?", Err: errAddressQuestion, speaksForItself: true,
		Label: "Connect directly", Remedy: c.visit.direct.ShowAddress, Decline: "Use the server",
	}
	c.visit.question = c.problem
	return true
}

func (c *Client) isAsking() bool {
	return c.problem != nil && c.visit != nil && c.problem == c.visit.question
}

// updateRoom updates the visit's room, of whichever kind.
func (c *Client) updateRoom(v *visit, elapsed time.Duration) {
	if v.direct == nil {
		v.room.Update(elapsed)
		return
	}
	if v.sinceNews += elapsed; c.isAsking() {
		if v.sinceNews >= answerTime && !c.options.TitlePage {
			c.Dismiss(false)
		}
		return
	}
	v.direct.Update(elapsed)
	if path := v.direct.Status(); path != v.path {
		v.path, v.pathText, v.sinceNews, v.reported = path, path.String(), 0, 0
	}
}

// withDirect adds to a status what there is to say of a direct room.
func (c *Client) withDirect(status Status) Status {
	switch v := c.visit; {
	case v == nil || v.direct == nil || c.screening != nil:
	case c.isAsking():
		status.Start = c.problem.Label
	case c.problem != nil || status.Ended:
	case v.room.View().Phase.BetweenMatches():
		// The server does not have the replay.
		status.Text, status.Replay = status.Text+" "+v.pathText, ""
	case status.Text == "" && v.sinceNews < pathNewsTime:
		status.Text = strings.TrimSpace(v.room.View().Notice + " " + v.pathText)
	case status.Text == "":
		status.Text = v.room.View().Notice
	}
	return status
}
