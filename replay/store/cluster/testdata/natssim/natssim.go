// Package natssim stands in for NATS in virtual time. The stores that it opens run the real logic of leases, over a
// model of JetStream whose servers can die, freeze, be cut off and lose data, and whose calls can go unanswered
// whether or not they have had their effect.
package natssim

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

const (
	// switchTime is how long a client stays with a server that gives it no answers.
	switchTime = 4 * time.Second
	// An election takes from electionTime to twice that.
	electionTime = 4 * time.Second
)

var errDead = errors.New("the process is dead")

// NATS is a cluster of servers. Any goroutine may use it.
type NATS struct {
	mu     sync.Mutex
	random *rand.Rand
	// faults counts those in force on each server.
	faults []struct{ down, frozen int }
	leader int
	// ledFrom is when the leader's election ends.
	ledFrom time.Time
	// data is nil while the streams are missing. synced is what a power cut would leave.
	data, synced *data
	// late are calls that wait in the buffers of frozen servers.
	late []lateCall
}

type lateCall struct {
	server int
	apply  func(*data)
}

// New returns a cluster that has its streams, and nothing in them.
func New(seed uint64, servers int) *NATS {
	return &NATS{
		random: rand.New(rand.NewPCG(seed, 0)), faults: make([]struct{ down, frozen int }, servers),
		data: newData(), synced: newData(),
	}
}

// Servers is how many there are.
func (n *NATS) Servers() int { return len(n.faults) }

// Kill takes a server out of the cluster until it is healed. To the others, one that is cut off is the same.
func (n *NATS) Kill(server int) (heal func()) { return n.begin(&n.faults[server].down) }

// Freeze is Kill, except that calls made to the server have their effect when it thaws.
func (n *NATS) Freeze(server int) (heal func()) { return n.begin(&n.faults[server].frozen) }

func (n *NATS) begin(count *int) (heal func()) {
	change := func(by int) {
		n.mu.Lock()
		defer n.mu.Unlock()
		*count += by
		n.elect()
	}
	change(1)
	return func() { change(-1) }
}

func (n *NATS) isUp(server int) bool { return n.faults[server].down+n.faults[server].frozen == 0 }

func (n *NATS) elect() {
	var up []int
	for server := range n.faults {
		if n.isUp(server) {
			up = append(up, server)
		}
	}
	switch {
	case 2*len(up) <= len(n.faults):
		n.leader = -1
	case len(n.faults) == 1:
		n.leader = 0
	case n.leader < 0 || !n.isUp(n.leader):
		n.leader = up[n.random.IntN(len(up))]
		n.ledFrom = time.Now().Add(electionTime + time.Duration(n.random.Int64N(int64(electionTime))))
	}
}

func (n *NATS) serves(server int) bool {
	return n.isUp(server) && n.leader >= 0 && !time.Now().Before(n.ledFrom)
}

// Empty loses the streams and all that is in them.
func (n *NATS) Empty() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.data, n.synced = nil, nil
}

// Sync puts what has been acknowledged on the disk.
func (n *NATS) Sync() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.synced = n.data.clone()
}

// CutPower loses every write since the last Sync.
func (n *NATS) CutPower() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.data = n.synced.clone()
}

// Way is the state of the way from a process to NATS.
type Way struct {
	// NoCalls loses calls on their way there, and NoAnswers loses their answers.
	NoCalls, NoAnswers bool
	Dead               bool
}

// Node describes one process that uses the store.
type Node struct {
	URL string
	// Way is asked before and after each call. It blocks while the process is frozen.
	Way func() Way
	// Ask puts the question of store.Shared.Holds to another node.
	Ask func(ctx context.Context, node, holder, code string) bool
	// Disk, if set, is its data folder.
	Disk *Disk
}

type simulated struct {
	*shared.Store
	disk *Disk
}

func (s simulated) UseFolder(_ context.Context, _ string, log *slog.Logger) error {
	var copies shared.Copies
	if s.disk != nil {
		copies = s.disk
	}
	shared.KeepCopies(s.Store, copies, log)
	return nil
}

// Open returns a process's handle on the store.
func (n *NATS) Open(ctx context.Context, node Node) (store.Shared, error) {
	n.mu.Lock()
	c := &client{nats: n, way: node.Way, server: n.random.IntN(len(n.faults)), heard: time.Now()}
	n.mu.Unlock()
	if _, err := c.Mend(ctx); err != nil {
		return nil, err
	}
	s, err := shared.Open(ctx, c, shared.Options{Node: node.URL, Lease: shared.DefaultLease, Ask: node.Ask})
	if err != nil {
		return nil, err
	}
	return simulated{s, node.Disk}, nil
}

// client is a shared.Backend. The lock of its NATS guards its fields.
type client struct {
	nats   *NATS
	way    func() Way
	server int
	heard  time.Time
}

// call carries one call there and its answer back. Unless it may mend them, missing streams do not answer.
func call[Result any](ctx context.Context, c *client, mends bool, do func(*data) (Result, error)) (Result, error) {
	var none, result Result
	var err error
	n, way := c.nats, c.way()
	if way.Dead {
		return none, errDead
	}
	time.Sleep(n.latency())

	n.mu.Lock()
	n.landLateCalls()
	answered := !way.NoCalls && n.serves(c.server) && (n.data != nil || mends)
	if answered {
		result, err = do(n.data)
		c.heard = time.Now()
	} else if !way.NoCalls && !mends && n.faults[c.server].frozen > 0 {
		n.late = append(n.late, lateCall{c.server, func(d *data) { _, _ = do(d) }})
	}
	if time.Since(c.heard) > switchTime {
		c.server, c.heard = (c.server+1)%len(n.faults), time.Now()
	}
	n.mu.Unlock()

	if way = c.way(); answered && !way.NoAnswers && !way.Dead && ctx.Err() == nil {
		return result, err
	}
	select {
	case <-ctx.Done():
	case <-time.After(switchTime):
	}
	return none, shared.ErrUnanswered
}

// latency is mostly a network's, and now and then a disk's, so that faults can come in the middle of any piece of work.
func (n *NATS) latency() time.Duration {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.random.IntN(20) == 0 {
		return time.Duration(n.random.Int64N(int64(300 * time.Millisecond)))
	}
	return time.Duration(n.random.Int64N(int64(10 * time.Millisecond)))
}

func (n *NATS) landLateCalls() {
	var waiting []lateCall
	for _, late := range n.late {
		if !n.serves(late.server) {
			waiting = append(waiting, late)
		} else if n.data != nil {
			late.apply(n.data)
		}
	}
	n.late = waiting
}
