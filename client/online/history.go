package online

import (
	"errors"
	"slices"
	"time"
)

// OwnPages is for a game with pages of its own, so that links, reloads and the browser's Back and Forward reach them.
// Any field may be nil.
type OwnPages struct {
	// Follow goes where Forward has led. The default is the client's Follow.
	Follow func(link string)
	// Home is told the paths of [Client.SetHome] that are left after Back, or that the tab had before a reload.
	Home func(paths []string)
	// Keep returns a note for Return, when the page may be about to go.
	Keep func() []byte
	// Return enters the room that the tab was in before a reload, if any. It is asked again in each update until it
	// reports true. The default joins the room, or resumes a match of [Client.Solo].
	Return func(Kept) bool
	// Stake says in a sentence what leaving the room would lose, or returns "". The default speaks up during a series.
	Stake func() string
}

// travelTime is how long the browser is given to reach an entry of its history. It may have forgotten that one.
const travelTime = time.Second

// history keeps one entry in the browser's history for each step from the title page to where the client is: the
// game's own pages, then a room, then a replay.
type history struct {
	homes []string
	// depth is the number of the entry on show, and address its link as the platform reads it back.
	depth   int
	address string
	// stale is set while the browser is yet to be told of a change.
	stale bool
	// leftAt is when the client asked for another entry, or zero once that has come.
	leftAt time.Time
}

// SetHome gives the paths of the game's own pages that lead from the title page to the one on show. Rooms and replays
// lie on top of them, and Back takes one away.
func (c *Client) SetHome(paths ...string) {
	if len(paths) != len(c.homes) {
		c.returning = nil
	}
	c.homes = paths
	c.showAddress()
}

// trail returns the path of each step. One that has no link of its own repeats the step before.
func (c *Client) trail() []string {
	paths := append([]string{"/"}, c.homes...)
	step := func(link Link) {
		if link.Code == "" && link.Replay == "" {
			paths = append(paths, paths[len(paths)-1])
		} else {
			paths = append(paths, link.Path())
		}
	}
	// A game with pages of its own has one for the search.
	if c.search != nil && c.options.Pages.Home == nil {
		paths = append(paths, searchLink(c.search.Wish()).Path())
	}
	if c.visit != nil {
		step(c.visit.link)
	}
	if s := c.screening; s != nil {
		step(Link{Replay: s.ID, Tick: s.openedAt})
	}
	if !c.options.TitlePage {
		return paths[len(paths)-1:] // There is nothing to go back to.
	}
	return paths
}

// showAddress brings the history up to date. A step back waits for the end of the update, as another may follow it.
func (c *Client) showAddress() {
	paths, platform := c.trail(), c.options.Platform
	if c.stale = len(paths) <= c.depth || !c.leftAt.IsZero() || platform.Depth() != c.depth; c.stale {
		return
	}
	platform.SetAddress(c.server + paths[c.depth])
	for _, path := range paths[c.depth+1:] {
		platform.PushAddress(c.server + path)
	}
	c.depth, c.address = platform.Depth(), platform.Address()
}

// mindHistory is called at the end of each advance.
func (c *Client) mindHistory() {
	platform, travelling := c.options.Platform, !c.leftAt.IsZero()
	switch from := c.depth; {
	case platform.Depth() != from:
		c.depth, c.leftAt, c.stale = platform.Depth(), time.Time{}, true
		if !travelling && c.depth < from {
			c.goBack()
		} else if !travelling {
			c.goForward()
		}
	case travelling && time.Since(c.leftAt) > travelTime:
		paths := c.trail()
		platform.SetAddress(c.server + paths[len(paths)-1])
		c.address, c.leftAt, c.stale = platform.Address(), time.Time{}, false
	}
	if !c.stale || !c.leftAt.IsZero() {
		return
	}
	if c.showAddress(); c.stale && !c.Fetching() && c.returning == nil {
		c.travel()
	}
}

// travel asks the browser for the entry that stands for where the client is.
func (c *Client) travel() {
	c.leftAt = time.Now()
	c.options.Platform.Go(len(c.trail()) - 1 - c.depth)
}

// visitPage opens another page. A step through the history would cancel that, so one that is due is dropped.
func (c *Client) visitPage(link string) {
	c.stale = false
	c.options.Platform.Visit(link)
}

// goBack closes what lies beyond the entry that the player has gone back to.
func (c *Client) goBack() {
	beyond := func() bool { return len(c.trail())-1 > c.depth }
	c.requests.abandonFetch()
	c.problem, c.returning = nil, nil
	if beyond() && c.screening != nil {
		c.closeTheatre()
	}
	if beyond() {
		c.endSearch()
	}
	if beyond() && c.visit != nil {
		stake := c.stake()
		if stake == "" && c.Playing() && len(c.visit.room.View().AppendPlayersOn(nil, c.visit.room.Me())) > 0 {
			stake = "You will not be able to carry on from here."
		}
		if stake != "" {
			c.ask("Leave", stake, c.Leave)
			c.travel()
			return
		}
		c.leave()
	}
	if beyond() {
		if c.homes = c.homes[:c.depth]; c.options.Pages.Home != nil {
			c.options.Pages.Home(slices.Clone(c.homes))
		}
	}
}

func (c *Client) goForward() {
	link, paths := c.options.Platform.Address(), c.trail()
	switch follow := c.options.Pages.Follow; {
	case link == c.server+paths[len(paths)-1]: // It stood for a solo match or a file, which has gone.
	case follow != nil:
		follow(link)
	default:
		c.Follow(link)
	}
}

// InSeries reports whether the room has played some of a series, and has more to come.
func (c *Client) InSeries() bool {
	if c.visit == nil {
		return false
	}
	results := c.visit.room.View().Results
	return len(results) > 0 && results[len(results)-1].More
}

func (c *Client) stake() string {
	switch {
	case c.visit == nil:
		return ""
	case c.options.Pages.Stake != nil:
		return c.options.Pages.Stake()
	case c.InSeries() && len(c.visit.lobby.Own()) > 0:
		return "The series is not over, and your results so far will be lost."
	default:
		return ""
	}
}

// Confirm does something that ends the stay in the room. If that would lose anything it asks first, with a Problem
// whose button has the label.
func (c *Client) Confirm(label string, act func()) {
	if stake := c.stake(); stake != "" {
		c.ask(label, stake, act)
	} else {
		act()
	}
}

// ConfirmSolo is Confirm for starting a solo match, which always asks before it leaves a room that is online.
func (c *Client) ConfirmSolo(label string, start func()) {
	if c.visit == nil || c.visit.solo {
		c.Confirm(label, start)
	} else {
		c.problem = &Problem{Heading: "Leave the room?", Err: errors.New("You will play solo."), Label: label, Remedy: start}
	}
}

func (c *Client) ask(label, stake string, act func()) {
	if c.IsSolo() && c.Playing() {
		c.Pause()
	}
	c.problem = &Problem{Heading: label + "?", Err: errors.New(stake), Label: label, Remedy: act}
}
