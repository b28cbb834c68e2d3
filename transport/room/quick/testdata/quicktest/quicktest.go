// Package quicktest is a server's queue for quick matches, for tests in a synctest bubble.
package quicktest

import (
	"crypto/rand"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/matchmaking"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick"
)

// Server is a queue, and the rooms that it has made. They keep no replays.
type Server struct {
	queue    *matchmaking.Queue
	arrivals []transport.Conn
	rooms    map[string]*room.Room
}

// NewServer returns one with an empty queue.
func NewServer(modes []quick.Mode) *Server {
	return &Server{queue: matchmaking.NewQueue(modes), rooms: map[string]*room.Room{}}
}

// Dial returns nil for a code that is not the queue's or one of its rooms'.
func (s *Server) Dial(code string) transport.Conn {
	if s == nil || code != quick.Code && s.rooms[code] == nil {
		return nil
	}
	near, far := transport.Pipe()
	if code == quick.Code {
		s.arrivals = append(s.arrivals, far)
	} else {
		s.rooms[code].Accept(far, time.Now())
	}
	return near
}

// Update runs the queue and the rooms.
func (s *Server) Update(config room.Config) {
	now, arrivals := time.Now(), s.arrivals
	s.arrivals = nil
	for _, conn := range arrivals {
		packet, ok := conn.Poll()
		if !ok {
			s.arrivals = append(s.arrivals, conn)
			continue
		}
		entry, refusal := matchmaking.ReadEntry(packet.Data)
		if refusal == nil {
			refusal = s.queue.Add(conn, entry, room.Identity{}, now)
		}
		if refusal != nil {
			conn.Refuse(refusal)
		}
	}
	for _, match := range s.queue.Update(now) {
		config.Code, config.Random = "KMN"+string("BCDFGHJK"[len(s.rooms)]), rand.Reader
		booked, tokens, err := room.Book(config, match.Booking(), now)
		if err != nil {
			panic(err)
		}
		s.rooms[config.Code] = booked
		s.queue.Seat(match, config.Code, tokens, now)
	}
	for _, r := range s.rooms {
		r.Update(now)
		for request, ok := r.NextRequest(); ok; request, ok = r.NextRequest() {
			r.Done(request, nil)
		}
	}
}
