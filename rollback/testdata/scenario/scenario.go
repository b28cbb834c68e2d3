// Package scenario measures what players feel, in virtual time, for the netcode's tests and for retick-bench.
package scenario

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

// warmUp lets every session's clock and margin settle.
const warmUp = 10 * time.Second

// Seat starts a match with one client on each link. Client n has seat n.
func Seat(match *core.Match, links []netsim.Conditions, delay rollback.Delay, seed uint64) (*netsim.Network, []*netsim.Client, error) {
	host, err := rollback.NewHost(match.Clone(), rollback.HostOptions{Players: rollback.FirstSeats(len(links))})
	if err != nil {
		return nil, nil, err
	}
	network, clients := netsim.New(host, seed), make([]*netsim.Client, len(links))
	for seat, link := range links {
		session, err := rollback.NewSession(match.Clone(), rollback.SessionOptions{Delay: delay})
		if err != nil {
			return nil, nil, err
		}
		if clients[seat], err = network.Join(session, rollback.SeatsOf(seat), link); err != nil {
			return nil, nil, err
		}
	}
	return network, clients, nil
}
