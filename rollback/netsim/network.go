package netsim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/pad"
)

// Network is a host and its clients in virtual time. It is not safe for concurrent use.
type Network struct {
	// Server is the machine that the host runs on.
	Server Process

	host    *rollback.Host
	clients []*Client
	byID    map[rollback.PeerID]*Client
	lastID  rollback.PeerID
	random  *rand.Rand
	now     time.Duration
}

// New returns a network around a host. The seed decides every fault, and where each machine's clock starts.
func New(host *rollback.Host, seed uint64) *Network {
	n := &Network{host: host, byID: map[rollback.PeerID]*Client{}, random: rand.New(rand.NewPCG(seed, 0x6e6574))}
	n.Server = n.newProcess()
	return n
}

func (n *Network) newProcess() Process {
	return Process{network: n, anchor: n.now, localAnchor: time.Duration(n.random.Int64N(int64(time.Hour)))}
}

// Now returns the virtual time, which starts at zero.
func (n *Network) Now() time.Duration { return n.now }

// Host returns the host.
func (n *Network) Host() *rollback.Host { return n.host }

// Join adds a client whose session has some seats, or none, with the same conditions in both directions.
func (n *Network) Join(session *rollback.Session, seats rollback.Seats, conditions Conditions) (*Client, error) {
	client := n.add(&Client{Session: session}, conditions)
	return client, n.host.Join(client.ID, seats)
}

// Watch adds a spectator.
func (n *Network) Watch(session *rollback.Session, conditions Conditions) *Client {
	client := n.add(&Client{Session: session}, conditions)
	n.host.Watch(client.ID)
	return client
}

// JoinPad adds a pad for one seat.
func (n *Network) JoinPad(sender *pad.Sender, seat int, conditions Conditions) (*Client, error) {
	client := n.add(&Client{Pad: sender}, conditions)
	return client, n.host.JoinPad(client.ID, seat)
}

func (n *Network) add(client *Client, conditions Conditions) *Client {
	client.Process, client.FrameTime = n.newProcess(), time.Second/time.Duration(n.host.Match().Spec().TicksPerSecond())
	client.nextFrame = n.now + time.Duration(n.random.Int64N(int64(client.FrameTime)))
	n.connect(client, conditions, conditions)
	n.clients = append(n.clients, client)
	return client
}

func (n *Network) connect(client *Client, up, down Conditions) {
	n.lastID++
	client.ID, client.connected = n.lastID, true
	client.Up, client.Down = NewLink(up, n.random.Uint64()), NewLink(down, n.random.Uint64())
	n.byID[client.ID] = client
}

// Drop closes a client's connection, and loses what was on its way. The client runs on.
func (n *Network) Drop(client *Client) {
	n.host.Disconnect(client.ID)
	delete(n.byID, client.ID)
	client.connected = false
}

// Reconnect drops a client's connection and gives it a new one under a new ID. The caller then tells the host of it,
// with Join, Watch or JoinPad.
func (n *Network) Reconnect(client *Client) {
	n.Drop(client)
	n.connect(client, client.Up.Conditions, client.Down.Conditions)
	if client.Session != nil {
		client.Session.Reconnect()
	}
}

// Remove drops a client and stops it.
func (n *Network) Remove(client *Client) {
	n.Drop(client)
	n.clients = slices.DeleteFunc(n.clients, func(other *Client) bool { return other == client })
}

// ReplaceHost drops every connection and runs another host, as a crash and a recovery do.
func (n *Network) ReplaceHost(host *rollback.Host) {
	for _, client := range n.clients {
		n.Drop(client)
	}
	n.host = host
}

// Run lets time pass. It stops at the first error of the host or of a session. Clients' callbacks may change their
// own session and links; change the network itself between runs.
func (n *Network) Run(d time.Duration) error {
	end := n.now + d
	for {
		at, client := n.hostWake(), (*Client)(nil)
		for _, other := range n.clients {
			if wake := other.wake(); wake < at {
				at, client = wake, other
			}
		}
		if at > end {
			n.now = end
			return nil
		}
		n.now = max(n.now, at)
		var err error
		if client != nil {
			err = client.frame(n.now)
		} else {
			err = n.serve()
		}
		if err != nil {
			return fmt.Errorf("at %v: %w", n.now, err)
		}
	}
}

// RunUntil lets time pass until done, which is asked every 10 ms, or fails after a limit.
func (n *Network) RunUntil(done func() bool, limit time.Duration) error {
	for end := n.now + limit; !done(); {
		if n.now >= end {
			return fmt.Errorf("at %v: still not done after %v", n.now, limit)
		}
		if err := n.Run(10 * time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// hostWake returns when the host next has a packet to take or something to do.
func (n *Network) hostWake() time.Duration {
	at := n.now + n.Server.global(max(n.host.Wake()-n.Server.local(n.now), 0))
	for _, client := range n.clients {
		if client.connected {
			at = min(at, client.Up.NextArrival())
		}
	}
	return max(at, n.Server.frozenUntil)
}

func (n *Network) serve() error {
	now := n.Server.local(n.now)
	for _, client := range n.clients {
		for client.connected {
			delivery, ok := client.Up.Receive(n.now)
			if !ok {
				break
			}
			if err := n.host.Receive(now, client.ID, delivery.Data); err != nil && !client.refusedBy(err) {
				return client.failed(fmt.Errorf("the host: %w", err))
			}
		}
	}
	if n.host.Wake() > now {
		return nil
	}
	packets, err := n.host.Advance(now)
	if err != nil {
		return fmt.Errorf("the host: %w", err)
	}
	for _, packet := range packets {
		if client := n.byID[packet.To]; client != nil {
			if err := client.send(client.Down, n.now, packet); err != nil {
				return err
			}
		}
	}
	return nil
}
