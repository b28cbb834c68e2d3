package load_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/quick"
)

var (
	queuePlayers = flag.Int("queue-players", 24, "how many players queue across two nodes; above the default, their wait is held to its target")
	queueSpread  = flag.Duration("queue-spread", 0, "the time over which those players arrive")
)

var fours = quick.Mode{Name: "fours", Players: 4}

func startQueueNodes(t *testing.T) []*process {
	url, nodes := natstest.Start(t), make([]*process, 2)
	for i := range nodes {
		// Every player is at this one address.
		nodes[i] = start(t, "tally", "--nats", url, "--data", t.TempDir(), "--listen", "0",
			"--max-rooms-per-address", "2000", "--max-connections-per-address", "8000",
			"--max-joins", "100000", "--max-searches", "100000", "--max-requests", "100000")
	}
	return nodes
}

// queuer is one player, from the search to their seat.
type queuer struct {
	dial          transport.Dial
	search        *quick.Search
	found, seated time.Duration
	// names are those of the match's seats.
	names []string
}

func newQueuer(name string, node *process) *queuer {
	dial := native.Dialer(node.url, native.Options{Only: transport.WebSocket})
	return &queuer{dial: dial, search: quick.NewSearch(quick.SearchConfig{Rules: tally.Game.Rules, Dial: dial, Wish: quick.Wish{Mode: fours.Name}, Name: name})}
}

const queuerFrame = 50 * time.Millisecond

func everyFrame(ctx context.Context, done func() bool) error {
	for ; !done(); time.Sleep(queuerFrame) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// play returns once the player's match has begun.
func (q *queuer) play(ctx context.Context) error {
	began := time.Now()
	err := everyFrame(ctx, func() bool {
		q.search.Update(queuerFrame)
		return q.search.Err() != nil || q.search.Progress().Room != ""
	})
	if q.found = time.Since(began); err != nil || q.search.Err() != nil {
		return fmt.Errorf("searching: %w", errors.Join(q.search.Err(), err))
	}
	client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: q.dial, Code: q.search.Progress().Room, Token: q.search.Progress().Token})
	defer client.Close()
	err = everyFrame(ctx, func() bool {
		client.Update(queuerFrame)
		return client.Err() != nil || len(client.Seats()) > 0
	})
	if q.seated = time.Since(began); err != nil || client.Err() != nil {
		return fmt.Errorf("joining: %w", errors.Join(client.Err(), err))
	}
	q.names = client.Session().Sealed().Spec().Names
	return nil
}

// queueUp returns once these players, who are too few for a match, wait in one queue.
func queueUp(t *testing.T, players []*queuer) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, everyFrame(ctx, func() bool {
		for _, player := range players {
			player.search.Update(queuerFrame)
			must(t, player.search.Err())
		}
		return players[0].search.Progress().Searching == len(players)
	}))
}

// playAll checks that each player is in exactly one full match, by what the rooms told them.
func playAll(t *testing.T, players []*queuer, spread time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute+spread)
	defer cancel()
	var playing sync.WaitGroup
	for i, player := range players {
		playing.Go(func() {
			time.Sleep(spread * time.Duration(i) / time.Duration(len(players)))
			if err := player.play(ctx); err != nil {
				t.Errorf("player %d: %v", i, err)
			}
		})
	}
	playing.Wait()
	rooms, matches := map[string][]string{}, map[string]int{}
	for i, player := range players {
		if rooms[player.search.Progress().Room] = player.names; len(player.names) != fours.Players || !slices.Contains(player.names, fmt.Sprint("p", i)) {
			t.Fatalf("player %d is in a match of %v", i, player.names)
		}
	}
	for _, names := range rooms {
		for _, name := range names {
			if matches[name]++; matches[name] > 1 {
				t.Errorf("%s is in two matches", name)
			}
		}
	}
}

func TestPlayersWhoQueueOnTwoNodesAreEachInOneMatch(t *testing.T) {
	t.Parallel()
	nodes, players := startQueueNodes(t), make([]*queuer, *queuePlayers)
	for i := range players {
		players[i] = newQueuer(fmt.Sprint("p", i), nodes[i%2])
	}
	// Those at the queue's own node get there sooner, so a crowd alone may sort itself by node.
	queueUp(t, players[:2])
	playAll(t, players, *queueSpread)

	var found, seated []time.Duration
	for _, player := range players {
		found, seated = append(found, player.found), append(seated, player.seated)
	}
	mixed := slices.Contains(players[0].names, "p1")
	slices.Sort(found)
	slices.Sort(seated)
	median, p99 := len(players)/2, len(players)*99/100
	rooms := []float64{nodes[0].scrape(t)["retick_rooms"], nodes[1].scrape(t)["retick_rooms"]}
	t.Logf("%d players, in rooms %v by node: a match after %v (median) and %v (p99); in their seats after %v and %v",
		len(players), rooms, found[median], found[p99], seated[median], seated[p99])
	if !mixed || rooms[0] == 0 || rooms[1] == 0 || int(rooms[0]+rooms[1])*fours.Players != len(players) {
		t.Errorf("the nodes have %v rooms, and that their players met is %v", rooms, mixed)
	}
	if len(players) > 24 && found[p99] > 2*time.Second {
		t.Errorf("the p99 wait is %v", found[p99])
	}
}

func TestThoseWhoWaitFindTheQueueAgainWhenItsNodeIsKilled(t *testing.T) {
	t.Parallel()
	nodes := startQueueNodes(t)
	slices.SortFunc(nodes, func(a, b *process) int { return strings.Compare(a.url, b.url) })
	var players []*queuer
	for i := range fours.Players {
		players = append(players, newQueuer(fmt.Sprint("p", i), nodes[1]))
	}
	queueUp(t, players[1:])
	if queued := nodes[0].scrape(t)["retick_queued"]; queued != 3 {
		t.Fatalf("the first node has %v in its queue", queued)
	}
	nodes[0].kill(t)
	playAll(t, players, 0)
}
