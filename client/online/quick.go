package online

import (
	"fmt"
	"math"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/closing"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/quick"
)

const (
	searchKey    = "quick"
	anotherMatch = "Find another match"
)

// keptSearch is what a tab knows of its last search after a reload. Room is set once it has found one.
type keptSearch struct {
	Wish quick.Wish `msgpack:"wish"`
	ID   string     `msgpack:"id"`
	Room string     `msgpack:"room"`
}

func (c *Client) keptSearch() keptSearch {
	return storage.Load(c.options.Platform.Tab(), searchKey, keptSearch{})
}

// QuickMatch looks for strangers to play with, in place of where the client is. Once the server has found them, the
// client joins their room, whose match starts by itself. Leave gives up.
func (c *Client) QuickMatch(wish quick.Wish) {
	c.leave()
	config := quick.SearchConfig{Rules: c.rules, Dial: c.options.Platform.Dialer(c.server), Wish: wish, Name: c.options.Name, Credential: c.Credential()}
	if kept := c.keptSearch(); kept.Room == "" && kept.Wish.Mode == wish.Mode && kept.Wish.Party == wish.Party {
		config.ID = kept.ID
	}
	c.search = quick.NewSearch(config)
	storage.Save(c.options.Platform.Tab(), searchKey, keptSearch{Wish: wish, ID: c.search.ID()})
	c.showAddress()
}

// Search returns the search for a quick match that is under way, or nil.
func (c *Client) Search() *quick.Search { return c.search }

// QuickWish returns the wish that led to the client's room, or false if that is no quick match. To play again, give it
// to QuickMatch.
func (c *Client) QuickWish() (quick.Wish, bool) {
	if c.visit == nil || !c.visit.room.View().Booked {
		return quick.Wish{}, false
	}
	kept := c.keptSearch()
	return kept.Wish, kept.Room == c.visit.link.Code
}

func (c *Client) endSearch() {
	if c.search != nil {
		c.search.Close()
		c.search = nil
		c.options.Platform.Tab().Remove(searchKey)
	}
}

func (c *Client) advanceSearch(elapsed time.Duration) {
	c.search.Update(elapsed)
	wish, found, err := c.search.Wish(), c.search.Progress(), c.search.Err()
	switch {
	case found.Room != "":
		c.Join(play.Config{Code: found.Room, Token: found.Token, Players: wish.Players})
		storage.Save(c.options.Platform.Tab(), searchKey, keptSearch{Wish: wish, Room: found.Room})
		// The seat is this token's from now, even if the page reloads before the room has answered.
		c.keepToken(c.visit, found.Token)
	case err != nil:
		c.Leave()
		c.problem = &Problem{Heading: "There is no match", Err: err, Label: "Try again", Remedy: func() { c.QuickMatch(wish) }}
		if notice := closing.Explain(err); notice.Remedy == closing.Reload {
			c.problem.Label, c.problem.Remedy = notice.Label, func() { c.reloadAt(searchLink(wish)) }
		}
	}
}

func searchLink(wish quick.Wish) Link { return Link{Quick: wish.Mode, Party: wish.Party} }

func (c *Client) searchStatus() Status {
	progress := c.search.Progress()
	switch {
	case !c.search.Connected():
		return Status{Text: "Connecting…"}
	case progress.Gathering:
		text := fmt.Sprintf("Waiting for friends: %d here.", len(progress.Friends))
		return Status{Text: text, Link: c.PublicLink(searchLink(c.search.Wish()).Path()), Start: "Find a match"}
	}
	text := "Looking for a match…"
	if others := progress.Searching - max(len(progress.Friends), len(c.search.Wish().Players), 1); others > 0 {
		text += fmt.Sprintf(" Others waiting: %d.", others)
	}
	if progress.BotsIn > 0 {
		text += fmt.Sprintf(" Bots can fill in after %.0f s.", math.Ceil(progress.BotsIn.Seconds()))
	}
	return Status{Text: text}
}
