package netsim

import "time"

// Process is a simulated machine: it has a clock of its own, and can be frozen.
type Process struct {
	network *Network
	// The clock read localAnchor at the network's time anchor, and has since gained drift parts in a million.
	anchor, localAnchor time.Duration
	drift               int64
	frozenUntil         time.Duration
}

const million = 1_000_000

// SetDrift makes the process's clock run fast by a share, or slow by a negative one: 0.01 is 1%.
func (p *Process) SetDrift(share float64) {
	p.anchor, p.localAnchor = p.network.now, p.local(p.network.now)
	p.drift = int64(min(max(share, -0.5), 0.5) * million)
}

// Freeze stops the process for a time, as a hidden tab or a debugger does. Its clock runs on and its packets queue.
func (p *Process) Freeze(d time.Duration) { p.frozenUntil = p.network.now + d }

// local returns what the process's clock reads at a time of the network's.
func (p *Process) local(at time.Duration) time.Duration {
	since, drift := at-p.anchor, time.Duration(p.drift)
	return p.localAnchor + since + since/million*drift + since%million*drift/million
}

// global returns how much of the network's time a stretch of the process's own takes, rounded up.
func (p *Process) global(d time.Duration) time.Duration {
	if p.drift == 0 {
		return d
	}
	return d*million/time.Duration(million+p.drift) + 2
}
