package online

import (
	"slices"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

// seatsKey holds the browser's last seats, newest first, so that a tab can take over from one that was closed.
const seatsKey, maxSeats = "seats", 8

type heldSeat struct {
	Room  string `msgpack:"room"`
	Token string `msgpack:"token"`
}

func (v *visit) tokenKey() string { return v.link.Server + v.link.Path() }

// offerTokens gives a config this tab's own token, or else those of the browser's other tabs.
func (c *Client) offerTokens(v *visit, config *play.Config) {
	if config.Token = string(c.options.Platform.Tab().Bytes(v.tokenKey())); config.Token != "" {
		return
	}
	config.Spares = append(config.Spares, c.savedTokens(v.link)...)
	for _, seat := range storage.Load(c.options.Platform.Lasting(), seatsKey, []heldSeat(nil)) {
		if seat.Room == v.tokenKey() && len(config.Spares) < message.MaxSpares {
			config.Spares = append(config.Spares, seat.Token)
		}
	}
}

// keepToken stores a visit's newest token in place of its last, or with "" forgets it.
func (c *Client) keepToken(v *visit, token string) {
	tab, lasting := c.options.Platform.Tab(), c.options.Platform.Lasting()
	secret := func(token string) string {
		bare, _ := message.SplitToken(token)
		return bare
	}
	seats := slices.DeleteFunc(storage.Load(lasting, seatsKey, []heldSeat(nil)), func(seat heldSeat) bool {
		return secret(seat.Token) == secret(v.token) || secret(seat.Token) == secret(token)
	})
	if v.token = token; token == "" {
		tab.Remove(v.tokenKey())
	} else {
		tab.SetBytes(v.tokenKey(), []byte(token))
		seats = slices.Insert(seats, 0, heldSeat{v.tokenKey(), token})
	}
	storage.Save(lasting, seatsKey, seats[:min(len(seats), maxSeats)])
}

// SeatIsFree reports whether the client is a spectator in a room that has a place for another player. To take it, Join
// the room again as a player.
func (c *Client) SeatIsFree() bool {
	v := c.visit
	return v != nil && v.link.Role == message.RoleSpectator && !v.room.View().Booked && !v.room.View().Resuming &&
		len(v.room.View().Players) < v.room.View().MaxPlayers
}
