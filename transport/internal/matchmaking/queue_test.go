package matchmaking

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/queuewire"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/quick"
)

// hall is a queue, and devices that answer it.
type hall struct {
	*Queue
	now      time.Time
	visitors []*visitor
	bookings []room.Booking
	// unseated are the matches that wait for their rooms while slow is set.
	unseated []*Match
	slow     bool
}

type visitor struct {
	entry    Entry
	conn     transport.Conn
	progress quick.Progress
	silent   bool
	err      error
}

func newHall(modes ...quick.Mode) *hall {
	return &hall{Queue: NewQueue(modes), now: time.Unix(1000, 0)}
}

func (h *hall) enter(name string, rating int, wish quick.Wish) *visitor {
	if wish.Mode == "" {
		wish.Mode = h.modes[0].Name
	}
	entry := Entry{Wish: wish, Search: fmt.Sprint("search", len(h.visitors)), Hello: message.Hello{Name: name}}
	return h.dial(entry, room.Identity{ID: name, Rating: rating})
}

func (h *hall) dial(entry Entry, identity room.Identity) *visitor {
	near, far := transport.Pipe()
	v := &visitor{entry: entry, conn: near}
	if refusal := h.Add(far, entry, identity, h.now); refusal != nil {
		far.Refuse(refusal)
	}
	h.visitors = append(h.visitors, v)
	return v
}

func (h *hall) run(span time.Duration) {
	for end := h.now.Add(span); h.now.Before(end); {
		h.now = h.now.Add(UpdateEvery)
		for h.unseated = append(h.unseated, h.Update(h.now)...); !h.slow && len(h.unseated) > 0; h.unseated = h.unseated[1:] {
			booking := h.unseated[0].Booking()
			h.bookings = append(h.bookings, booking)
			h.Seat(h.unseated[0], fmt.Sprint("ROOM", len(h.bookings)), namesIn(booking), h.now)
		}
		for _, v := range h.visitors {
			for packet, ok := v.conn.Poll(); ok; packet, ok = v.conn.Poll() {
				if v.progress, _ = queuewire.Decode[quick.Progress](packet.Data); !v.silent {
					_ = v.conn.SendMessage([]byte{queuewire.StillHere})
				}
			}
			v.err = v.conn.Err()
		}
	}
}

func namesIn(booking room.Booking) (names []string) {
	for _, reserved := range booking.Reserved {
		names = append(names, reserved.Identity.ID)
	}
	return names
}

// hasMade lets time pass, and checks all the matches so far.
func (h *hall) hasMade(t *testing.T, after time.Duration, want string) {
	t.Helper()
	h.run(after)
	var matches []string
	for _, booking := range h.bookings {
		matches = append(matches, strings.Join(namesIn(booking), " "))
	}
	if got := strings.Join(matches, ", "); got != want {
		t.Fatalf("the matches are %q, want %q", got, want)
	}
}

func (v *visitor) wasTold(t *testing.T, text string) {
	t.Helper()
	if refusal, ok := errors.AsType[*transport.Refusal](v.err); !ok || !strings.Contains(refusal.Message, text) {
		t.Fatalf("got %v, want a refusal with %q", v.err, text)
	}
}

var duel = quick.Mode{Name: "duel", Players: 2}

func TestPlayersMeetInOrderOfArrivalWithinTheirMode(t *testing.T) {
	h := newHall(duel, quick.Mode{Name: "trio", Players: 3})
	a := h.enter("a", 0, quick.Wish{})
	other := h.enter("t", 0, quick.Wish{Mode: "trio"})
	h.enter("b", 9000, quick.Wish{})
	h.enter("c", 0, quick.Wish{})
	lost := h.enter("x", 0, quick.Wish{Mode: "chess"})
	h.hasMade(t, UpdateEvery, "a b")
	if a.progress.Room != "ROOM1" || a.progress.Token != "a" || h.bookings[0].Reference != "duel" || other.progress.Searching != 1 {
		t.Errorf("a has %+v, and the other %+v", a.progress, other.progress)
	}
	lost.wasTold(t, `no quick match called "chess"`)
	h.hasMade(t, searchTime+time.Second, "a b")
	if other.wasTold(t, "No match was found in 10 minutes"); h.Len() != 0 || len(h.parties)+len(h.seats)+len(h.identities) > 0 {
		t.Errorf("the queue still holds %+v", h.Queue)
	}
}

func TestBotsFillInAfterTheWaitIfEnoughAreThere(t *testing.T) {
	h := newHall(quick.Mode{Name: "four", Players: 4, Wait: 5 * time.Second, Fewest: 2})
	a := h.enter("a", 0, quick.Wish{})
	h.hasMade(t, 2*time.Second+UpdateEvery, "")
	if a.progress.BotsIn != 3*time.Second-UpdateEvery {
		t.Errorf("a is told %+v", a.progress)
	}
	h.hasMade(t, time.Minute, "")
	h.enter("b", 0, quick.Wish{})
	h.hasMade(t, UpdateEvery, "a b")
	h.enter("c", 0, quick.Wish{})
	h.enter("d", 0, quick.Wish{})
	h.hasMade(t, 5*time.Second-UpdateEvery, "a b")
	if h.hasMade(t, UpdateEvery, "a b, c d"); h.bookings[1].Seats != 4 {
		t.Errorf("the match has %d seats", h.bookings[1].Seats)
	}
}

func TestRatingsMeetTheNearestAndFurtherAsBothWait(t *testing.T) {
	h := newHall(quick.Mode{Name: "ranked", Players: 2, RatingGap: 100, RatingGapPerSecond: 10})
	for i, rating := range []int{1500, 1590, 2000, 1480} {
		h.enter(string(rune('a'+i)), rating, quick.Wish{})
	}
	h.hasMade(t, 30*time.Second, "a d")
	// The one who has waited would take this newcomer, who would not yet take them.
	h.enter("e", 1300, quick.Wish{})
	h.hasMade(t, time.Second-UpdateEvery, "a d")
	h.hasMade(t, UpdateEvery, "a d, b c")
}

func TestFriendsWaitForEachOtherAndShareATeam(t *testing.T) {
	var teams []int
	h := newHall(quick.Mode{Name: "teams", Players: 6, Teams: 2, Arrange: func(players []quick.Player) []byte {
		for i, player := range players {
			teams, players[i].Picks = append(teams, player.Team), []byte{byte(player.Team)}
		}
		return []byte("room")
	}})
	friends := quick.Wish{Party: "our-secret"}
	a := h.enter("a", 0, friends)
	for _, name := range []string{"w", "x", "y", "z"} {
		h.enter(name, 0, quick.Wish{})
	}
	b := h.enter("<b>\u202e", 0, friends)
	pair := h.enter("pair", 0, quick.Wish{Party: "our-secret", Players: make([]message.Entrant, 2)})
	h.hasMade(t, time.Minute, "")
	if pair.wasTold(t, "At most 3"); !a.progress.Gathering || !slices.Equal(a.progress.Friends, []string{"a", "<b>"}) {
		t.Fatalf("a is told %+v", a.progress)
	}
	_ = b.conn.SendMessage([]byte{queuewire.BeginSearch})
	h.run(UpdateEvery)
	names := namesIn(h.bookings[0])
	first, second := slices.Index(names, "a"), slices.Index(names, "<b>\u202e")
	if teams[first] != teams[second] || string(h.bookings[0].Picks) != "room" || h.bookings[0].Reserved[first].Players[0].Picks[0] != byte(teams[first]) {
		t.Errorf("%v are in the teams %v", names, teams)
	}
}

func TestAPartyThatLosesAFriendWaitsForThem(t *testing.T) {
	h := newHall(quick.Mode{Name: "four", Players: 4, Wait: 5 * time.Second})
	friends := quick.Wish{Party: "our-secret", PartySize: 2}
	a, b := h.enter("a", 0, friends), h.enter("b", 0, friends)
	if h.run(time.Second); a.progress.Gathering {
		t.Fatal("a whole party is still gathering")
	}
	b.conn.Close()
	h.hasMade(t, time.Minute, "")
	h.enter("b", 0, friends)
	h.hasMade(t, 5*time.Second, "a b")
}

func TestNobodyIsInTwoMatchesOrMatchedOnceGone(t *testing.T) {
	h := newHall(duel)
	first := h.enter("a", 0, quick.Wish{})
	a := h.enter("a", 0, quick.Wish{})
	h.hasMade(t, time.Second, "")
	first.wasTold(t, "another tab")

	a.silent = true
	h.run(quietTime + time.Second)
	b := h.enter("b", 0, quick.Wish{})
	h.hasMade(t, time.Second, "")

	// b's connection is lost while its room is being made, and again as it is told of it.
	h.slow = true
	h.enter("c", 0, quick.Wish{})
	h.run(time.Second)
	b.conn.Close()
	h.run(time.Second)
	h.dial(b.entry, room.Identity{ID: "b"})
	h.slow = false
	h.run(time.Second)
	back := h.dial(b.entry, room.Identity{ID: "b"})
	h.enter("d", 0, quick.Wish{})
	if h.hasMade(t, time.Second, "b c"); back.progress.Token != "b" {
		t.Errorf("b came back to %+v", back.progress)
	}
}

func TestEveryMatchKeepsItsModesRulesAndNoneIsMissed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		teams, size := rapid.IntRange(1, 2).Draw(t, "teams"), rapid.IntRange(1, 4).Draw(t, "team size")
		var arranged [][]quick.Player
		mode := quick.Mode{Name: "m", Players: teams * size, Teams: teams, RatingGap: 100 * rapid.IntRange(0, 1).Draw(t, "rated"), Arrange: func(players []quick.Player) []byte {
			arranged = append(arranged, players)
			return nil
		}}
		h, waiting := newHall(mode), map[string]int{}
		for i := range rapid.IntRange(0, 14).Draw(t, "devices") {
			name := fmt.Sprint(i)
			waiting[name] = rapid.IntRange(1, size).Draw(t, "players")
			h.enter(name, rapid.IntRange(0, 300).Draw(t, "rating"), quick.Wish{Players: make([]message.Entrant, waiting[name])})
		}
		h.run(UpdateEvery)
		for _, players := range arranged {
			filled, teamOf := make([]int, teams), map[string]int{}
			for _, p := range players {
				if team, seen := teamOf[p.Identity.ID]; seen && team != p.Team || waiting[p.Identity.ID] == 0 {
					t.Fatalf("%s is in two teams or two matches: %+v", p.Identity.ID, arranged)
				}
				teamOf[p.Identity.ID] = p.Team
				filled[p.Team]++
				waiting[p.Identity.ID]--
				if mode.RatingGap > 0 && slices.ContainsFunc(players, func(o quick.Player) bool { return math.Abs(float64(o.Identity.Rating-p.Identity.Rating)) > 100 }) {
					t.Fatalf("the ratings are too far apart: %+v", players)
				}
			}
			if slices.Min(filled) != size || slices.Max(filled) != size {
				t.Fatalf("the teams have %v", filled)
			}
		}
		// Every way of filling the teams from those who are left.
		fills := map[[2]int]bool{{0, (2 - teams) * size}: true}
		for _, players := range waiting {
			grown := map[[2]int]bool{}
			for fill := range fills {
				grown[fill], grown[[2]int{fill[0] + players, fill[1]}], grown[[2]int{fill[0], fill[1] + players}] = true, true, true
			}
			fills = grown
		}
		if mode.RatingGap == 0 && fills[[2]int{size, size}] {
			t.Fatalf("a match could be made of %v", waiting)
		}
	})
}

func TestCheckNamesWhatIsWrongWithAMode(t *testing.T) {
	for want, mode := range map[string]quick.Mode{
		"its name must":        {Name: "Two Words", Players: 2},
		"another has its name": duel,
		"a room takes 1 to 4":  {Name: "m", Players: 5},
		"equal Teams":          {Name: "m", Players: 3, Teams: 2},
		"Fewest needs a Wait":  {Name: "m", Players: 3, Fewest: 2},
		"its Wait must":        {Name: "m", Players: 3, Wait: time.Hour},
		"needs a RatingGap":    {Name: "m", Players: 3, RatingGapPerSecond: 5},
	} {
		if err := Check([]quick.Mode{duel, mode}, 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzEntry(f *testing.F) {
	f.Add(queuewire.Encode(&Entry{Search: "a-long-secret", Wish: quick.Wish{Mode: "duel", Party: "our-secret", PartySize: 2, Players: []message.Entrant{{Name: "Ada"}}}}))
	f.Add(queuewire.Encode(&quick.Progress{Friends: []string{"Ada"}, Room: "ABCD"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = queuewire.Decode[quick.Progress](data)
		if entry, refusal := ReadEntry(data); refusal == nil {
			h := newHall(duel)
			v := h.dial(entry, room.Identity{})
			if h.run(UpdateEvery); v.err == nil && h.Len() != 1 {
				t.Fatalf("%+v is neither waiting nor answered", entry)
			}
		}
	})
}

// The worst case: a full queue of parties that cannot fill a match.
func BenchmarkUpdateOfAFullQueue(b *testing.B) {
	for _, gap := range []int{0, 200} {
		b.Run(fmt.Sprint("rating gap ", gap), func(b *testing.B) {
			h := newHall(quick.Mode{Name: "m", Players: 8, RatingGap: gap})
			for i := range 5000 {
				h.enter(fmt.Sprint(i), i%2000, quick.Wish{Players: make([]message.Entrant, 3)})
			}
			for b.Loop() {
				h.Update(h.now)
			}
		})
	}
}
