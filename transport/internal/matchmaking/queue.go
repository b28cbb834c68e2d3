package matchmaking

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/queuewire"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/quick"
)

const (
	// UpdateEvery is how often a queue that is not empty should be updated.
	UpdateEvery = 100 * time.Millisecond
	tellEvery   = time.Second
	// A device that has been silent for quietTime is put in no match.
	quietTime = 4 * time.Second
	// searchTime and gatherTime are how long a party may look for a match, and wait for its friends.
	searchTime, gatherTime = 10 * time.Minute, 30 * time.Minute
	// seatMemory is how long a search that comes back is given the same seat again.
	seatMemory = 30 * time.Second
	// maxPickBytes is a room's limit for a player.
	maxPickBytes = 256
)

// Queue holds those who wait for a match, in every mode. It is not safe for concurrent use.
type Queue struct {
	modes []quick.Mode
	// parties are those with no match yet, in the order in which they began to gather or to search.
	parties []*party
	named   map[string]*party
	// devices are by search, and include those whose room is being made.
	devices    map[string]*device
	identities map[string]*device
	seats      map[string]seat
}

type device struct {
	conn     transport.Conn
	search   string
	identity room.Identity
	players  []message.Entrant
	party    *party

	heard, told time.Time
}

type seat struct {
	found quick.Progress
	given time.Time
}

// NewQueue returns an empty queue for modes that have passed [Check].
func NewQueue(modes []quick.Mode) *Queue {
	return &Queue{
		modes: modes, named: map[string]*party{}, devices: map[string]*device{}, identities: map[string]*device{}, seats: map[string]seat{},
	}
}

// Len returns the number of devices that wait.
func (q *Queue) Len() int { return len(q.devices) }

// Add takes the connection on which an entry has come, or says why not.
func (q *Queue) Add(conn transport.Conn, entry Entry, identity room.Identity, now time.Time) *transport.Refusal {
	if seat, given := q.seats[entry.Search]; given && now.Sub(seat.given) < seatMemory {
		part(conn, seat.found)
		return nil
	}
	if d := q.devices[entry.Search]; d != nil {
		d.conn.Refuse(errReplaced)
		d.conn, d.heard, d.told = conn, now, time.Time{}
		return nil
	}
	wish := entry.Wish
	at := slices.IndexFunc(q.modes, func(m quick.Mode) bool { return m.Name == wish.Mode })
	if at < 0 {
		return refuse(transport.NoRoom, "This game has no quick match called %q.", wish.Mode)
	}
	d := &device{conn: conn, search: entry.Search, identity: identity, players: wish.Players, heard: now}
	if len(d.players) == 0 {
		d.players = []message.Entrant{{Name: entry.Hello.Name}}
	}
	if refusal := d.checkPlayers(); refusal != nil {
		return refusal
	}
	if other := q.identities[identity.ID]; other != nil && !other.party.matched {
		q.drop(other, errReplaced, now)
	}
	return q.join(d, &q.modes[at], wish, now)
}

var errReplaced = refuse(message.Replaced, "You are now looking for a match from another tab or device.")

func (d *device) checkPlayers() *transport.Refusal {
	if len(d.players) > room.MaxPlayersOnScreen {
		return refuse(message.Full, "At most %d can play at one device.", room.MaxPlayersOnScreen)
	}
	for i, player := range d.players {
		if d.players[i].Name = room.CleanName(player.Name); len(player.Picks) > maxPickBytes {
			return refuse(transport.Malformed, "A player's picks may take %d bytes.", maxPickBytes)
		}
	}
	return nil
}

func (q *Queue) join(d *device, mode *quick.Mode, wish quick.Wish, now time.Time) *transport.Refusal {
	p := q.named[mode.Name+" "+wish.Party]
	if p == nil {
		p = &party{mode: mode, since: now}
	}
	size := p.players() + len(d.players)
	if size > mode.MaxFriends() {
		return refuse(message.Full, "At most %d can go into this match together.", mode.MaxFriends())
	}
	if len(p.devices) == 0 {
		if q.parties = append(q.parties, p); wish.Party != "" {
			p.key = mode.Name + " " + wish.Party
			q.named[p.key] = p
		}
	}
	d.party, p.devices, q.devices[d.search] = p, append(p.devices, d), d
	if d.identity.ID != "" {
		q.identities[d.identity.ID] = d
	}
	p.setSearching(p.searching || wish.Party == "" || size == mode.MaxFriends() || wish.PartySize > 0 && size >= wish.PartySize, now)
	return nil
}

// setSearching also has the party told anew.
func (p *party) setSearching(searching bool, now time.Time) {
	if p.searching != searching {
		p.searching, p.since = searching, now
	}
	for _, d := range p.devices {
		d.told = time.Time{}
	}
}

// drop makes a device's friends wait for it again, so that a reload does not leave it behind.
func (q *Queue) drop(d *device, reason *transport.Refusal, now time.Time) {
	q.forget(d)
	d.conn.Refuse(reason)
	p := d.party
	p.devices = slices.DeleteFunc(slices.Clone(p.devices), func(other *device) bool { return other == d })
	if p.setSearching(false, now); len(p.devices) == 0 {
		delete(q.named, p.key)
	}
}

func (q *Queue) forget(d *device) {
	if delete(q.devices, d.search); q.identities[d.identity.ID] == d {
		delete(q.identities, d.identity.ID)
	}
}

// Update reads what has arrived, tells the devices how they stand, and returns the new matches.
func (q *Queue) Update(now time.Time) (matches []*Match) {
	for _, d := range q.devices {
		q.listen(d, now)
	}
	slices.SortStableFunc(q.parties, func(a, b *party) int { return a.since.Compare(b.since) })
	pools := map[*quick.Mode][]*party{}
	for _, p := range q.parties {
		quiet := slices.ContainsFunc(p.devices, func(d *device) bool { return now.Sub(d.heard) > quietTime })
		if p.searching && !quiet {
			pools[p.mode] = append(pools[p.mode], p)
		}
	}
	searching := map[*quick.Mode]int{}
	for mode, pool := range pools {
		for _, p := range pool {
			searching[mode] += p.players()
		}
		matches = append(matches, makeMatches(mode, pool, now)...)
	}
	q.parties = slices.DeleteFunc(q.parties, func(p *party) bool {
		if p.matched {
			delete(q.named, p.key)
		}
		return p.matched || len(p.devices) == 0
	})
	for _, d := range q.devices {
		if now.Sub(d.told) >= tellEvery {
			d.told = now
			_ = d.conn.SendMessage(queuewire.Encode(d.party.progress(searching[d.party.mode], now))) // A failure ends the connection.
		}
	}
	maps.DeleteFunc(q.seats, func(_ string, s seat) bool { return now.Sub(s.given) >= seatMemory })
	return matches
}

func (q *Queue) listen(d *device, now time.Time) {
	p := d.party
	for packet, ok := d.conn.Poll(); ok; packet, ok = d.conn.Poll() {
		if d.heard = now; !p.searching && len(packet.Data) == 1 && packet.Data[0] == queuewire.BeginSearch {
			p.setSearching(true, now)
		}
	}
	switch waited := now.Sub(p.since); {
	case p.matched:
	case d.conn.Err() != nil:
		q.drop(d, refuse(transport.Unavailable, "The connection was lost."), now)
	case p.searching && waited > searchTime:
		q.dismiss(p, refuse(transport.Limited, "No match was found in %.0f minutes.", searchTime.Minutes()), now)
	case waited > gatherTime:
		q.dismiss(p, refuse(transport.Limited, "The party has not begun to search in %.0f minutes.", gatherTime.Minutes()), now)
	}
}

func (q *Queue) dismiss(p *party, reason *transport.Refusal, now time.Time) {
	for _, d := range p.devices {
		q.drop(d, reason, now)
	}
}

func (p *party) progress(searching int, now time.Time) *quick.Progress {
	progress := &quick.Progress{Gathering: !p.searching, Searching: searching}
	if p.searching && !p.matched {
		progress.BotsIn = max(p.mode.Wait-now.Sub(p.since), 0)
	}
	if p.key != "" {
		for _, d := range p.devices {
			for _, player := range d.players {
				progress.Friends = append(progress.Friends, cmp.Or(room.CleanName(d.identity.Name), player.Name, fmt.Sprint("Player ", len(progress.Friends)+1)))
			}
		}
	}
	return progress
}

// Seat sends a match's players to its room, with a token for each of its booking's reservations.
func (q *Queue) Seat(match *Match, code string, tokens []string, now time.Time) {
	for i, d := range match.devices {
		q.forget(d)
		q.seats[d.search] = seat{quick.Progress{Room: code, Token: tokens[i]}, now}
		part(d.conn, q.seats[d.search].found)
	}
}

func part(conn transport.Conn, last quick.Progress) {
	_ = conn.SendMessage(queuewire.Encode(&last)) // A device that misses it dials again.
	conn.Close()
}

// Fail tells a match's players why they have no room.
func (q *Queue) Fail(match *Match, reason *transport.Refusal) {
	for _, d := range match.devices {
		q.forget(d)
		d.conn.Refuse(reason)
	}
}

// Dismiss sends away all who have no match yet.
func (q *Queue) Dismiss(reason *transport.Refusal, now time.Time) {
	for _, p := range q.parties {
		q.dismiss(p, reason, now)
	}
}
