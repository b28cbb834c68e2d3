//go:build unix

package server_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport/server"
)

var (
	realSeeds  = flag.Uint64("nats-seeds", 1, "how many runs the chaos test makes on real NATS servers")
	realLength = flag.Duration("nats-length", 8*time.Second, "how long faults keep coming in each of them")
)

// onReal gives the fleet real NATS servers, each reached through a proxy that follows the faults of the node.
func (f *fleet) onReal(servers *natstest.Cluster) {
	var following sync.Map
	folders := map[*node]string{}
	for _, n := range f.nodes {
		// Other nodes ask it over HTTP.
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			response, err := n.get(r.Context(), r.URL.Path, n.noPeers.Load() == 0)
			if err != nil {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(response.Code)
		}))
		f.t.Cleanup(web.Close)
		n.url, folders[n] = web.URL, f.t.TempDir()
	}
	f.open = func(ctx context.Context, l *life) (store.Store, error) {
		var addresses []string
		for server := range servers.Servers() {
			proxy := natstest.NewProxy(f.t, servers.Address(server))
			addresses = append(addresses, proxy.Address)
			following.Store(proxy, &follower{life: l, heal: func() {}})
		}
		shared, err := cluster.Open(ctx, cluster.Options{URL: strings.Join(addresses, ","), Node: l.url})
		if err != nil {
			return nil, err
		}
		return shared, shared.UseFolder(ctx, folders[l.node], l.logger())
	}
	f.onStep = func() {
		for proxy, follows := range following.Range {
			follows.(*follower).follow(proxy.(*natstest.Proxy))
		}
	}
}

type follower struct {
	*life
	heal func()
}

func (f *follower) follow(proxy *natstest.Proxy) {
	if f.dead.Load() {
		proxy.Sever()
	}
	last, frozen := f.heal, f.frozen.Load() > 0
	f.heal = proxy.Cut(frozen || f.noCalls.Load() > 0, frozen || f.noAnswers.Load() > 0)
	last()
}

func TestChaosOnRealNATS(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*realSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			sockets, err := server.Listen("localhost:0")
			must(t, err)
			defer sockets.Close()
			random := rand.New(rand.NewPCG(seed, 0))
			servers := natstest.StartCluster(t, 3)
			f := newFleet(t, sockets, 2+random.IntN(2))
			f.limits.ContestTime = 5 * time.Second // The verdict waits for it, in real time.
			f.onReal(servers)
			f.boot()
			c := &chaos{fleet: f, random: random, nats: servers, length: *realLength, longest: *realLength * 3 / 4}
			c.seat()
			for server := range servers.Servers() {
				c.add(fmt.Sprint("cut off NATS ", server), func() func() { return servers.Isolate(server, random.IntN(2) == 0) })
			}
			for _, wrong := range c.run() {
				t.Error(wrong)
			}
			t.Logf("%+v after %d faults", c.tally, strings.Count(c.logged(), "FAULT"))
		})
	}
}
