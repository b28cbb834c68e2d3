package online

import (
	"errors"
	"slices"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/transport/room/message"
)

// savesKey holds the saved matches in which this browser has seats, newest first.
const savesKey, maxSaves = "saves", 16

// SavedMatch is one that this device had a place in. To go on with it, Join with its Code and Role.
type SavedMatch struct {
	Code    string
	Role    message.Role
	Players []string
	SavedAt time.Time
}

// heldSave is one tab's place in a saved match.
type heldSave struct {
	Server  string       `msgpack:"server"`
	Code    string       `msgpack:"code"`
	Token   string       `msgpack:"token"`
	Role    message.Role `msgpack:"role"`
	Players []string     `msgpack:"players"`
	SavedAt int64        `msgpack:"saved_at"`
}

// SavedMatches lists those on the client's server, newest first. One is forgotten when it is found to be over.
func (c *Client) SavedMatches() (matches []SavedMatch) {
	if c.saves == nil {
		c.loadSaves()
	}
	for _, s := range c.saves {
		if s.Server == c.server && !slices.ContainsFunc(matches, func(m SavedMatch) bool { return m.Code == s.Code }) {
			matches = append(matches, SavedMatch{Code: s.Code, Role: s.Role, Players: s.Players, SavedAt: time.Unix(s.SavedAt, 0)})
		}
	}
	return matches
}

// AskToForget takes a match off SavedMatches once the player has agreed, in a Problem. The server still keeps it.
func (c *Client) AskToForget(match SavedMatch) {
	c.problem = &Problem{
		Heading: "Forget it?", Err: errors.New("It goes from this browser's list. The others can still go on with it."), Label: "Forget it",
		Remedy: func() { c.replaceSaves(func(s heldSave) bool { return s.Code == match.Code }) },
	}
}

func (c *Client) loadSaves() []heldSave {
	c.saves = append([]heldSave{}, storage.Load(c.options.Platform.Lasting(), savesKey, []heldSave(nil))...)
	return c.saves
}

// replaceSaves reads the storage again, since other tabs write to it too.
func (c *Client) replaceSaves(old func(heldSave) bool, newest ...heldSave) {
	if saves := c.loadSaves(); len(newest) > 0 || slices.ContainsFunc(saves, old) {
		saves = append(newest, slices.DeleteFunc(saves, old)...)
		c.saves = append([]heldSave{}, saves[:min(len(saves), maxSaves)]...)
		storage.Save(c.options.Platform.Lasting(), savesKey, c.saves)
	}
}

// savedTokens are those that this browser had in a saved match.
func (c *Client) savedTokens(link Link) (tokens []string) {
	for _, s := range c.loadSaves() {
		if s.Server == link.Server && s.Code == link.Code && len(tokens) < message.MaxSpares {
			tokens = append(tokens, s.Token)
		}
	}
	return tokens
}

// mindSaves remembers a match that has just been saved, and forgets one that has been played to its end.
func (c *Client) mindSaves(v *visit) {
	view := v.room.View()
	result := view.Result()
	if result == nil || v.token == "" || v.minded == view.Matches {
		return
	}
	v.minded = view.Matches
	token, _ := message.SplitToken(v.token)
	seated := func(p message.Player) bool { return p.Seat != message.NoSeat }
	if result.Saved != "" && slices.ContainsFunc(view.AppendPlayersOn(nil, v.room.Me()), seated) {
		saved := heldSave{Server: c.server, Code: result.Saved, Token: token, Role: v.link.Role, SavedAt: time.Now().Unix()}
		for _, p := range view.Players {
			if seated(p) {
				saved.Players = append(saved.Players, p.Name)
			}
		}
		c.replaceSaves(func(s heldSave) bool { return s.Code == saved.Code && s.Token == token }, saved)
	} else if result.Cut == "" && view.Matches == 1 {
		// A token goes with its member into the room of a saved match, whose first match that is.
		c.replaceSaves(func(s heldSave) bool { return s.Token == token })
	}
}
