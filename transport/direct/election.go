package direct

// Two devices cannot tell a departure from a broken network, so there is no vote. A guest that loses its host follows
// another if there is one, and otherwise takes over, unless it hears of a better heir. After a partition there may be
// two hosts. When they hear each other again, the one with the weaker claim stops, and its players are told.

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/transport"
)

// claim is a device's case for hosting the room, in order of weight.
type claim struct {
	// Guests counts the other devices that play in its room.
	Guests uint8
	// Stranded is set by a host that lost its guests and the server together: the fault was at its end.
	Stranded bool
	Progress uint64
}

// search is a device's wait for a host.
type search struct {
	// waitingSince is when the client dialled, and hopeAt when there last seemed to be someone who might host.
	waitingSince, hopeAt time.Duration
	// sawHostGo is set if the last host said goodbye, or fell silent on a line. The server is then not to blame.
	sawHostGo bool
}

func (d *device) claim() claim {
	if d.hosted != nil {
		return d.hosted.claim
	}
	return claim{Progress: d.copy.progress}
}

func (d *device) outranks(l *link) bool {
	theirs, own := l.said.Claim, d.claim()
	return cmp.Or(
		// A device with more keys does not hear this one's claim, and so would never give way.
		cmp.Compare(len(d.copy.keys), int(l.said.Keys)),
		cmp.Compare(own.Guests, theirs.Guests), cmp.Compare(flag(theirs.Stranded), flag(own.Stranded)),
		cmp.Compare(own.Progress, theirs.Progress), cmp.Compare(l.id, d.id),
	) > 0
}

func (d *device) role() role {
	if d.hosted != nil {
		stats := d.hosted.room.Stats()
		return role{Hosts: true, Playing: stats.Playing && stats.Tick > 0}
	}
	return role{Follows: d.host != nil && !d.parting, Heir: d.isHeir()}
}

// isHeir leaves out a relayed device while the server is away, since its host is most likely still there.
func (d *device) isHeir() bool {
	return d.copy.canHost() && !d.parting && (d.sawHostGo || d.hearsServer() && d.now >= d.server.settledAt)
}

func (d *device) elect() {
	if d.hosted != nil {
		d.contest()
	}
	if l := d.host; l != nil {
		patience := idlePatience
		if l.said.Role.Playing {
			patience = playPatience
		}
		if l.said.Role.Hosts && !l.gone && d.now-l.heardAt < patience {
			return
		}
		l.hangUpOwn()
		d.host, d.sawHostGo = nil, l.gone || l.heardAt-l.lineHeardAt < pathPatience
	}
	if d.hosted != nil {
		return
	}
	// A newcomer has no key to tell by, and takes the earliest.
	hosts := func(l *link) bool { return l.said.Role.Hosts && d.knows(l) && (len(d.copy.keys) == 0 || d.isKin(l)) }
	if found := slices.IndexFunc(d.links, hosts); found >= 0 {
		d.host, d.sawHostGo = d.links[found], false
	} else if d.isHeir() && !slices.ContainsFunc(d.links, d.comesFirst) {
		d.takeOver()
		d.sawHostGo = false
	}
}

// comesFirst reports whether another device is a reason not to take over yet.
func (d *device) comesFirst(l *link) bool {
	// A device cannot tell which key to show until it has heard this one.
	r, isNew := l.said.Role, l.listed && l.said.YourEpoch == 0 && d.now-l.madeAt < playPatience
	return d.hears(l) && (isNew || (r.Follows || r.Heir && !d.outranks(l)) && d.isKin(l))
}

// contest gives the room up to a rival with a better claim, or else keeps this device's claim up to date.
func (d *device) contest() {
	fresh, rivalled := claim{Progress: d.copy.progress}, false
	for _, l := range d.links {
		switch {
		case !d.knows(l):
		case l.said.Role.Hosts && d.isKin(l):
			if !d.outranks(l) {
				d.stopHosting()
				return
			}
			rivalled = true
		case l.guest.plays() && l.said.Role.Follows:
			fresh.Guests++
		}
	}
	if old := &d.hosted.claim; !rivalled {
		alone := len(d.links) > 0 && !slices.ContainsFunc(d.links, d.hears)
		fresh.Stranded = fresh.Guests == 0 && (old.Stranded || alone && !d.hearsServer())
		*old = fresh
	}
}

// mindSearch gives up the wait for a host.
func (d *device) mindSearch() {
	mayHost := func(l *link) bool { return d.hears(l) && (l.said.Role.Follows || l.said.Role.Heir) }
	if !d.server.listed || d.copy.canHost() || slices.ContainsFunc(d.links, mayHost) {
		d.hopeAt = d.now
	}
	if d.now-d.hopeAt >= hostlessPatience {
		d.failure = &transport.Refusal{Cause: unreachable, Message: fmt.Sprintf("Nobody is hosting room %s at the moment. Its players may have left.", d.code)}
	} else if d.now-d.waitingSince >= lostPatience {
		d.failure = &transport.Refusal{Cause: unreachable, Message: "The room's host has been out of reach for five minutes."}
	}
}
