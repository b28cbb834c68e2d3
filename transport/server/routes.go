package server

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/retick/retick/transport/internal/link"
)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.serveHome)
	for _, end := range []string{"", "/{$}"} {
		mux.HandleFunc("GET /r/{code}"+end, s.serveRoomPage)
		mux.HandleFunc("GET /w/{id}"+end, s.serveReplayPage)
		mux.HandleFunc("GET /pad/{code}"+end, s.servePad)
		mux.HandleFunc("GET /pad"+end, s.servePad)
	}
	mux.HandleFunc("GET /previews/{file}", s.servePreviewImage)
	mux.HandleFunc("GET /qr/{kind}/{name}", s.serveQR)
	mux.HandleFunc("GET /replays/{file}", s.serveReplay)
	mux.HandleFunc("POST /replays", s.serveUpload)
	mux.HandleFunc("GET "+link.ConnectPath, s.serveRoute)
	mux.HandleFunc("GET "+playPath, s.serveWebSocket)
	mux.HandleFunc("GET /", s.serveFile)

	front := s.healthRoutes()
	front.Handle("/", s.guarded(mux))
	return front
}

func (s *Server) webTransportRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("CONNECT "+playPath, s.serveWebTransport)
	return s.guarded(mux)
}

func (s *Server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		// A link is the only key to its room or replay.
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Content-Security-Policy", s.contentPolicy(r))
		if refusal := s.guard.requests.spend(s.client(r)); refusal != nil {
			http.Error(w, refusal.Message, http.StatusTooManyRequests)
		} else if s.config.TLS != nil && s.config.LANURL == "" && r.TLS == nil {
			http.Redirect(w, r, origin("https", r.Host)+r.URL.RequestURI(), http.StatusTemporaryRedirect)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// contentPolicy allows no inline script or style, and no other site. Ebitengine loads its audio worklet from a blob.
func (s *Server) contentPolicy(r *http.Request) string {
	connect := "'self'"
	switch {
	case strings.HasPrefix(s.config.NodeURL, "https:"):
		// The room may be on a server that joins the cluster after the page has loaded.
		connect += " https: wss:"
	case s.config.NodeURL != "":
		connect += " http: ws: https: wss:"
	case s.config.PublicURL != "":
		connect += " " + s.webTransportOrigin(r)
	}
	return "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' blob:; img-src 'self' data: blob:; media-src 'self' data: blob:; " +
		"connect-src " + connect + "; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
}

func (s *Server) healthRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), lookupTime)
		defer cancel()
		if s.isStopping() {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		} else if _, err := s.config.Store.Used(ctx); err != nil {
			http.Error(w, "the store is out of reach", http.StatusServiceUnavailable)
		} else {
			_, _ = io.WriteString(w, "ready\n")
		}
	})
	return mux
}
