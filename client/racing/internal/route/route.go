// Package route reads and writes the links that lead into the game.
package route

import (
	"cmp"
	"encoding"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// Route is where a link leads: a [Title], [Solo], [Room] or [Replay].
type Route interface{ route() }

// Title is the first page, or one of the screens that it leads to.
type Title struct{}

// Solo is a race against bots.
type Solo struct {
	Race picks.Race
	// Seed is nil for a fresh one.
	Seed *uint64
	// Vehicle and Trim are nil to leave the player's own.
	Vehicle *sim.Vehicle
	Trim    *sim.Trim
}

// Dress returns a player's picks with the link's car in them.
func (s Solo) Dress(driver picks.Driver) picks.Driver {
	if s.Vehicle != nil {
		driver.Vehicle = uint8(*s.Vehicle)
	}
	if s.Trim != nil {
		driver.Trim = uint8(*s.Trim)
	}
	return driver
}

// Room is a room to join.
type Room struct {
	Code string
	Role message.Role
}

// Replay is a moment of a replay that the server holds.
type Replay struct {
	ID   string
	Tick core.Tick
	// Racer counts from one. Zero leaves the choice to the theatre.
	Racer int
}

func (Title) route()  {}
func (Solo) route()   {}
func (Room) route()   {}
func (Replay) route() {}

// Path returns the link without its origin.
func (r Replay) Path() string {
	if r.Tick == 0 && r.Racer == 0 {
		return online.Link{Replay: r.ID}.Path()
	}
	return fmt.Sprintf("%s?tick=%d&racer=%d", online.Link{Replay: r.ID}.Path(), r.Tick, r.Racer)
}

// Parse reads a link. It ignores parameters that it does not know, which chat programs add.
func Parse(link string) (Route, error) {
	address, err := url.Parse(link)
	if err != nil {
		return nil, err
	}
	q := query{Values: address.Query()}
	var found Route = Title{}
	switch kind, _, _ := strings.Cut(strings.Trim(address.Path, "/"), "/"); {
	case kind == "r" || kind == "w":
		to, err := online.ParseLink(link)
		if found, q.err = (Room{to.Code, to.Role}), err; kind == "w" {
			found = Replay{to.Replay, to.Tick, int(q.number("racer", 8))}
		}
	case q.Has("track") || q.Has("laps") || q.Has("seed") || q.Has("class") || q.Has("bots"):
		found = q.solo()
	}
	return found, q.err
}

// query reads parameters, and keeps the last fault.
type query struct {
	url.Values
	err error
}

func (q *query) solo() Solo {
	solo := Solo{Race: picks.DefaultRace()}
	solo.Race.Track = q.Get("track")
	for _, pick := range picks.Table {
		for _, name := range []string{pick.Short, pick.Name} {
			if name != "" && q.Has(name) {
				q.err = cmp.Or(pick.Set(&solo.Race, q.Get(name)), q.err)
			}
		}
	}
	if q.Has("vehicle") {
		solo.Vehicle = new(sim.Vehicle)
		q.name("vehicle", solo.Vehicle)
	}
	if q.Has("setup") {
		solo.Trim = new(sim.Trim)
		q.name("setup", solo.Trim)
	}
	if q.Has("seed") {
		solo.Seed = new(q.number("seed", 64))
	}
	return solo
}

func (q *query) number(name string, bits int) uint64 {
	if !q.Has(name) {
		return 0
	}
	number, err := strconv.ParseUint(strings.TrimSpace(q.Get(name)), 10, bits)
	if err != nil {
		q.err = fmt.Errorf("the link's %s must be a whole number within range, not %.40q", name, q.Get(name))
	}
	return number
}

func (q *query) name(name string, into encoding.TextUnmarshaler) {
	if err := into.UnmarshalText([]byte(q.Get(name))); err != nil {
		q.err = err
	}
}
