package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick"
	"github.com/retick/retick/transport/room/roomcode"
)

const playPath = "/play"

var (
	errRestarting = &transport.Refusal{Cause: transport.Unavailable, Message: "The server is restarting."}
	errMoved      = &transport.Refusal{Cause: transport.Unavailable, Message: "The room is moving to another server."}
	errNoStore    = &transport.Refusal{Cause: transport.Unavailable, Message: "The server cannot reach its store at the moment."}
)

// refusalFor words any error for a player.
func refusalFor(err error) *transport.Refusal {
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
		return refusal
	}
	if errors.As(err, new(*store.HeldError)) {
		return errMoved
	}
	return errNoStore
}

// serveRoute tells a client how to reach a room, or sends it to the server that knows.
func (s *Server) serveRoute(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	// After a redirect from another node a browser will not say where it is from. /play checks again.
	redirected := s.config.NodeURL != "" && r.Header.Get("Origin") == "null"
	if !redirected && !s.fromOurPages(r) {
		s.refuseOrigin(w, r)
		return
	}
	route, err := s.route(r)
	if held, ok := errors.AsType[*store.HeldError](err); ok && held.Node != "" && held.Node != s.config.NodeURL {
		http.Redirect(w, r, held.Node+r.URL.RequestURI(), http.StatusTemporaryRedirect)
		return
	}
	if err != nil {
		refusal := refusalFor(err)
		route = link.Route{Cause: refusal.Cause, Message: refusal.Message}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(route)
}

func (s *Server) route(r *http.Request) (route link.Route, err error) {
	if s.isStopping() {
		return route, errRestarting
	}
	address, code := s.client(r), r.URL.Query().Get("room")
	if refusal := cmp.Or(s.guard.lookups.spend(address), s.guard.connections.check(address)); refusal != nil {
		return route, refusal
	}
	if code == quick.Code {
		// A few messages a second are not worth a second handshake, nor its timeout where UDP is blocked.
		return link.Route{WebSocket: playPath + "?room=" + code}, s.findQueue(r.Context())
	}
	if ask, isDirect := meeting.ParseAsk(code); isDirect {
		if code, err = s.routeDirect(r.Context(), address, ask); err != nil {
			return route, err
		}
	} else if code == "" {
		if err := s.mayOpenRoom(r.Context(), address); err != nil {
			return route, err
		}
	} else {
		found, err := s.lookUp(r.Context(), address, code)
		if err != nil {
			return route, err
		}
		code = found.code
	}
	route.WebSocket = playPath + "?room=" + code
	if origin := s.webTransportOrigin(r); origin != "" {
		route.WebTransport = origin + route.WebSocket
		route.CertificateHashes, err = s.webTransport.CertificateHashes()
	}
	return route, err
}

// mayOpenRoom says why a new room would not be opened here.
func (s *Server) mayOpenRoom(ctx context.Context, address netip.Prefix) error {
	if err := s.sendElsewhere(ctx, ""); err != nil {
		return err
	}
	if refusal := s.checkRoomPlace(address); refusal != nil {
		return refusal
	}
	return nil
}

// lookUp finds the room for a code as somebody typed it.
func (s *Server) lookUp(ctx context.Context, address netip.Prefix, typed string) (*runner, error) {
	code, err := roomcode.Parse(typed)
	if err != nil {
		return nil, &transport.Refusal{Cause: transport.NoRoom, Message: fmt.Sprintf("That is not a room code: %v.", err)}
	}
	// Right codes are refused too, or a guesser would lose nothing.
	if refusal := s.guard.wrongCodes.check(address); refusal != nil {
		return nil, refusal
	}
	if s.directRoom(code) != nil {
		return nil, meeting.ErrDirect
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	var found *runner
	missing := "There is no such saved match. It may have been played to its end, or have expired."
	if roomcode.IsSave(code) {
		found, err = s.openSave(ctx, address, code)
	} else {
		found, err = s.find(ctx, code)
		missing = fmt.Sprintf("There is no room %s. Check the code; the room may have ended.", code)
	}
	if errors.Is(err, store.ErrNotFound) {
		_ = s.guard.wrongCodes.spend(address) // It counts against the next attempt.
		return nil, &transport.Refusal{Cause: transport.NoRoom, Message: missing}
	}
	return found, err
}

func (s *Server) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	s.play(w, r, netconn.AcceptWebSocket)
}

func (s *Server) serveWebTransport(w http.ResponseWriter, r *http.Request) {
	s.play(w, r, s.webTransport.Accept)
}

// play upgrades before it refuses, because a page cannot read a failed upgrade's reason.
func (s *Server) play(w http.ResponseWriter, r *http.Request, upgrade func(http.ResponseWriter, *http.Request, netconn.Limits) (*netconn.Conn, error)) {
	if !s.fromOurPages(r) {
		s.refuseOrigin(w, r)
		return
	}
	address, limits := s.client(r), s.limits.connection()
	limits.Buffer = func(mebibytes int) (func(), *transport.Refusal) { return s.guard.buffers.takeMany(address, mebibytes) }
	conn, err := upgrade(w, r, limits)
	if err != nil {
		s.log.Debug("a connection failed to open", "error", err)
		return
	}
	code := r.URL.Query().Get("room")
	if ask, isDirect := meeting.ParseAsk(code); isDirect {
		s.seat(directCaller{conn, ask, s.iceServers(r)}, address, code)
	} else {
		s.seat(conn, address, code)
	}
}

// seat returns at once, so that the request's goroutine ends, and its deep stack and its buffers with it.
func (s *Server) seat(conn roomConn, address netip.Prefix, code string) {
	if !s.begin() {
		conn.Refuse(errRestarting)
		return
	}
	go func() {
		defer s.busy.Done()
		if err := s.attend(conn, address, code); err != nil {
			conn.Refuse(refusalFor(err))
		}
		<-conn.Done()
	}()
}

// roomConn is a connection that can be waited for.
type roomConn interface {
	transport.Conn
	Done() <-chan struct{}
}

// attend hands a connection to its room, and lasts until one of the two ends.
func (s *Server) attend(conn roomConn, address netip.Prefix, code string) (err error) {
	defer func() {
		// A new room runs the game's lobby rules here, before it has a goroutine of its own.
		if value := recover(); value != nil {
			s.reportPanic(code, value)
			err = errGameFault
		}
	}()
	if refusal := s.guard.joins.spend(address); refusal != nil {
		return refusal
	}
	release, refusal := s.guard.connections.take(address)
	if refusal != nil {
		return refusal
	}
	defer release()
	open := s.metrics.connections.WithLabelValues(string(conn.Kind()))
	open.Inc()
	defer open.Dec()
	if caller, isDirect := conn.(directCaller); isDirect {
		return s.attendDirect(caller, address)
	}
	if code == quick.Code {
		return s.attendQueue(conn, address)
	}

	var target *runner
	if code != "" {
		if target, err = s.lookUp(context.Background(), address, code); err != nil {
			return err
		}
	}
	admitted, err := s.admitConn(conn, address, target)
	if err == nil && target == nil {
		target, err = s.create(context.Background(), address, func(config room.Config) (*room.Room, error) { return room.New(config, time.Now()) })
	}
	if err != nil {
		return err
	}
	defer target.attendance.arrive()()
	select {
	case target.arrivals <- admitted:
	case <-target.ended:
	}
	select {
	case <-conn.Done():
		return nil
	case <-target.ended:
		return target.parting()
	}
}

func (s *Server) refuseOrigin(w http.ResponseWriter, r *http.Request) {
	s.metrics.refusals.WithLabelValues("origin").Inc()
	s.log.Debug("refused a page of another site", "origin", r.Header.Get("Origin"), "host", r.Host)
	http.Error(w, fmt.Sprintf("This server does not take requests from the pages of %.100s. Its operator can allow them with --allow-origin, "+
		"or with --public-url if that is the game's own address.", cmp.Or(r.Header.Get("Origin"), "another site")), http.StatusForbidden)
}
