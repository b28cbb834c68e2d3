package matchmaking

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick"
)

const (
	// neighbours is how many of the nearest in rating are tried for one party's match, and tries how many ways of
	// seating them. They keep a pass over the queue in proportion to its length.
	neighbours, tries = 64, 256
	// arrivalTime is how long a match waits for its players to connect. Whoever is later still has their seat.
	arrivalTime = 5 * time.Second
)

// party is those who go in together: friends, or the players at one device.
type party struct {
	key     string
	mode    *quick.Mode
	devices []*device
	// since is when it began to gather, or to search.
	since              time.Time
	searching, matched bool

	// These are set for each pass.
	size        int
	rating, gap float64
	order, team int
}

func (p *party) players() (count int) {
	for _, d := range p.devices {
		count += len(d.players)
	}
	return count
}

func (p *party) measure(now time.Time) {
	p.size, p.rating, p.gap = p.players(), 0, math.Inf(1)
	if p.mode.RatingGap > 0 {
		for _, d := range p.devices {
			p.rating += float64(d.identity.Rating) / float64(len(p.devices))
		}
		p.gap = float64(p.mode.RatingGap) + float64(p.mode.RatingGapPerSecond)*now.Sub(p.since).Seconds()
	}
}

func (p *party) accepts(other *party) bool {
	return math.Abs(p.rating-other.rating) <= min(p.gap, other.gap)
}

func byRating(a, b *party) int { return cmp.Or(cmp.Compare(a.rating, b.rating), a.order-b.order) }

// makeMatches gives each party in turn, from the longest waiting, the nearest others that fill a match with it.
func makeMatches(mode *quick.Mode, waiting []*party, now time.Time) (matches []*Match) {
	for i, p := range waiting {
		p.order = i
		p.measure(now)
	}
	left := slices.SortedFunc(slices.Values(waiting), byRating)
	s := seating{mode: mode, teams: make([]int, max(mode.Teams, 1))}
	for _, p := range waiting {
		if p.matched {
			continue
		}
		s.find(p, left)
		overdue := mode.Wait > 0 && now.Sub(p.since) >= mode.Wait && s.mostPlayers >= mode.Fewest
		if s.mostPlayers < mode.Players && !overdue {
			continue
		}
		match := &Match{mode: mode}
		for _, seat := range s.best {
			at, _ := slices.BinarySearchFunc(left, seat.party, byRating)
			left = slices.Delete(left, at, at+1)
			seat.party.matched, seat.party.team = true, seat.team
			match.devices = append(match.devices, seat.party.devices...)
		}
		matches = append(matches, match)
	}
	return matches
}

// seating is the search for the fullest match that has one party in it.
type seating struct {
	mode         *quick.Mode
	near         []*party
	teams        []int
	chosen, best []seated
	mostPlayers  int
	triesLeft    int
}

type seated struct {
	party *party
	team  int
}

func (s *seating) find(first *party, sorted []*party) {
	at, _ := slices.BinarySearchFunc(sorted, first, byRating)
	s.near = s.near[:0]
	for below, above := at-1, at+1; above-below-2 < neighbours && (below >= 0 || above < len(sorted)); {
		var next *party
		if above == len(sorted) || below >= 0 && first.rating-sorted[below].rating <= sorted[above].rating-first.rating {
			next, below = sorted[below], below-1
		} else {
			next, above = sorted[above], above+1
		}
		if math.Abs(next.rating-first.rating) > first.gap {
			break
		}
		s.near = append(s.near, next)
	}
	clear(s.teams)
	s.teams[0], s.chosen, s.mostPlayers, s.triesLeft = first.size, append(s.chosen[:0], seated{first, 0}), 0, tries
	s.extend(s.near, first.size)
}

// extend reports whether the search is over.
func (s *seating) extend(rest []*party, players int) bool {
	if players > s.mostPlayers {
		s.mostPlayers, s.best = players, append(s.best[:0], s.chosen...)
	}
	if s.triesLeft--; players == s.mode.Players || s.triesLeft == 0 {
		return true
	}
	// A party of a size that has been tried here would fit no better, unless ratings were in the way.
	var triedSizes uint64
	for i, p := range rest {
		fits := players+p.size <= s.mode.Players && (triedSizes>>p.size&1 == 0 || s.mode.RatingGap > 0)
		if !fits || slices.ContainsFunc(s.chosen, func(other seated) bool { return !p.accepts(other.party) }) {
			continue
		}
		triedSizes |= 1 << p.size
		// The emptiest team comes first, so that a match with bots has people on every side.
		for filled := slices.Min(s.teams); filled+p.size <= s.mode.MaxFriends(); filled++ {
			team := slices.Index(s.teams, filled)
			if team < 0 {
				continue
			}
			s.teams[team], s.chosen = filled+p.size, append(s.chosen, seated{p, team})
			if s.extend(rest[i+1:], players+p.size) {
				return true
			}
			s.teams[team], s.chosen = filled, s.chosen[:len(s.chosen)-1]
		}
	}
	return false
}

// Match is players who have been put together, and wait for their room. Answer it with [Queue.Seat] or [Queue.Fail].
type Match struct {
	mode    *quick.Mode
	devices []*device
}

// Conns returns the connection of each device, as it was given to [Queue.Add]. Call it where the queue is used.
func (m *Match) Conns() (conns []transport.Conn) {
	for _, d := range m.devices {
		conns = append(conns, d.conn)
	}
	return conns
}

// Booking returns the room to make. It calls the mode's Arrange, and may be called from another goroutine than the queue's.
func (m *Match) Booking() room.Booking {
	// A player whose picks are not set here brings their own to the room, where bad ones harm nobody else.
	booking := room.Booking{Fixed: true, Seats: m.mode.Players, Wait: arrivalTime, Reference: m.mode.Name}
	var players []quick.Player
	for _, d := range m.devices {
		for _, entrant := range d.players {
			players = append(players, quick.Player{Identity: d.identity, Team: d.party.team, Wished: entrant.Picks})
		}
	}
	if m.mode.Arrange != nil {
		booking.Picks = m.mode.Arrange(players)
	}
	for _, d := range m.devices {
		entrants := slices.Clone(d.players)
		for i := range entrants {
			entrants[i].Picks, entrants[i].Ready, players = players[0].Picks, true, players[1:]
		}
		booking.Reserved = append(booking.Reserved, room.Reservation{Identity: d.identity, Players: entrants})
	}
	return booking
}
