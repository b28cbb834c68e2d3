package clienttest

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick"
	"github.com/retick/retick/transport/room/quick/matchmaking"
)

// queue is a World's queue for quick matches, and the rooms that it has made.
type queue struct {
	*matchmaking.Queue
	arrivals []transport.Conn
	rooms    map[string]*room.Room
}

// OpenQueue gives the server quick matches. Their rooms keep no replays.
func (w *World) OpenQueue(modes ...quick.Mode) {
	w.queue = &queue{Queue: matchmaking.NewQueue(modes), rooms: map[string]*room.Room{}}
	w.EachFrame(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.queue.update(w.config)
	})
}

// reachQueue fails as the server's other requests do.
func (w *World) reachQueue(ctx context.Context, code string) error {
	if code == quick.Code && w.Hung.Load() {
		<-ctx.Done()
	}
	if code == quick.Code && w.Offline.Load() {
		return errors.New("it is offline")
	}
	return ctx.Err()
}

// dial returns nil for a code that is not the queue's or one of its rooms'.
func (q *queue) dial(code string) transport.Conn {
	if q == nil || code != quick.Code && q.rooms[code] == nil {
		return nil
	}
	near, far := transport.Pipe()
	if code == quick.Code {
		q.arrivals = append(q.arrivals, far)
	} else {
		q.rooms[code].Accept(far, time.Now())
	}
	return near
}

func (q *queue) update(config room.Config) {
	now, arrivals := time.Now(), q.arrivals
	q.arrivals = nil
	for _, conn := range arrivals {
		packet, ok := conn.Poll()
		if !ok {
			q.arrivals = append(q.arrivals, conn)
			continue
		}
		entry, refusal := matchmaking.ReadEntry(packet.Data)
		if refusal == nil {
			refusal = q.Add(conn, entry, room.Identity{}, now)
		}
		if refusal != nil {
			conn.Refuse(refusal)
		}
	}
	for _, match := range q.Update(now) {
		config.Code, config.Random = "KMN"+string("BCDFGHJK"[len(q.rooms)]), rand.Reader
		booked, tokens, err := room.Book(config, match.Booking(), now)
		q.rooms[config.Code] = must(booked, err)
		q.Seat(match, config.Code, tokens, now)
	}
	for _, r := range q.rooms {
		r.Update(now)
		for request, ok := r.NextRequest(); ok; request, ok = r.NextRequest() {
			r.Done(request, nil)
		}
	}
}
