package direct

import (
	"errors"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/keep"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// roomCopy is what a server would have stored of the room. A spectator's has only the journals.
type roomCopy struct {
	keys keys
	// record is without its assets.
	record []byte
	assets core.Assets
	kept   keep.Room
	// host is the member on the hosting device, and heirs are the other devices that have players.
	host  message.MemberID
	heirs []meeting.ID
	// progress says which of two copies has come further.
	progress uint64
	// These count a host's changes: to anything, to the record and to the assets.
	version, recordVersion, assetsVersion uint64
}

// secondOfPlay is the progress of a chunk of the journal. It outweighs the changes that come with a takeover.
const secondOfPlay = 16

func (c *roomCopy) canHost() bool { return len(c.keys) > 0 && c.record != nil }

func (c *roomCopy) keep(request room.Request) {
	c.version++
	if c.progress++; request.Kind == room.AppendJournal {
		c.progress += secondOfPlay - 1
	}
	if request.Replay != "" {
		c.kept.Keep(request)
		return
	}
	record, assets, _ := room.SwapAssets(request.Data, nil) // A room that has ended has no record.
	if c.record, c.recordVersion = record, c.version; !slices.EqualFunc(assets, c.assets, slices.Equal) {
		c.assets, c.assetsVersion = assets, c.version
	}
}

// update brings a copy up to date, all at once.
type update struct {
	Host     message.MemberID `msgpack:"host,omitempty"`
	Heirs    []meeting.ID     `msgpack:"heirs,omitempty"`
	Progress uint64           `msgpack:"progress,omitempty"`
	// Keys, Record and Assets are left out while they are the same.
	Keys   keys         `msgpack:"keys,omitempty"`
	Record []byte       `msgpack:"record,omitempty"`
	Assets *core.Assets `msgpack:"assets,omitempty"`
	// Journal is that of the last match from a byte on.
	Replay   string `msgpack:"replay,omitempty"`
	From     int    `msgpack:"from,omitempty"`
	Journal  []byte `msgpack:"journal,omitempty"`
	Finished bool   `msgpack:"finished,omitempty"`
}

// feed is how much of the copy a guest has been sent. Under one host a journal only grows.
type feed struct {
	begun   bool
	version uint64
	keys    int
	replay  string
	bytes   int
	// rest is what is left of the update that is being sent.
	rest []byte
}

// since returns the update for a feed, and moves that on.
func (c *roomCopy) since(f *feed, heir bool) *update {
	j := c.kept.Last()
	u := &update{Replay: j.ID, Finished: j.Finished}
	if j.ID == f.replay {
		u.From = f.bytes
	}
	if u.Journal = j.Data[u.From:]; heir {
		u.Host, u.Heirs, u.Progress = c.host, c.heirs, c.progress
		if len(c.keys) > f.keys {
			u.Keys = c.keys
		}
		if !f.begun || c.recordVersion > f.version {
			u.Record = c.record
		}
		if assets := append(core.Assets{}, c.assets...); !f.begun || c.assetsVersion > f.version {
			u.Assets = &assets
		}
	}
	*f = feed{begun: true, version: c.version, keys: len(c.keys), replay: j.ID, bytes: len(j.Data)}
	return u
}

func (c *roomCopy) apply(u *update) error {
	var have []byte
	if j := c.kept.Journal(u.Replay); j != nil && u.From > 0 {
		have = j.Data
	}
	if u.From != len(have) || u.From+len(u.Journal) > maxCopy || !u.Keys.fit() || len(u.Heirs) > maxLinks || len(u.Replay) > maxSecret {
		return errors.New("its copy of the room is out of place")
	}
	if u.Replay != "" {
		*c.kept.Open(u.Replay) = keep.Journal{ID: u.Replay, Data: append(have, u.Journal...), Finished: u.Finished}
	}
	if c.host, c.heirs, c.progress = u.Host, u.Heirs, u.Progress; len(u.Keys) > len(c.keys) {
		c.keys = u.Keys
	}
	if len(u.Record) > 0 {
		c.record = u.Record
	}
	if u.Assets != nil {
		c.assets = *u.Assets
	}
	return nil
}

// feedCopy sends a guest more of the copy, until so many bytes are waiting on its link.
func (d *device) feedCopy(l *link, backlog int) {
	g := l.guest
	for f := &g.feed; g.welcomed && l.stream.waiting < backlog; {
		if len(f.rest) == 0 {
			if f.begun && f.version == d.copy.version {
				return
			}
			u := d.copy.since(f, g.heir)
			f.rest = meeting.Encode(u)
		}
		size := min(len(f.rest), pieceBytes-copyHeader)
		l.stream.push(f.rest[:size], kindCopy, l.guestNumber, flag(size < len(f.rest)))
		f.rest = f.rest[size:]
	}
}

const copyHeader = 3

// receiveCopy takes a piece of an update, behind the byte that says whether there are more.
func (d *device) receiveCopy(own *ownTunnel, data []byte) {
	var err error
	switch {
	case len(data) == 0:
		err = protocol.ErrShort
	case len(own.arriving)+len(data) > maxCopy:
		err = transport.ErrTooLarge
	default:
		if own.arriving = append(own.arriving, data[1:]...); data[0] != 0 {
			return
		}
		var u update
		if err = meeting.Decode(own.arriving, &u); err == nil {
			err = d.copy.apply(&u)
		}
	}
	if own.arriving = nil; err != nil {
		own.end.Refuse(unusable(err))
	}
}

// saved is a device across a reload.
type saved struct {
	Code string           `msgpack:"code"`
	Me   message.MemberID `msgpack:"me"`
	Copy *update          `msgpack:"copy"`
}

func (d *device) Save() []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.hosted != nil {
		d.hosted.room.Flush()
		d.step(0)
	}
	if !d.copy.canHost() {
		return nil
	}
	return meeting.Encode(&saved{d.code, d.me, d.copy.since(&feed{}, true)})
}

// resume goes without a copy that it cannot read. The room is then joined as it would be from another device.
func (d *device) resume(data []byte) {
	var s saved
	if meeting.Decode(data, &s) == nil && s.Code == d.code && s.Copy != nil && d.copy.apply(s.Copy) == nil {
		d.me, d.copy.heirs = s.Me, nil
	}
}
