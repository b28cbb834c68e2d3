package server_test

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
)

// joinDirect adds a relayed device, whose dials go to each node in turn from a first. The judge does not watch it.
func (f *fleet) joinDirect(rooms *[]direct.Room, first int, code string) direct.Room {
	f.t.Helper()
	p := &racer{fleet: f, cutFrom: map[*node]*atomic.Int32{}}
	for _, n := range f.nodes {
		p.cutFrom[n] = &atomic.Int32{}
	}
	r := direct.Join(direct.Config{Play: play.Config{
		Rules: trailGame.Rules, Code: code, Picks: trailPicks(time.Minute),
		Dial: func(ctx context.Context, code string) (transport.Conn, error) {
			return f.dial(ctx, p, f.nodes[(first+int(p.dials.Add(1))-1)%len(f.nodes)], code)
		},
	}}, nil)
	f.t.Cleanup(func() { <-r.Close() })
	*rooms = append(*rooms, r)
	f.until("a welcome", 20*time.Second, func() bool { return r.Client().Status() != roomlink.Connecting })
	must(f.t, r.Client().Err())
	return r
}

func TestADirectRoomIsFoundFromEveryNodeAndOutlastsItsOwn(t *testing.T) {
	for name, fault := range map[string]func(*node) (heal func()){
		"it is killed": (*node).kill, "it is stopped": (*node).stop, "it loses NATS": (*node).loseNATS, "it is isolated": (*node).isolate,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inSimulation(t, 2, func(f *fleet) {
				f.onSimulated(natssim.New(1, 3), true)
				f.boot()
				var rooms []direct.Room
				f.onStep = func() {
					for _, r := range rooms {
						r.Update(stepTime)
					}
				}
				ada := f.joinDirect(&rooms, 0, "")
				code := ada.Client().Code()
				bo := f.joinDirect(&rooms, 1, code)
				ada.Client().Start()
				f.pass(5 * time.Second)

				heal := fault(f.nodes[0])
				f.pass(20 * time.Second)
				if ada.Status().Relayed != 1 || bo.Status().Path != transport.Relayed {
					f.t.Errorf("during the fault: %v %v", ada.Status(), bo.Status())
				}
				heal()
				f.pass(20 * time.Second)
				f.joinDirect(&rooms, 0, code)
				f.joinDirect(&rooms, 1, code)
				f.until("one result", time.Minute, func() bool {
					return !slices.ContainsFunc(rooms, func(r direct.Room) bool { return r.Client().View().Result() == nil })
				})
				result := bo.Client().View().Result()
				hosts, _ := ada.Replay(result.Replay)
				if guests, err := bo.Replay(result.Replay); err != nil || !bytes.Equal(hosts, guests) || ada.Status().Relayed != 3 || result.Cut != "" {
					f.t.Errorf("the guest has another replay, or the room is not whole: %v, %v %s", err, ada.Status(), result.Cut)
				}
			})
		})
	}
}
