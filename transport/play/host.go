package play

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/keep"
	"github.com/retick/retick/transport/internal/page"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/roomcode"
)

// ErrNoReplay means that no finished match has the id, or that its replay is no longer kept.
var ErrNoReplay = errors.New("there is no such replay")

// Host is a room inside a player's own process. It keeps its last 16 replays in memory.
type Host struct {
	room *room.Room
	now  time.Time
	kept keep.Room

	mu       sync.Mutex
	arrivals []transport.Conn
}

// NewHost returns an empty room. Only the config's Rules is required.
func NewHost(config room.Config) (*Host, error) {
	if config.Random == nil {
		config.Random = rand.Reader
	}
	config.Build = cmp.Or(config.Build, page.Build())
	var err error
	if config.Code == "" {
		if config.Code, err = roomcode.New(config.Random); err != nil {
			return nil, err
		}
	}
	h := &Host{now: time.Unix(0, 0)}
	if h.room, err = room.New(config, h.now); err != nil {
		return nil, err
	}
	return h, nil
}

// Accept hands the room one end of a connection whose other end is a Client's. It may be called from any goroutine.
func (h *Host) Accept(conn transport.Conn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.arrivals = append(h.arrivals, conn)
}

// Dial is a transport.Dial that reaches this room, whatever the code, through memory.
func (h *Host) Dial(context.Context, string) (transport.Conn, error) {
	near, far := transport.Pipe()
	h.Accept(far)
	return near, nil
}

// Join returns a client of this room, for a player in the same process. The config needs no Dial.
func (h *Host) Join(config Config) *Client {
	config.Dial, config.DialInPlace = h.Dial, true
	return Join(config)
}

// Update runs the room. Call it once a frame with the time since the last call, after the clients in this process.
func (h *Host) Update(elapsed time.Duration) {
	h.now = h.now.Add(max(elapsed, 0))
	h.mu.Lock()
	arrivals := h.arrivals
	h.arrivals = nil
	h.mu.Unlock()
	for _, conn := range arrivals {
		h.room.Accept(conn, h.now)
	}
	h.room.Update(h.now)
	for request, ok := h.room.NextRequest(); ok; request, ok = h.room.NextRequest() {
		h.kept.Keep(request)
		h.room.Done(request, nil)
	}
}

// Replay returns the .rtk file that a result names.
func (h *Host) Replay(id string) ([]byte, error) {
	if j := h.kept.Journal(id); j != nil && j.Finished {
		return replay.Compact(j.Data)
	}
	return nil, ErrNoReplay
}

// Close ends the room and tells its members.
func (h *Host) Close() {
	h.room.Close("The host has closed the room.")
	h.Update(0)
}
