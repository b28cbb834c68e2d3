package server

import (
	"context"
	"net/http"
	"net/netip"
	"sync"

	"github.com/retick/retick/transport/room"
)

// RunRooms is Run with no sockets.
func (s *Server) RunRooms(ctx context.Context) error {
	go s.repeat(ctx, sweepEvery, s.sweep)
	var logging sync.WaitGroup
	defer logging.Wait()
	stopped := make(chan struct{})
	defer close(stopped)
	logging.Go(func() { s.writeReports(stopped) })
	<-ctx.Done()
	return s.stopRooms()
}

// Routes are what Run serves over TCP.
func (s *Server) Routes() http.Handler { return s.routes() }

// Play is what follows the upgrade of a connection.
func (s *Server) Play(conn roomConn, code string) {
	s.seat(conn, netip.MustParsePrefix("192.0.2.1/32"), code)
}

// Post is what a room does with a result.
func (s *Server) Post(ctx context.Context, f room.Finished) error { return s.post(ctx, f) }

// SetCompact replaces replay.Compact, and returns what puts it back.
func SetCompact(compact func([]byte) ([]byte, error)) (restore func()) {
	before := compactReplay
	compactReplay = compact
	return func() { compactReplay = before }
}
