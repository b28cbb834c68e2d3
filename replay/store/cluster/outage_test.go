//go:build unix

package cluster

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

func within(t *testing.T, limit time.Duration, call func(context.Context) error) func() error {
	return func() error {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		return call(ctx)
	}
}

// The library alone would stay with a frozen server for minutes, and with one that is cut off from its cluster for good.
func TestANodeLeavesANATSServerThatIsFrozenOrCutOff(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]func(*natstest.Cluster, int) func(){
		"frozen":  (*natstest.Cluster).Freeze,
		"cut off": func(c *natstest.Cluster, server int) func() { return c.Isolate(server, true) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, servers := t.Context(), natstest.StartCluster(t, 3)
			// The node starts with only the first within reach, so that is the one that it uses.
			addresses, heals := []string{servers.Address(0)}, []func(){}
			for server := 1; server < servers.Servers(); server++ {
				way := natstest.NewProxy(t, servers.Address(server))
				addresses, heals = append(addresses, way.Address), append(heals, way.Cut(true, true))
			}
			s := open(t, Options{URL: strings.Join(addresses, ","), Node: "a"})
			for _, heal := range heals {
				heal()
			}
			stream, err := jetStream(t, servers.Address(1)).Stream(ctx, "retick-journals")
			must(t, err)
			if replicas := stream.CachedInfo().Config.Replicas; replicas != 3 {
				t.Fatalf("three servers keep %d replicas", replicas)
			}
			room, err := s.Create(ctx, "BCDF")
			must(t, err)
			must(t, room.Append(ctx, "race", []byte("frames")))

			defer fault(servers, 0)()
			t.Log("a replay was stored after", eventually(t, within(t, 10*time.Second, func(ctx context.Context) error {
				return room.Publish(ctx, "race", []byte("a race"))
			})))
			t.Log("and read after another", eventually(t, within(t, 10*time.Second, func(ctx context.Context) error {
				_, err := s.Replay(ctx, "race")
				return err
			})))
		})
	}
}

func TestNodesCarryOnWhenNATSComesBackEmpty(t *testing.T) {
	t.Parallel()
	ctx, servers := t.Context(), natstest.StartCluster(t, 1)
	a, b := open(t, Options{URL: servers.Address(0), Node: "a"}), open(t, Options{URL: servers.Address(0), Node: "b"})
	must(t, a.UseFolder(ctx, t.TempDir(), quiet))
	must(t, b.UseFolder(ctx, t.TempDir(), quiet))
	room, err := a.Create(ctx, "BCDF")
	must(t, err)
	must(t, a.PutReplay(ctx, "earlier", []byte("a race")))
	servers.Empty()

	eventually(t, hasReplay(t, b, "earlier", "a race"))
	if err := room.Append(ctx, "race", []byte("the rest")); !errors.Is(err, store.ErrLeaseLost) {
		t.Fatalf("appending to a journal that has gone: %v", err)
	}
	must(t, room.(store.SharedLease).Regain(ctx, func([]byte) bool { return false }))
	must(t, room.Replace(ctx, "race", []byte("all of it")))
	if _, err = b.Claim(ctx, "BCDF"); !errors.As(err, new(*store.HeldError)) {
		t.Errorf("claiming the room from another node: %v", err)
	}
	_, err = b.Create(ctx, "CDFG")
	must(t, err)
}
