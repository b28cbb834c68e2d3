package server_test

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/quick"
	"github.com/retick/retick/transport/server"
)

func withModes(modes ...quick.Mode) func(*server.Config) {
	return func(config *server.Config) {
		config.Rules, config.Lobby, config.Preview, config.Modes = tally.Game.Rules, nil, nil, modes
	}
}

func (v *virtualRig) search(address, mode, credential string) *quick.Search {
	search := quick.NewSearch(quick.SearchConfig{
		Rules: tally.Game.Rules, Dial: v.dialFrom(address), Wish: quick.Wish{Mode: mode},
		Credential: func(context.Context) (string, error) { return credential, nil },
	})
	v.rig.t.Cleanup(search.Close)
	return search
}

// updating lets searches run beside the rig's clients until the first is as wanted.
func (v *virtualRig) updating(wanted func(*quick.Search) bool, searches ...*quick.Search) {
	v.party.t.Helper()
	v.until("a search", func() bool {
		for _, search := range searches {
			search.Update(10 * time.Millisecond)
		}
		return wanted(searches[0])
	})
}

func ended(search *quick.Search) bool { return search.Err() != nil || search.Progress().Room != "" }

func (v *virtualRig) takeSeat(search *quick.Search) *play.Client {
	v.updating(ended, search)
	must(v.rig.t, search.Err())
	client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: v.dial(), Code: search.Progress().Room, Token: search.Progress().Token})
	v.clients = append(v.clients, client)
	return client
}

func TestStrangersPlayAMatchThatNeitherCanStop(t *testing.T) {
	inVirtualTime(t, withModes(quick.Mode{Name: "three", Players: 3, Wait: 2 * time.Second}), func(t *testing.T, v *virtualRig) {
		first, second := v.search("192.0.2.1", "three", ""), v.search("192.0.2.2", "three", "")
		v.updating(ended, first, second)
		a, b := v.takeSeat(first), v.takeSeat(second)
		v.untilTick(b, 30)
		for _, client := range []*play.Client{a, b} {
			client.Stop()
			client.Remove(a.Me() + b.Me() - client.Me())
		}
		result := v.result(a)
		seats := tally.Game.State(v.verified(result)).Seats
		if spec := b.Session().Sealed().Spec(); result.Ticks != tally.DefaultTicks || spec.Seats != 3 || b.Err() != nil || seats[1].Present == 0 || seats[2].Present > 0 {
			t.Errorf("the match of %d seats ended as %+v, with %+v", spec.Seats, result, seats)
		}
	})
}

func TestTheQueueTakesRatingsFromAdmission(t *testing.T) {
	inVirtualTime(t, func(config *server.Config) {
		withModes(quick.Mode{Name: "ranked", Players: 2, RatingGap: 100})(config)
		config.Admit = func(_ context.Context, applicant server.Applicant) (room.Identity, error) {
			rating, err := strconv.Atoi(applicant.Credential)
			if err != nil || applicant.Mode != "ranked" {
				return room.Identity{}, server.Refuse("Sign in first.")
			}
			return room.Identity{ID: applicant.Credential, Rating: rating}, nil
		}
	}, func(t *testing.T, v *virtualRig) {
		var searches []*quick.Search
		for _, credential := range []string{"1500", "900", "forged", "1450"} {
			searches = append(searches, v.search("192.0.2.1", "ranked", credential))
		}
		v.updating(func(*quick.Search) bool { return ended(searches[0]) && ended(searches[2]) && ended(searches[3]) }, searches...)
		if wantRefusal(t, searches[2].Err(), message.NotAdmitted, "Sign in first"); ended(searches[1]) || searches[0].Progress().Room != searches[3].Progress().Room {
			t.Errorf("the matches are %+v, %+v and %+v", searches[0].Progress(), searches[1].Progress(), searches[3].Progress())
		}
	})
}

func TestAFloodOrAFaultInTheQueueIsNamedAndHoldsUpNoMatch(t *testing.T) {
	inVirtualTime(t, func(config *server.Config) {
		withModes(
			quick.Mode{Name: "alone", Players: 1}, quick.Mode{Name: "eight", Players: 8},
			quick.Mode{Name: "panics", Players: 1, Arrange: func([]quick.Player) []byte { panic("a fault in Arrange") }},
			quick.Mode{Name: "hangs", Players: 1, Arrange: func([]quick.Player) []byte { time.Sleep(30 * time.Second); return nil }},
			quick.Mode{Name: "bad-picks", Players: 1, Arrange: func([]quick.Player) []byte { return []byte("junk") }},
		)(config)
		config.Limits.Queued, config.Limits.SearchesPerMinute = 3, 2
	}, func(t *testing.T, v *virtualRig) {
		playing := v.takeSeat(v.search("192.0.2.1", "alone", ""))
		for i, mode := range []string{"panics", "hangs", "bad-picks"} {
			search := v.search("192.0.2.1"+strconv.Itoa(i), mode, "")
			v.updating(ended, search)
			wantRefusal(t, search.Err(), message.Failed, "fault in making the match")
		}
		v.wantLogged("a fault in Arrange")

		var flood []*quick.Search
		for _, c := range []struct{ address, told string }{
			{"192.0.2.2", ""}, {"192.0.2.2", ""}, {"192.0.2.2", "2 searches for a match a minute"}, {"192.0.2.3", ""}, {"192.0.2.4", "3 places in the queue"},
		} {
			flood = slices.Insert(flood, 0, v.search(c.address, "eight", ""))
			if v.updating(func(s *quick.Search) bool { return s.Connected() || ended(s) }, flood...); c.told != "" {
				wantRefusal(t, flood[0].Err(), transport.Limited, c.told)
			} else {
				must(t, flood[0].Err())
			}
		}
		if seat := tally.Game.State(v.verified(v.result(playing))).Seats[0]; seat.Present != tally.DefaultTicks {
			t.Errorf("the match that was running has %+v", seat)
		}
	})
}

func TestAQuickMatchCountsAgainstAnAddressThatIsWithinItsLimits(t *testing.T) {
	const greedy, other = "192.0.2.1", "192.0.2.2"
	modes := withModes(quick.Mode{Name: "alone", Players: 1}, quick.Mode{Name: "duel", Players: 2})
	duel := func(v *virtualRig) *play.Client {
		first := v.search(greedy, "duel", "")
		v.updating((*quick.Search).Connected, first)
		second := v.search(other, "duel", "")
		v.updating(ended, first, second)
		v.takeSeat(first)
		return v.takeSeat(second)
	}
	t.Run("rooms", func(t *testing.T) {
		inVirtualTime(t, func(config *server.Config) {
			modes(config)
			config.Limits.RoomsPerAddress = 1
		}, func(t *testing.T, v *virtualRig) {
			v.updating(ended, v.search(greedy, "alone", ""))
			again := v.search(greedy, "alone", "")
			v.updating(ended, again)
			wantRefusal(t, again.Err(), transport.Limited, "1 rooms for one address")
			v.verified(v.result(duel(v)))
		})
	})
	t.Run("replays", func(t *testing.T) {
		inVirtualTime(t, func(config *server.Config) {
			modes(config)
			config.Limits.StoredBytesPerDay = 4 << 10
		}, func(t *testing.T, v *virtualRig) {
			v.verified(v.result(v.takeSeat(v.search(greedy, "alone", ""))))
			if result := v.result(v.takeSeat(v.search(greedy, "alone", ""))); result.Replay != "" {
				t.Errorf("an address at its limit has stored %s", result.Replay)
			}
			v.verified(v.result(duel(v)))
		})
	})
}

func TestTheQueueRefusesOtherRulesAndOtherServers(t *testing.T) {
	inVirtualTime(t, withModes(quick.Mode{Name: "duel", Players: 2}), func(t *testing.T, v *virtualRig) {
		older := *tally.Game.Rules
		older.Revision = 1
		search := quick.NewSearch(quick.SearchConfig{Rules: &older, Dial: v.dial(), Wish: quick.Wish{Mode: "duel"}})
		v.updating(ended, search)
		wantRefusal(t, search.Err(), message.Outdated, "Reload")
		v.ask(http.MethodPost, "/nodez/bookings", []byte(`{"Led":true}`), "Authorization", "guessed").want(t, http.StatusNotFound)
	})
}
