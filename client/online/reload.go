package online

import (
	"slices"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/play"
)

// placeKey holds a place while its tab reloads, and placeFileKey the file that is open in its theatre. That has a key of
// its own because it may not fit.
const placeKey, placeFileKey = "reload", "reload.file"

// Kept is the room that a tab was in before a reload.
type Kept struct {
	// Room has a Code if it was online. Otherwise Solo, unless nil, is for [play.SoloConfig.Resume].
	Room Link   `msgpack:"room"`
	Solo []byte `msgpack:"solo"`
	// Note is from [OwnPages.Keep].
	Note []byte `msgpack:"note"`
}

// place is all that a tab shows.
type place struct {
	// Address tells a reload from a visit to another link.
	Address string   `msgpack:"address"`
	Homes   []string `msgpack:"homes"`
	Kept    Kept     `msgpack:"kept"`
	Results results  `msgpack:"results"`
	// Replay is the one in the theatre, less its file, and Tick the moment on show.
	Replay *Recording `msgpack:"replay"`
	Tick   core.Tick  `msgpack:"tick"`
}

// Unload stores where the tab is, for Restore. A client from Open calls it by itself as its page goes.
func (c *Client) Unload() {
	tab := c.options.Platform.Tab()
	if c.returning != nil {
		storage.Save(tab, placeKey, *c.returning)
		return
	}
	c.forgetPlace()
	c.keepDirect()
	here := place{Address: c.address, Homes: c.homes, Kept: Kept{Room: Link{Server: c.server}}}
	if v := c.visit; v != nil && v.room.Err() == nil {
		if here.Kept.Room, here.Results = v.link, v.results; v.ownSolo || c.options.Pages.Return != nil {
			here.Kept.Solo = v.room.Save()
		}
	}
	if s := c.screening; s != nil {
		if here.Replay, here.Tick = (&Recording{ID: s.ID, Name: s.Name}), s.Wanted(); s.ID == "" {
			defer tab.SetBytes(placeFileKey, s.File)
		}
	}
	if keep := c.options.Pages.Keep; keep != nil {
		here.Kept.Note = keep()
	}
	if here.Homes != nil || here.Kept.Room.Code != "" || here.Kept.Solo != nil || here.Replay != nil {
		storage.Save(tab, placeKey, here)
	}
}

func (c *Client) forgetPlace() {
	c.options.Platform.Tab().Remove(placeKey)
	c.options.Platform.Tab().Remove(placeFileKey)
}

// Restore brings a tab that has been reloaded back to where it was. If it reports false, follow the link in the
// address bar instead. Open does both.
func (c *Client) Restore() bool {
	was := storage.Load(c.options.Platform.Tab(), placeKey, place{})
	if was.Address == "" || was.Address != c.options.Platform.Address() {
		c.forgetPlace()
		return false
	}
	c.turnTo(was.Kept.Room.Server)
	c.address, c.homes = was.Address, was.Homes
	if c.options.Pages.Home != nil {
		c.options.Pages.Home(slices.Clone(was.Homes))
	}
	c.returning = &was
	c.mindReturn()
	return true
}

func (c *Client) mindReturn() {
	was := c.returning
	if was == nil {
		return
	}
	switch kept := was.Kept; {
	case c.options.Pages.Return != nil:
		if !c.options.Pages.Return(kept) {
			return
		}
	case kept.Room.Code != "":
		c.Join(play.Config{Code: kept.Room.Code, Role: kept.Room.Role})
	case kept.Solo == nil:
	case !c.playOwnSolo(play.SoloConfig{Resume: kept.Solo}):
		c.problem.Heading = "The match cannot go on"
	case c.Playing():
		c.Pause()
	}
	if c.returning, c.stale = nil, true; c.visit != nil {
		c.visit.results = was.Results
	}
	if r := was.Replay; r != nil {
		if r.File = c.options.Platform.Tab().Bytes(placeFileKey); r.Exists() {
			c.Watch(*r, was.Tick)
		}
	}
	c.forgetPlace()
}

// mindHiding stores the place of a tab that goes out of sight, since a phone may drop it there without a word.
func (c *Client) mindHiding(hidden bool) {
	if was := c.hidden; hidden != was {
		c.saves = nil // Another tab may save a match, or finish one.
		if c.hidden = hidden; hidden {
			c.Unload()
		} else if c.returning == nil {
			c.forgetPlace()
		}
	}
}
