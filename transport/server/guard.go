package server

import (
	"fmt"
	"math"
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
	return q.takeMany(address, 1)
}

// takeMany succeeds while there is one place left, so that nothing is too large ever to fit.
func (q *quota) takeMany(address netip.Prefix, places int) (release func(), refusal *transport.Refusal) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if refusal := q.refusal(address); refusal != nil {
		return nil, refusal
	}
	return q.add(address, places), nil
}

// force takes a place even past the limit.
func (q *quota) force() (release func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.add(netip.Prefix{}, 1)
}

func (q *quota) add(address netip.Prefix, places int) (release func()) {
	q.count += places
	q.held[address] += places
	return sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.count -= places
		if q.held[address] -= places; q.held[address] == 0 {
			delete(q.held, address)
		}
	})
}

// full is check with no refusal counted.
func (q *quota) full(address netip.Prefix) bool {
	return q.inUse() >= q.total || address.IsValid() && q.heldBy(address) >= q.perAddress
}

func (q *quota) heldBy(address netip.Prefix) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.held[address]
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
	// site, if set, also limits each IPv6 /48, which one person can have for the asking.
	site *allowance

	mu      sync.Mutex
	buckets map[netip.Prefix]*rate.Limiter
}

func (a *allowance) bucket(address netip.Prefix) *rate.Limiter {
	if a.buckets[address] == nil {
		a.buckets[address] = rate.NewLimiter(rate.Limit(float64(a.count)/a.period.Seconds()), a.count)
	}
	return a.buckets[address]
}

func (a *allowance) spend(address netip.Prefix) *transport.Refusal {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.bucket(address).Allow() {
		return a.refusal()
	}
	if site, ok := a.siteOf(address); ok {
		return a.site.spend(site)
	}
	return nil
}

func (a *allowance) siteOf(address netip.Prefix) (site netip.Prefix, ok bool) {
	site, err := address.Addr().Prefix(48)
	return site, a.site != nil && err == nil && site.IsValid()
}

// charge counts what has been done already, even into debt. The zero address is nobody's, and pays nothing.
func (a *allowance) charge(address netip.Prefix, amount int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if address.IsValid() {
		a.bucket(address).ReserveN(time.Now(), min(amount, a.count))
	}
}

// check says why spend would fail.
func (a *allowance) check(address netip.Prefix) *transport.Refusal {
	if a.spent(address) {
		return a.refusal()
	}
	if site, ok := a.siteOf(address); ok {
		return a.site.check(site)
	}
	return nil
}

func (a *allowance) spent(address netip.Prefix) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	bucket := a.buckets[address]
	return bucket != nil && bucket.Tokens() < 1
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
	rooms, connections, sockets, uploading, queued, buffers *quota
	// A dial is one lookup and then one join.
	requests, lookups, joins, searches, wrongCodes, uploads, stored, unpacks, saves *allowance
	passThroughs                                                                    *passThroughs
}

func newGuard(l Limits, refused func(name string)) guard {
	newQuota := func(name string, total, perAddress int) *quota {
		return &quota{name: name, total: total, perAddress: perAddress, refused: refused, held: map[netip.Prefix]int{}}
	}
	newAllowance := func(name string, count int, period time.Duration) *allowance {
		return &allowance{name: name, count: count, period: period, refused: refused, buckets: map[netip.Prefix]*rate.Limiter{}}
	}
	wrongCodes := newAllowance("wrong room codes a minute", l.WrongCodesPerMinute, time.Minute)
	wrongCodes.site = newAllowance(wrongCodes.name, networksPerSite*min(wrongCodes.count, math.MaxInt/networksPerSite), time.Minute)
	return guard{
		rooms:       newQuota("rooms", l.Rooms, l.RoomsPerAddress),
		connections: newQuota("connections", l.Connections, l.ConnectionsPerAddress),
		// The extra sockets are what lets a refusal be heard under a very low limit.
		sockets:    newQuota("sockets", socketsPerConnection*(l.Connections+16), socketsPerConnection*(l.ConnectionsPerAddress+16)),
		uploading:  newQuota("uploads at once", uploadsAtOnce, uploadsAtOncePerAddress),
		buffers:    newQuota("MiB of data in transit", l.BufferMiB, l.BufferMiBPerAddress),
		stored:     newAllowance("KiB of replays a day", max(int(l.StoredBytesPerDay>>10), 1), 24*time.Hour),
		requests:   newAllowance("requests a minute", l.RequestsPerMinute, time.Minute),
		lookups:    newAllowance("joins a minute", l.JoinsPerMinute, time.Minute),
		joins:      newAllowance("joins a minute", l.JoinsPerMinute, time.Minute),
		saves:      newAllowance("saved matches a day", savesPerDay, 24*time.Hour),
		queued:     newQuota("places in the queue", l.Queued, l.ConnectionsPerAddress),
		searches:   newAllowance("searches for a match a minute", l.SearchesPerMinute, time.Minute),
		wrongCodes: wrongCodes,
		uploads:    newAllowance("uploads an hour", l.UploadsPerHour, time.Hour),
		unpacks:    newAllowance("earlier builds opened a minute", unpacksPerMinute, time.Minute),

		passThroughs: &passThroughs{seen: map[netip.Addr]time.Time{}},
	}
}

// chargeReplay counts a stored replay as no less than the block that it takes on a disk.
func (g guard) chargeReplay(address netip.Prefix, data []byte) {
	g.stored.charge(address, max(len(data)>>10, 4))
}

// payer picks the address that a room of strangers counts against. It is one at a limit only if all are, so that nobody
// loses a match or its replay through what another has used up.
func (g guard) payer(addresses []netip.Prefix) (payer netip.Prefix) {
	for _, address := range addresses {
		hasPlace := !g.rooms.full(address)
		if hasPlace && !g.stored.spent(address) {
			return address
		} else if hasPlace || !payer.IsValid() {
			payer = address
		}
	}
	return payer
}

func (g guard) forget() {
	for _, a := range []*allowance{g.requests, g.lookups, g.joins, g.searches, g.wrongCodes, g.wrongCodes.site, g.uploads, g.stored, g.unpacks, g.saves} {
		a.forget()
	}
	g.passThroughs.forget()
}

func limited(format string, args ...any) *transport.Refusal {
	return &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf(format, args...)}
}
