package online

import (
	"slices"

	"github.com/retick/retick/transport/room/message"
)

// results is what a visit remembers of its matches, through a reload too.
type results struct {
	// Saw is the number of the last match that the client was there for, and Closed that of the last whose result the
	// player has closed.
	Saw    uint32 `msgpack:"saw"`
	Closed uint32 `msgpack:"closed"`
	// Uploaded gives the server's id for a replay of this device's, by the id in its result.
	Uploaded map[string]string `msgpack:"uploaded"`
}

// ShowsResult reports whether the room's result is for this player to see. It is not once they have closed it, nor if
// they have arrived since the match.
func (c *Client) ShowsResult() bool {
	v := c.visit
	if v == nil {
		return false
	}
	view := v.room.View()
	result := view.Result()
	if result == nil || v.Closed == view.Matches {
		return false
	}
	return v.Saw == view.Matches || slices.ContainsFunc(view.Players, func(p message.Player) bool {
		return p.Member == v.room.Me() && slices.Contains(result.Players, p.ID)
	})
}

// CloseResult goes back to the room's lobby. A leader takes everyone along.
func (c *Client) CloseResult() {
	if v := c.visit; v != nil && v.room.View().Result() != nil {
		if v.Closed = v.room.View().Matches; v.room.Leads() {
			v.room.Stop()
		}
	}
}

// LastReplay returns the recording of the match whose result is on show, if it has one.
func (c *Client) LastReplay() (Recording, error) {
	if c.visit == nil || c.visit.room.View().Result() == nil {
		return Recording{}, nil
	}
	return c.ReplayOf(*c.visit.room.View().Result())
}

// ReplayOf returns the recording of any result in the room's view. That of a solo or a direct match has no ID until it is uploaded.
func (c *Client) ReplayOf(result message.Result) (Recording, error) {
	v := c.visit
	if v == nil || !v.solo && v.direct == nil {
		return Recording{ID: result.Replay}, nil
	}
	if v.files[result.Replay] == nil {
		file, err := v.ownReplay(result)
		if err != nil {
			return Recording{}, err
		}
		files := map[string][]byte{result.Replay: file}
		for _, other := range v.room.View().Results {
			if kept := v.files[other.Replay]; kept != nil {
				files[other.Replay] = kept
			}
		}
		v.files = files
	}
	return Recording{ID: v.Uploaded[result.Replay], File: v.files[result.Replay]}, nil
}

func (v *visit) ownReplay(result message.Result) ([]byte, error) {
	if v.direct != nil {
		return v.direct.Replay(result.Replay)
	}
	return v.room.ReplayOf(result)
}

// noteUpload gives its id to whichever of the visit's replays is a file that the server has taken.
func (v *visit) noteUpload(file []byte, id string) {
	for own, kept := range v.files {
		if slices.Equal(kept, file) {
			if v.Uploaded == nil {
				v.Uploaded = map[string]string{}
			}
			v.Uploaded[own] = id
		}
	}
}
