package server

import (
	"context"
	"net"
	"net/http"
)

// RunOn is Run on a listener of the test's own, and with no UDP, so that it works in virtual time.
func (s *Server) RunOn(ctx context.Context, listener net.Listener) error {
	web := &http.Server{Handler: s.routes()}
	go func() { _ = web.Serve(listener) }()
	go s.repeat(ctx, sweepEvery, s.sweep)
	go s.keepBoards(ctx)
	stopped := make(chan struct{})
	defer close(stopped)
	go s.writeReports(stopped)
	s.keepBuild(ctx)
	return s.stop(web)
}
