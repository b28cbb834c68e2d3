package server

// A cluster has one queue, so that any two players can meet. It is on the server whose URL sorts first among those of
// one build that are not draining. If two servers disagree about that, each makes good matches from its own players,
// until one sends them to the other. The rooms are dealt out to all of them in turn.

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/matchmaking"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const (
	bookingPath = nodePath + "/bookings"
	// bookingsAtOnce hides the round trips to the store, which are slow just when a crowd arrives.
	bookingsAtOnce = 256
	// arrangeTime is for a mode's Arrange, and peerBookingTime for another server to make a room.
	arrangeTime, peerBookingTime = time.Second, 2 * time.Second
	maxBookingBytes              = 1 << 20
)

var (
	errQueueMoved = &transport.Refusal{Cause: transport.Unavailable, Message: "The queue is moving to another server."}
	errNoQueue    = &transport.Refusal{Cause: transport.NoRoom, Message: "This game has no quick match."}
	errNoMatch    = &transport.Refusal{Cause: message.Failed, Message: "The game hit a fault in making the match."}
)

// matchmaker gives the queue a goroutine while anybody is in it.
type matchmaker struct {
	mu      sync.Mutex
	queue   *matchmaking.Queue
	running bool

	arranging *hook
	faults    reminders
	booking   chan struct{}
	booked    atomic.Uint32
}

// queuedConn is what the queue holds of each device.
type queuedConn struct {
	transport.Conn
	address netip.Prefix
}

// quickBooking is the room of a quick match. It counts against one of its players' addresses.
type quickBooking struct {
	room.Booking
	Addresses []netip.Prefix
}

func (s *Server) openQueue() error {
	s.matchmaker.queue, s.matchmaker.booking = matchmaking.NewQueue(s.config.Modes), make(chan struct{}, bookingsAtOnce)
	s.matchmaker.arranging = newHook("a mode's Arrange", arrangeTime)
	seats := s.config.Rules.MaxSeats
	if s.config.Lobby != nil {
		seats = s.config.Lobby.Seating().Max
	}
	return matchmaking.Check(s.config.Modes, seats)
}

// queueNodes returns, sorted, this server and those of the others that could take its players.
func (s *Server) queueNodes(others map[string]node) []string {
	urls := []string{s.config.NodeURL}
	for url, other := range others {
		if other == (node{Build: s.build}) {
			urls = append(urls, url)
		}
	}
	slices.Sort(urls)
	return urls
}

// findQueue returns nil if the queue is here, and a *store.HeldError if it is on another server.
func (s *Server) findQueue(ctx context.Context) error {
	switch {
	case len(s.config.Modes) == 0:
		return errNoQueue
	case s.self().Draining:
		if err := s.sendElsewhere(ctx, ""); err != nil {
			return err
		}
		return errRestarting
	case s.shared() != nil:
		if first := s.queueNodes(s.askOthers(ctx))[0]; first != s.config.NodeURL {
			return &store.HeldError{Node: first}
		}
	}
	return nil
}

// attendQueue hands a connection to the queue, and lasts until it ends.
func (s *Server) attendQueue(conn roomConn, address netip.Prefix) error {
	if len(s.config.Modes) == 0 {
		return errNoQueue
	}
	if refusal := s.guard.searches.spend(address); refusal != nil {
		return refusal
	}
	release, refusal := s.guard.queued.take(address)
	if refusal != nil {
		return refusal
	}
	defer release()
	data, err := s.firstMessage(conn)
	if err != nil {
		return err
	}
	entry, refusal := matchmaking.ReadEntry(data)
	if refusal == nil {
		refusal = room.CheckBuild(s.roomConfig(""), &entry.Hello)
	}
	if refusal != nil {
		return refusal
	}
	identity, refusal := s.identify(s.lifetime, Applicant{Credential: entry.Hello.Credential, Purpose: ToQueue, Mode: entry.Wish.Mode, Address: address.Addr()})
	if refusal == nil {
		refusal = s.enqueue(queuedConn{conn, address}, entry, identity)
	}
	if refusal != nil {
		return refusal
	}
	select {
	case <-conn.Done():
		return nil
	case <-s.stopping:
		return errRestarting
	}
}

func (s *Server) enqueue(conn queuedConn, entry matchmaking.Entry, identity room.Identity) *transport.Refusal {
	m := &s.matchmaker
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.running {
		m.running = true
		go s.runQueue()
	}
	return m.queue.Add(conn, entry, identity, time.Now())
}

func (s *Server) runQueue() {
	m := &s.matchmaker
	ctx, cancel := context.WithCancel(s.lifetime)
	defer cancel()
	go s.repeat(ctx, askEvery, func(ctx context.Context) {
		if s.findQueue(ctx) != nil && ctx.Err() == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.queue.Dismiss(errQueueMoved, time.Now())
		}
	})
	for running := true; running && pause(ctx, matchmaking.UpdateEvery); {
		m.mu.Lock()
		for _, match := range m.queue.Update(time.Now()) {
			var addresses []netip.Prefix
			for _, conn := range match.Conns() {
				addresses = append(addresses, conn.(queuedConn).address)
			}
			go s.seatMatch(ctx, match, addresses)
		}
		m.running = m.queue.Len() > 0
		running = m.running
		m.mu.Unlock()
	}
}

func (s *Server) seatMatch(ctx context.Context, match *matchmaking.Match, addresses []netip.Prefix) {
	m := &s.matchmaker
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	var booked Booked
	err := inTurn(ctx, m.booking, func() (err error) {
		defer s.contain("", &err)
		booking, err := callHook(ctx, s, m.arranging, "", func(context.Context) (room.Booking, error) { return match.Booking(), nil })
		if err != nil {
			return &transport.Refusal{Cause: message.Failed, Message: err.Error()}
		}
		booked, err = s.bookInTurn(ctx, quickBooking{booking, addresses})
		return err
	})
	m.mu.Lock()
	defer m.mu.Unlock()
	if err == nil {
		m.queue.Seat(match, booked.Code, booked.Tokens, time.Now())
		return
	}
	refusal := refusalFor(err)
	if refusal.Cause != transport.Unavailable && refusal.Cause != transport.Limited {
		if refusal = errNoMatch; m.faults.due(err.Error()) {
			s.logLater(slog.LevelError, "cannot make the room of a quick match", "error", err)
		}
	}
	m.queue.Fail(match, refusal)
}

// bookInTurn makes the room here if the server whose turn it is does not. A room that one made too late ends unused.
func (s *Server) bookInTurn(ctx context.Context, booking quickBooking) (Booked, error) {
	urls := s.queueNodes(s.knownOthers())
	url := urls[s.matchmaker.booked.Add(1)%uint32(len(urls))]
	if peers, ok := s.config.Store.(store.Peers); ok && url != s.config.NodeURL {
		booked, err := bookOn(ctx, url, peers.Pass(), booking)
		if err == nil {
			return booked, nil
		}
		if s.matchmaker.faults.due(url) {
			s.logLater(slog.LevelWarn, "another server did not take a quick match, so it is played here", "node", url, "error", err)
		}
	}
	return s.bookHere(ctx, booking)
}

func (s *Server) bookHere(ctx context.Context, booking quickBooking) (Booked, error) {
	return s.bookFor(ctx, s.guard.payer(booking.Addresses), booking.Booking)
}

func bookOn(ctx context.Context, url, pass string, booking quickBooking) (booked Booked, err error) {
	ctx, cancel := context.WithTimeout(ctx, peerBookingTime)
	defer cancel()
	body, _ := json.Marshal(booking) // It is plain data.
	request := peerRequest{
		method: http.MethodPost, url: url + bookingPath, header: http.Header{"Authorization": {pass}}, body: body, maxAnswerBytes: maxBookingBytes,
	}
	if err = request.ask(ctx, &booked); err == nil && len(booked.Tokens) != len(booking.Reserved) {
		err = errors.New("it did not answer with a token for each player")
	}
	return booked, err
}

// serveBooking makes a room for the server that has the queue.
func (s *Server) serveBooking(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), peerBookingTime)
	defer cancel()
	var booking quickBooking
	if peers, ok := s.config.Store.(store.Peers); !ok || !peers.IsPass(ctx, r.Header.Get("Authorization")) {
		http.NotFound(w, r)
	} else if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBookingBytes)).Decode(&booking); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if booked, err := s.bookHere(ctx, booking); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	} else {
		_ = json.NewEncoder(w).Encode(booked)
	}
}
