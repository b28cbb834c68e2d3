package direct

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/rival"
	"github.com/retick/retick/transport/room"
)

// hosted is the room while it runs on this device.
type hosted struct {
	room *room.Room
	// claim is left as it is while there is a rival, so that both compare the same two.
	claim claim
}

// wallTime is the room's, which makes up for a short freeze as a server's would.
func (d *device) wallTime() time.Time { return time.Unix(0, 0).Add(d.clock) }

func (d *device) roomConfig() room.Config {
	c := d.config
	return room.Config{Code: d.code, Rules: c.Play.Rules, Build: c.Play.Build, Lobby: c.Lobby, Netcode: c.Netcode, Random: rand.Reader, OnDevice: true}
}

func (d *device) makeRoom() {
	made, err := room.New(d.roomConfig(), d.wallTime())
	if err != nil {
		d.failure = &transport.Refusal{Cause: unreachable, Message: "This device cannot host the room: " + err.Error()}
		return
	}
	d.hosted, d.copy = &hosted{room: made}, roomCopy{keys: keys{rand.Text()}}
}

// takeOver carries the room on from this device's copy, and the match from the last frame that its session has.
func (d *device) takeOver() {
	c, config := &d.copy, d.roomConfig()
	config.Takeover = &rival.Takeover{From: c.host, To: d.me, Known: d.witness.known()}
	var restored *room.Room
	if record, _, err := room.SwapAssets(c.record, c.assets); err == nil {
		var journal []byte
		if stored, _ := room.DescribeRecord(record); c.kept.Journal(stored.Journal) != nil {
			journal = d.witness.extend(config.Rules, c.kept.Journal(stored.Journal).Data)
		}
		// If only the journal is at fault, the room goes back to its lobby and tells the players.
		restored, _ = room.Restore(config, record, journal, d.wallTime())
	}
	if restored == nil {
		c.record = nil // Another may have a better copy.
		return
	}
	d.hosted = &hosted{room: restored}
}

// runRoom returns the time until it is next needed.
func (d *device) runRoom() time.Duration {
	r, now := d.hosted.room, d.wallTime()
	next := r.Update(now)
	for d.store() {
		next = r.Update(now)
	}
	d.noteHeirs()
	for _, l := range d.links {
		if l.guest != nil {
			// The copy goes first, so that whoever is shown a result has its replay.
			d.feedCopy(l, copyBacklog)
			d.pumpGuest(l)
		}
	}
	return next.Sub(now)
}

// store carries out the room's requests, and reports whether there were any.
func (d *device) store() (stored bool) {
	r := d.hosted.room
	for request, ok := r.NextRequest(); ok; request, ok = r.NextRequest() {
		d.copy.keep(request)
		r.Done(request, nil)
		stored = true
	}
	return stored
}

func (d *device) noteHeirs() {
	var list [maxLinks]meeting.ID
	heirs := list[:0]
	for _, l := range d.links {
		if l.guest.plays() {
			heirs = append(heirs, l.id)
		}
	}
	if c := &d.copy; !slices.Equal(heirs, c.heirs) || d.me != c.host && d.me != 0 {
		c.heirs, c.host = slices.Clone(heirs), d.me
		c.version++
	}
}

// handOn sends every frame that has been sealed, and stops the room.
func (d *device) handOn() {
	d.hosted.room.Flush()
	d.runRoom()
	for _, l := range d.links {
		if l.guest != nil {
			d.feedCopy(l, 2*maxCopy)
		}
	}
	d.stopHosting()
}

func (d *device) stopHosting() {
	d.hosted.room.AsCopy().Abandon()
	for _, l := range d.links {
		if l.guest != nil {
			d.pumpGuest(l)
		}
	}
	d.hosted = nil
}
