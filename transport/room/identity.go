package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// maxIdentityBytes is for an identity's ID, and for its name before that is cleaned.
const maxIdentityBytes = 256

// Identity is who a device belongs to, as the game's backend knows them. The zero value is a guest. Other members are
// shown only the name.
type Identity struct {
	// ID is the backend's lasting name for a person. It gets them their seat back from any device.
	ID string `msgpack:"id"`
	// Name, if set, stands in place of the one that the device gives for its first player.
	Name string `msgpack:"name"`
	// Rating is for matching players of like skill.
	Rating int `msgpack:"rating"`
}

// Check says why a room would not take an identity.
func (who Identity) Check() error {
	if max(len(who.ID), len(who.Name)) > maxIdentityBytes {
		return fmt.Errorf("an identity's id and name may each have %d bytes", maxIdentityBytes)
	}
	return nil
}

// mark stands for an identity among the hashes of removed tokens. No token has a NUL.
func (who Identity) mark() tokenHash { return hashToken("\x00" + who.ID) }

// AcceptAs is [Room.Accept] for a connection whose credential has been admitted.
func (r *Room) AcceptAs(conn transport.Conn, who Identity, now time.Time) {
	before := len(r.links)
	if r.Accept(conn, now); len(r.links) > before {
		r.links[before].identity = who
	}
}

// Recognises reports whether a Hello has the token of a member, who needs no second admission, and says who that is.
func (r *Room) Recognises(hello *message.Hello) (Identity, bool) {
	token, _ := message.SplitToken(hello.Token)
	if m, _ := r.tokenHolder(token, hello, Identity{}); m != nil {
		return m.Identity, true
	}
	return Identity{}, false
}

// tokenHolder also takes the credential for a token, which is how a page is handed a reserved seat's.
func (r *Room) tokenHolder(token string, hello *message.Hello, who Identity) (*member, string) {
	for _, token := range []string{token, hello.Credential} {
		hash := hashToken(token)
		for _, m := range r.Members {
			if m.Awaited && m.Saved && r.config.Admits && m.Identity.ID != "" && m.Identity.ID != who.ID {
				continue // The token may be months old, and its player banned since.
			}
			if m.mayReturn && m.Token == hash && (m.Role == hello.Role || m.Reserved && r.canChangeRole(m, hello.Role)) {
				return m, token
			}
		}
	}
	return nil, ""
}

// identityHolder finds the member that an identity has on another device.
func (r *Room) identityHolder(who Identity, role message.Role) (found *member) {
	if who.ID == "" || role == message.RoleSpectator {
		return nil
	}
	for _, m := range r.Members {
		if m.Identity.ID == who.ID && (m.Role == role || found == nil && r.canChangeRole(m, role)) {
			found = m
		}
	}
	return found
}

// canChangeRole lets one player go from a device of their own to a phone at a screen, or back.
func (r *Room) canChangeRole(m *member, role message.Role) bool {
	personal := func(role message.Role) bool { return role == message.RolePlayer || role == message.RolePad }
	return personal(m.Role) && personal(role) && len(r.playersOf(m)) == 1
}

func (r *Room) changeRole(m *member, hello *message.Hello) *transport.Refusal {
	var screen message.MemberID
	if hello.Role == message.RolePad {
		var reason *transport.Refusal
		if screen, reason = r.screenFor(hello.Screen); reason != nil {
			return reason
		}
	}
	m.Role, m.Screen = hello.Role, screen
	r.changed()
	return nil
}

// barred reports whether the leader has removed an identity, which a new device does not undo.
func (r *Room) barred(who Identity) bool {
	return who.ID != "" && slices.Contains(r.Removed, who.mark())
}

func (r *Room) bar(who Identity) {
	if who.ID != "" {
		r.Removed = append(r.Removed[max(len(r.Removed)+1-maxRemoved, 0):], who.mark())
	}
}
