package server

import (
	"fmt"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/transport"
)

// quota counts things that an address holds for a while, such as connections.
type quota struct {
	name              string
	total, perAddress int
	refused           func(name string)

	mu    sync.Mutex
	count int
	held  map[netip.Prefix]int
}

// check says why take would fail. The zero address counts towards the total alone.
func (q *quota) check(address netip.Prefix) *transport.Refusal {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.refusal(address)
}

func (q *quota) refusal(address netip.Prefix) *transport.Refusal {
	switch {
	case q.count >= q.total:
		q.refused(q.name)
		return limited("The server is at its limit of %d %s. Try again later.", q.total, q.name)
	case address.IsValid() && q.held[address] >= q.perAddress:
		q.refused(q.name + " per address")
		return limited("Your network is at the server's limit of %d %s for one address.", q.perAddress, q.name)
	}
	return nil
}

func (q *quota) take(address netip.Prefix) (release func(), refusal *transport.Refusal) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if refusal := q.refusal(address); refusal != nil {
		return nil, refusal
	}
	return q.add(address), nil
}

// force takes a place even past the limit.
func (q *quota) force() (release func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.add(netip.Prefix{})
}

func (q *quota) add(address netip.Prefix) (release func()) {
	q.count++
	q.held[address]++
	return sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.count--
		if q.held[address]--; q.held[address] == 0 {
			delete(q.held, address)
		}
	})
}

func (q *quota) inUse() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.count
}

// allowance limits how often an address may do something.
type allowance struct {
	name    string
	count   int
	period  time.Duration
	refused func(name string)

	mu      sync.Mutex
	buckets map[netip.Prefix]*rate.Limiter
}

func (a *allowance) spend(address netip.Prefix) *transport.Refusal {
	a.mu.Lock()
	defer a.mu.Unlock()
	bucket := a.buckets[address]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(float64(a.count)/a.period.Seconds()), a.count)
		a.buckets[address] = bucket
	}
	if bucket.Allow() {
		return nil
	}
	return a.refusal()
}

// check says why spend would fail.
func (a *allowance) check(address netip.Prefix) *transport.Refusal {
	a.mu.Lock()
	defer a.mu.Unlock()
	if bucket := a.buckets[address]; bucket != nil && bucket.Tokens() < 1 {
		return a.refusal()
	}
	return nil
}

func (a *allowance) refusal() *transport.Refusal {
	a.refused(a.name)
	return limited("Your network is at the server's limit of %d %s. Wait a little and try again.", a.count, a.name)
}

// forget drops the buckets that have filled up again.
func (a *allowance) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for address, bucket := range a.buckets {
		if bucket.Tokens() >= float64(a.count) {
			delete(a.buckets, address)
		}
	}
}

// guard applies the limits that span connections.
type guard struct {
	rooms, connections, sockets, uploading *quota
	// A dial is one lookup and then one join.
	requests, lookups, joins, wrongCodes, uploads *allowance
}

func newGuard(l Limits, refused func(name string)) guard {
	newQuota := func(name string, total, perAddress int) *quota {
		return &quota{name: name, total: total, perAddress: perAddress, refused: refused, held: map[netip.Prefix]int{}}
	}
	newAllowance := func(name string, count int, period time.Duration) *allowance {
		return &allowance{name: name, count: count, period: period, refused: refused, buckets: map[netip.Prefix]*rate.Limiter{}}
	}
	return guard{
		rooms:       newQuota("rooms", l.Rooms, l.RoomsPerAddress),
		connections: newQuota("connections", l.Connections, l.ConnectionsPerAddress),
		// The extra sockets are what lets a refusal be heard under a very low limit.
		sockets:    newQuota("sockets", socketsPerConnection*(l.Connections+16), socketsPerConnection*(l.ConnectionsPerAddress+16)),
		uploading:  newQuota("uploads at once", uploadsAtOnce, uploadsAtOncePerAddress),
		requests:   newAllowance("requests a minute", l.RequestsPerMinute, time.Minute),
		lookups:    newAllowance("joins a minute", l.JoinsPerMinute, time.Minute),
		joins:      newAllowance("joins a minute", l.JoinsPerMinute, time.Minute),
		wrongCodes: newAllowance("wrong room codes a minute", l.WrongCodesPerMinute, time.Minute),
		uploads:    newAllowance("uploads an hour", l.UploadsPerHour, time.Hour),
	}
}

func (g guard) forget() {
	for _, a := range []*allowance{g.requests, g.lookups, g.joins, g.wrongCodes, g.uploads} {
		a.forget()
	}
}

func limited(format string, args ...any) *transport.Refusal {
	return &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf(format, args...)}
}
