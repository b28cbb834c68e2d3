package room

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"slices"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// secretBytes is the size of a token and of a replay id: 128 bits cannot be guessed.
const secretBytes = 16

var secretEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

func (r *Room) newSecret() string { return secretEncoding.EncodeToString(r.random(secretBytes)) }

// digest makes an id from a secret, and does not give that away.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return secretEncoding.EncodeToString(sum[:secretBytes])
}

// tokenHash is all that a room keeps of a token.
type tokenHash [sha256.Size]byte

func hashToken(token string) tokenHash { return sha256.Sum256([]byte(token)) }

var (
	errHelloFirst      = malformed(errors.New("a hello must come first, and once"))
	errRequestTooLarge = refusal(transport.Limited, "A message to the room may have at most %d bytes.", maxRequestBytes)
)

func versionRefusal(clientIsOlder bool) *transport.Refusal {
	if clientIsOlder {
		return refusal(message.Outdated, "This page is older than the server. Reload it to play.")
	}
	return refusal(message.Incompatible, "The server runs an older version of the game than this one.")
}

// CheckBuild says why a room would turn away the client that sent a Hello, for the rules that it runs.
func CheckBuild(config Config, hello *message.Hello) *transport.Refusal {
	rules, isPad := config.Rules, hello.Role == message.RolePad
	switch {
	case hello.Game != rules.Name:
		return refusal(message.Incompatible, "This room plays another game: %s.", rules.Name)
	case hello.Build != "" && config.Build != "" && hello.Build != config.Build:
		return errOtherBuild
	case hello.Revision != rules.Revision && (!isPad || hello.Revision != 0):
		return versionRefusal(hello.Revision < rules.Revision)
	case hello.Schema != rules.Fingerprint(rules.Revision) && (!isPad || hello.Schema != 0):
		return refusal(message.Outdated, "This page was built from other rules than the server. Reload it to play.")
	case hello.TickRate != 0 && hello.TickRate != rules.TickRate:
		return errOtherBuild
	}
	return nil
}

// ReadHello reads a connection's first message, as a room would.
func ReadHello(data []byte) (*message.Hello, *transport.Refusal) {
	if len(data) > maxRequestBytes {
		return nil, errRequestTooLarge
	}
	decoded, reason := decodeRequest(data)
	hello, ok := decoded.(*message.Hello)
	if reason == nil && !ok {
		reason = errHelloFirst
	}
	return hello, reason
}

func decodeRequest(data []byte) (message.Message, *transport.Refusal) {
	decoded, err := message.Decode(data)
	if other, ok := errors.AsType[*message.ProtocolError](err); ok {
		return nil, versionRefusal(other.Protocol < message.Protocol)
	} else if err != nil {
		return nil, malformed(err)
	}
	if hello, ok := decoded.(*message.Hello); ok && hello.Role > message.RoleSpectator {
		return nil, malformed(errors.New("there is no such role"))
	}
	return decoded, nil
}

// greet finds or makes the member that a Hello speaks for.
func (r *Room) greet(l *link, hello *message.Hello) *transport.Refusal {
	if reason := CheckBuild(r.config, hello); reason != nil {
		return reason
	}
	token, receipts := message.SplitToken(cmp.Or(hello.Token, r.vacated(hello, l.identity)))
	r.honourReceipts(receipts)
	if slices.Contains(r.Removed, hashToken(token)) || r.barred(l.identity) {
		return removedRefusal()
	}
	l.since, l.receipts, l.build = r.now, receipts, hello.Build
	m, token := r.tokenHolder(token, hello, l.identity)
	if m == nil {
		if m = cmp.Or(r.identityHolder(l.identity, hello.Role), r.savedGuest(hello)); m == nil {
			return r.admit(l, hello)
		}
	}
	if m.Role != hello.Role {
		if reason := r.changeRole(m, hello); reason != nil {
			return reason
		}
	}
	if token == "" {
		// This is another device, and the last one's token no longer holds the place.
		token = r.newSecret()
		r.changed()
		m.Token, m.mayReturn, m.storedAt = hashToken(token), true, r.version
	}
	if m.link != nil {
		r.drop(m.link, refusal(message.Replaced, "Your seat is now played from another tab or device."))
	}
	l.member, l.token, m.link = m, token, l
	if m.Awaited {
		m.Identity.Name = cmp.Or(m.Identity.Name, l.identity.Name)
		m.joinedAt = r.now
		r.arrive(m, hello)
	}
	r.noteTurnout(m, receipts)
	if m.joinedAt.IsZero() && !m.returned && r.hasAStake(m) {
		m.returned = true
		r.Returned++
		r.changed()
	}
	if m.Role == message.RolePad && hello.Screen != 0 && hello.Screen != m.Screen {
		if screen, reason := r.screenFor(hello.Screen); reason == nil {
			m.Screen = screen
			r.changed()
		}
	}
	r.dropIn()
	return nil
}

func (r *Room) admit(l *link, hello *message.Hello) *transport.Refusal {
	m := &member{Role: hello.Role, Identity: l.identity, link: l, joinedAt: r.now}
	entrants := hello.Players
	if r.reservedOnly() && m.Role != message.RoleSpectator && (m.Role != message.RoleScreen || len(entrants) > 0) {
		return r.reservedRefusal()
	}
	if len(entrants) == 0 && (m.Role == message.RolePlayer || m.Role == message.RolePad) {
		entrants = []message.Entrant{{Name: hello.Name}}
	}
	if m.Role != message.RoleSpectator {
		if reason := r.vet(entrants); reason != nil {
			return reason
		}
	}
	switch m.Role {
	case message.RoleSpectator:
		if r.count(m.Role) >= r.config.Limits.Spectators {
			return refusal(message.Full, "This room has no place for another spectator.")
		}
		m.Name, entrants = r.memberName(cmp.Or(l.identity.Name, hello.Name), "Spectator"), nil
	case message.RoleScreen:
		if r.count(m.Role) >= r.seating.Max && !r.displace(func(m *member) bool { return m.Role == message.RoleScreen }) {
			return refusal(message.Full, "This room has no place for another screen.")
		}
		m.Name = r.memberName(hello.Name, "Screen")
	case message.RolePad:
		var reason *transport.Refusal
		if m.Screen, reason = r.screenFor(hello.Screen); reason != nil {
			return reason
		}
	case message.RolePlayer:
	}
	if reason := r.makePlace(m, len(entrants)); reason != nil {
		return reason
	}
	r.LastMember++
	m.ID, l.member = r.LastMember, m
	r.Members = append(r.Members, m)
	if m.Role == message.RoleSpectator {
		return nil // It holds nothing worth a token.
	}
	l.token = r.newSecret()
	m.Token = hashToken(l.token)
	for _, entrant := range entrants {
		if added, reason := r.addPlayer(m, entrant); !added {
			return reason // The member goes with its connection, since it has had no token.
		} else if reason != nil {
			l.deny(reason)
		}
	}
	r.changed()
	m.storedAt = r.version
	return nil
}

// welcomeWaiting welcomes each member whose token is safely stored, or for whom the store has had its chance.
func (r *Room) welcomeWaiting() {
	for _, l := range r.links {
		m := l.member
		if m == nil || l.welcomed || l.closed || !r.recordHolds(m.storedAt, l.since) {
			continue
		}
		l.send(message.Encode(&message.Welcome{Code: r.Code, Member: m.ID, Token: l.token, Menu: r.seating.Menu}))
		m.mayReturn = l.token != ""
		l.token, l.welcomed, l.assetsStale = "", true, true
		r.viewStale = true
		r.noteLoss(l)
	}
}
