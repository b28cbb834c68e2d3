package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

type bookingJSON struct {
	Setup   json.RawMessage `json:"setup"`
	Assets  core.Assets     `json:"assets"`
	Players []struct {
		Identity string          `json:"identity"`
		Name     string          `json:"name"`
		Picks    json.RawMessage `json:"picks"`
	} `json:"players"`
	Seats       int    `json:"seats"`
	WaitSeconds int32  `json:"wait_seconds"`
	Led         bool   `json:"led"`
	Reference   string `json:"reference"`
}

type bookedJSON struct {
	Code   string   `json:"code"`
	URL    string   `json:"url"`
	Tokens []string `json:"tokens"`
}

type roomJSON struct {
	Code       string          `json:"code"`
	Node       string          `json:"node,omitempty"`
	Reference  string          `json:"reference"`
	Booked     bool            `json:"booked"`
	Phase      string          `json:"phase"`
	Matches    uint32          `json:"matches"`
	Setup      json.RawMessage `json:"setup"`
	Players    []playerJSON    `json:"players"`
	Spectators int             `json:"spectators"`
}

type playerJSON struct {
	Identity  string `json:"identity"`
	Name      string `json:"name"`
	Seat      int    `json:"seat"`
	Connected bool   `json:"connected"`
}

type roomsJSON struct {
	Rooms []roomJSON `json:"rooms"`
	// Silent are the nodes and the rooms that did not answer.
	Silent []string `json:"silent"`
}

func (f forms) booking(asked *bookingJSON) (booking room.Booking, err error) {
	booking = room.Booking{
		Assets: asked.Assets, Fixed: true, Seats: asked.Seats, Wait: time.Duration(asked.WaitSeconds) * time.Second,
		Led: asked.Led, Reference: asked.Reference,
	}
	if booking.Picks, err = f.room.fromJSON(asked.Setup); err != nil {
		return booking, reject(http.StatusUnprocessableEntity, "The setup: %v.", err)
	}
	for i, player := range asked.Players {
		picks, err := f.player.fromJSON(player.Picks)
		if err != nil {
			return booking, reject(http.StatusUnprocessableEntity, "The picks of player %d: %v.", i+1, err)
		}
		booking.Reserved = append(booking.Reserved, room.Reservation{
			Identity: room.Identity{ID: player.Identity, Name: player.Name}, Players: []message.Entrant{{Picks: picks}},
		})
	}
	return booking, nil
}

func (s *Server) apiBook(r *http.Request) (int, any, error) {
	var asked bookingJSON
	if err := readJSON(r.Body, &asked); err != nil {
		return 0, nil, err
	}
	booking, err := s.forms.booking(&asked)
	if err != nil {
		return 0, nil, err
	}
	booked, err := s.Book(r.Context(), booking)
	return http.StatusCreated, bookedJSON{Code: booked.Code, URL: s.linkOrigin(r) + "/r/" + booked.Code, Tokens: append([]string{}, booked.Tokens...)}, err
}

func errNoRoom(code string) error {
	return &transport.Refusal{Cause: transport.NoRoom, Message: fmt.Sprintf("There is no room %.40q.", code)}
}

// askRoom is not held to the limit on wrong codes, since a backend asks after rooms that have ended.
func (s *Server) askRoom(r *http.Request, question func(*room.Room)) (*runner, error) {
	code, err := roomcode.Parse(r.PathValue("code"))
	if err != nil || roomcode.IsSave(code) {
		return nil, errNoRoom(r.PathValue("code"))
	}
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	found, err := s.find(ctx, code)
	if err == nil {
		err = found.askOpen(ctx, question)
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, errFault) {
		return nil, errNoRoom(code)
	}
	return found, err
}

// askOpen returns ErrNotFound for a room that has ended, and only waits for the store.
func (r *runner) askOpen(ctx context.Context, question func(*room.Room)) (gone error) {
	err := r.ask(ctx, func(room *room.Room) {
		switch {
		case room.Closed():
			gone = store.ErrNotFound
		case room.Closing():
			gone = errMoved
		default:
			question(room)
		}
	})
	return cmp.Or(err, gone)
}

func (s *Server) roomJSON(o room.Overview) roomJSON {
	view := o.View
	described := roomJSON{
		Code: view.Code, Node: s.config.NodeURL, Reference: o.Reference, Booked: view.Booked, Matches: view.Matches,
		Phase: [...]string{"waiting", "waiting", "playing", "playing", "results"}[view.Phase],
		Setup: s.forms.room.toJSON(view.Picks), Players: []playerJSON{},
	}
	for i, p := range view.Players {
		member, _ := view.Member(p.Member)
		described.Players = append(described.Players, playerJSON{Identity: o.Identities[i].ID, Name: p.Name, Seat: p.Seat, Connected: member.Connected})
	}
	for _, m := range view.Members {
		if m.Role == message.RoleSpectator {
			described.Spectators++
		}
	}
	return described
}

func (s *Server) apiDescribe(r *http.Request) (int, any, error) {
	var o room.Overview
	if _, err := s.askRoom(r, func(room *room.Room) { o = room.Overview() }); err != nil {
		return 0, nil, err
	}
	return http.StatusOK, s.roomJSON(o), nil
}

func (s *Server) apiList(r *http.Request) (int, any, error) {
	var nodes []string
	if r.Header.Get(forwardedHeader) == "" {
		ctx, cancel := context.WithTimeout(r.Context(), lookupTime)
		defer cancel()
		var err error
		if nodes, err = s.config.Store.Nodes(ctx); err != nil {
			return 0, nil, errNoStore
		}
	}
	var (
		all    = roomsJSON{Rooms: []roomJSON{}, Silent: []string{}}
		mu     sync.Mutex
		asking sync.WaitGroup
	)
	gather := func(name string, patience time.Duration, get func(context.Context, *roomsJSON) error) {
		asking.Go(func() {
			ctx, cancel := context.WithTimeout(r.Context(), patience)
			defer cancel()
			var some roomsJSON
			if err := get(ctx, &some); err != nil && !errors.Is(err, store.ErrNotFound) {
				some = roomsJSON{Silent: []string{name}}
			}
			mu.Lock()
			defer mu.Unlock()
			all.Rooms, all.Silent = append(all.Rooms, some.Rooms...), append(all.Silent, some.Silent...)
		})
	}
	for _, node := range slices.Compact(nodes) {
		if node != s.config.NodeURL {
			gather(node, lookupTime, func(ctx context.Context, some *roomsJSON) error { return getFromNode(ctx, node, r, some) })
		}
	}
	s.mu.Lock()
	here := maps.Clone(s.rooms)
	s.mu.Unlock()
	for code, running := range here {
		gather(code, lookupTime/2, func(ctx context.Context, some *roomsJSON) error {
			var o room.Overview
			err := running.askOpen(ctx, func(room *room.Room) { o = room.Overview() })
			if err == nil && (!r.URL.Query().Has("reference") || r.URL.Query().Get("reference") == o.Reference) {
				some.Rooms = []roomJSON{s.roomJSON(o)}
			}
			return err
		})
	}
	asking.Wait()
	slices.SortFunc(all.Rooms, func(a, b roomJSON) int { return cmp.Compare(a.Code, b.Code) })
	slices.Sort(all.Silent)
	return http.StatusOK, all, nil
}

// apiClose answers once the room has left the store, so that a crash does not bring it back.
func (s *Server) apiClose(r *http.Request) (int, any, error) {
	why := fmt.Sprintf("%.300s", cmp.Or(r.URL.Query().Get("reason"), "The game has closed this room."))
	closed, err := s.askRoom(r, func(room *room.Room) { room.Dismiss(why) })
	if err != nil {
		return 0, nil, err
	}
	select {
	case <-closed.ended:
		return http.StatusNoContent, nil, nil
	case <-time.After(storeTime):
		return http.StatusAccepted, nil, nil
	}
}

func (s *Server) apiSave(r *http.Request) (int, any, error) {
	var saved struct {
		Save string `json:"save"`
		URL  string `json:"url"`
	}
	done := make(chan *transport.Refusal, 1)
	saving, err := s.askRoom(r, func(room *room.Room) {
		room.Save(func(id string, denied *transport.Refusal) {
			saved.Save = id
			done <- denied
		})
	})
	if err != nil {
		return 0, nil, err
	}
	select {
	case denied := <-done:
		if denied != nil {
			return 0, nil, denied
		}
	case <-saving.ended:
		return 0, nil, saving.parting()
	}
	saved.URL = s.linkOrigin(r) + "/r/" + saved.Save
	return http.StatusCreated, saved, nil
}

func (s *Server) apiDeleteSave(r *http.Request) (int, any, error) {
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	err := store.ErrNotFound
	if id := r.PathValue("id"); roomcode.IsSave(id) {
		err = s.deleteSave(ctx, id)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = reject(http.StatusNotFound, "There is no such saved match.")
	}
	return http.StatusNoContent, nil, err
}
