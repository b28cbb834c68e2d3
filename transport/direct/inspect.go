package direct

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// inspector holds what a host says of the room to what a server's own would, since pages draw it without looking.
// The client and its session check the rest.
type inspector struct {
	code   string
	lobby  room.Lobby
	assets core.Assets
	// picks are the last that passed with those assets, if checked is set.
	picks   []byte
	checked bool
}

func unusable(err error) *transport.Refusal {
	return &transport.Refusal{Cause: transport.Malformed, Message: fmt.Sprintf("The room's host sent something that cannot be used: %.200v.", err)}
}

func (in *inspector) check(data []byte) error {
	if len(data) == 0 {
		return protocol.ErrShort
	}
	switch kind := protocol.Kind(data[0]); {
	case kind != protocol.KindWelcome && kind != protocol.KindView && kind != protocol.KindAssets:
		return nil
	case kind != protocol.KindAssets && len(data) > maxView:
		return transport.ErrTooLarge
	}
	decoded, err := message.Decode(data)
	switch m := decoded.(type) {
	case *message.Welcome:
		if m.Code != in.code || !bytes.Equal(m.Menu, in.lobby.Seating().Menu) {
			return errors.New("a welcome to another room, or with another menu")
		}
	case *protocol.Assets:
		in.assets, in.checked = m.Assets, false
	case *message.View:
		if err := in.checkPeople(m); err != nil {
			return err
		}
		return in.checkPicks(m)
	}
	return err
}

func (in *inspector) checkPeople(view *message.View) error {
	if view.Code != in.code || view.Phase > message.PhaseResults || view.MaxPlayers < len(view.Players) || view.MaxPlayers > core.MaxSeats {
		return errors.New("a view is of another room, in no phase or too full")
	}
	if slices.ContainsFunc(view.Members, func(m message.Member) bool { return m.Role > message.RoleSpectator }) {
		return errors.New("a member has no role")
	}
	for _, p := range view.Players {
		if _, known := view.Member(p.Member); !known || p.Seat < message.NoSeat || p.Seat >= core.MaxSeats {
			return errors.New("a player is out of place")
		}
	}
	if slices.ContainsFunc(view.Results, func(r message.Result) bool { return r.Ticks < 0 || len(r.Players) > core.MaxSeats }) {
		return errors.New("a result is out of range")
	}
	// Only a server saves matches. A false save would take a true one's place on the title page.
	if slices.ContainsFunc(view.Results, func(r message.Result) bool { return r.Saved != "" }) {
		return errors.New("a result names a saved match")
	}
	return nil
}

func (in *inspector) checkPicks(view *message.View) error {
	if !in.checked || !bytes.Equal(in.picks, view.Picks) {
		if _, err := in.lobby.CheckPicks(view.Picks, in.assets); err != nil {
			return err
		}
		in.picks, in.checked = view.Picks, true
	}
	for _, p := range view.Players {
		if _, err := in.lobby.CheckPlayer(p.Picks, nil); err != nil && len(p.Picks) > 0 {
			return err
		}
	}
	return nil
}
