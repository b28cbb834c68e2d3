package server

// A direct room runs on a player's device. The server holds its code and a meeting, and never a room.Room, so it has
// no result to store or report, and nothing for quick match to find.

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/room/roomcode"
)

var (
	errNoDirect  = &transport.Refusal{Cause: transport.NoRoom, Message: "This server does not offer direct play."}
	errNotDirect = &transport.Refusal{Cause: transport.NoRoom, Message: "That code is another room's, which no player hosts."}
)

// directRoom is a meeting that is open on this server.
type directRoom struct {
	meeting.Meeting
	attendance attendance
	ended      chan struct{}
}

// directCaller is a connection that has asked for a direct room.
type directCaller struct {
	roomConn
	ask     meeting.Ask
	servers []meeting.ICEServer
}

// directs is a server's part in direct play.
type directs struct {
	// directRooms is under the server's lock.
	directRooms map[string]*directRoom
	relayed     prometheus.Counter
}

func newDirects(m *metrics) directs {
	return directs{map[string]*directRoom{}, promauto.With(m.registry).NewCounter(prometheus.CounterOpts{
		Name: "retick_relayed_bytes_total", Help: "Bytes passed on between the devices of direct rooms.",
	})}
}

func (s *Server) directRoom(code string) *directRoom {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.directRooms[code]
}

// findDirect returns nil if the room is to be opened, under the code that it returns or else a new one.
func (s *Server) findDirect(ctx context.Context, address netip.Prefix, ask meeting.Ask) (_ *directRoom, code string, _ error) {
	if !s.config.Direct {
		return nil, "", errNoDirect
	}
	if ask.Code == "" {
		return nil, "", nil
	}
	code, notACode := roomcode.Parse(ask.Code)
	if roomcode.IsSave(code) {
		return nil, "", errNotDirect
	}
	_, err := s.lookUp(ctx, address, ask.Code)
	switch refusal := refusalFor(err); {
	case err == nil:
		return nil, "", errNotDirect
	case refusal == meeting.ErrDirect:
		return s.directRoom(code), code, nil
	case refusal.Cause == transport.NoRoom && ask.Again && notACode == nil:
		return nil, code, nil
	}
	return nil, "", err
}

// routeDirect returns what to ask /play for.
func (s *Server) routeDirect(ctx context.Context, address netip.Prefix, ask meeting.Ask) (string, error) {
	found, code, err := s.findDirect(ctx, address, ask)
	if err == nil && found == nil {
		err = s.mayOpenRoom(ctx, address)
	}
	return meeting.Ask{Code: code, Again: ask.Again}.String(), err
}

func (s *Server) openDirect(address netip.Prefix, wanted string) (_ *directRoom, err error) {
	release, refusal := s.takeRoomPlace(address)
	if refusal != nil {
		return nil, refusal
	}
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	r, code := &directRoom{ended: make(chan struct{})}, wanted
	var lease store.Lease
	for range codeAttempts {
		if wanted == "" {
			code, _ = roomcode.New(rand.Reader) // That reader never fails.
		}
		if lease, err = s.config.Store.Create(ctx, code); wanted != "" || !errors.Is(err, store.ErrTaken) {
			break
		}
	}
	if err != nil {
		if release(); errors.Is(err, store.ErrTaken) {
			return nil, errMoved // Most likely another of its devices has just opened it.
		}
		s.storeFailed("cannot make a direct room", err)
		return nil, err
	}
	r.Code, r.attendance.emptied = code, time.Now()
	s.mu.Lock()
	s.directRooms[code] = r
	s.mu.Unlock()
	s.logLater(slog.LevelInfo, "direct room opened", "room", code)
	// The connection that this is for keeps stopping waiting meanwhile.
	s.busy.Go(func() {
		defer release()
		s.holdDirect(r, lease)
	})
	return r, nil
}

// holdDirect keeps the code until the room has been empty for long enough. Its devices can always open it again.
func (s *Server) holdDirect(r *directRoom, lease store.Lease) {
	defer s.contain(r.Code, new(error))
	defer lease.Release()
	withStore := func(work func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(context.Background(), lookupTime)
		defer cancel()
		return work(ctx)
	}
	for open := true; open; {
		select {
		case <-s.stopping:
			open = false
		case <-time.After(min(leaseCheckEvery, s.limits.Room.EmptyTime)):
			r.attendance.mu.Lock()
			waited, empty := r.attendance.emptyFor()
			r.attendance.mu.Unlock()
			open = (!empty || waited < s.limits.Room.EmptyTime) && !errors.Is(withStore(lease.Check), store.ErrLeaseLost)
		}
	}
	s.mu.Lock()
	delete(s.directRooms, r.Code)
	s.mu.Unlock()
	close(r.ended)
	_ = withStore(lease.Delete) // The sweep clears away a room that has no record.
}

// attendDirect relays for one device, and lasts until its connection or the room ends.
func (s *Server) attendDirect(conn directCaller, address netip.Prefix) error {
	first, err := s.firstMessage(conn)
	if err != nil {
		return err
	}
	hello, refusal := meeting.ParseHello(first)
	if refusal != nil {
		return refusal
	}
	r, code, err := s.findDirect(context.Background(), address, conn.ask)
	if err != nil {
		return err
	}
	// The server cannot see who only watches.
	if _, refusal := s.identify(context.Background(), Applicant{Credential: hello.Credential, Purpose: ToPlay, Room: code, Address: address.Addr()}); refusal != nil {
		return refusal
	}
	if r == nil {
		if r, err = s.openDirect(address, code); err != nil {
			return err
		}
	}
	defer r.attendance.arrive()()
	device, refusal := r.Join(conn, hello.ID(), conn.servers)
	if refusal != nil {
		return refusal
	}
	defer device.Leave()
	wake := make(chan struct{}, 1)
	conn.Notify(wake)
	for {
		bytes, open := device.Relay()
		if s.relayed.Add(float64(bytes)); !open {
			conn.Close()
			return nil
		}
		select {
		case <-wake:
		case <-r.ended:
			return errRestarting
		}
	}
}
