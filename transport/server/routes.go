package server

import (
	"context"
	"io"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/store"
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
	mux.HandleFunc("GET /qr", s.serveHostedQR)
	mux.HandleFunc("GET /replays/{file}", s.serveReplay)
	mux.HandleFunc("POST /replays", s.serveUpload)
	mux.HandleFunc("OPTIONS /replays", s.serveUploadPreflight)
	mux.HandleFunc("GET "+link.ConnectPath, s.serveRoute)
	mux.HandleFunc("GET "+playPath, s.serveWebSocket)
	mux.HandleFunc("GET "+buildsPath+"{$}", s.serveSearch)
	mux.HandleFunc("POST "+buildsPath+"{$}", s.serveSearch)
	mux.HandleFunc("OPTIONS "+buildsPath+"{$}", s.serveUploadPreflight)
	mux.HandleFunc("GET "+buildsPath+"{id}", s.serveBuild)
	mux.HandleFunc("GET "+buildsPath+"{id}/{name...}", s.serveBuildFile)
	if s.config.Watching {
		mux.HandleFunc("GET /watch", s.serveWatch)
		mux.HandleFunc("GET /watch.js", serveWatchScript)
	}
	if s.config.Boards != nil {
		mux.HandleFunc("GET "+post.Path+"{name}", s.serveBoard)
		mux.HandleFunc("POST "+post.Path+"{name}", s.serveBoardRequest)
	}
	s.addAPI(mux)
	mux.HandleFunc("GET /", s.serveFile)

	front := s.healthRoutes()
	front.HandleFunc("GET "+store.HoldsPath+"{holder}/{code}", s.serveHolds)
	front.HandleFunc("GET "+nodePath, s.serveNode)
	front.HandleFunc("POST "+bookingPath, s.serveBooking)
	front.Handle("/", s.guarded(s.withOwnRoutes(mux)))
	return front
}

func (s *Server) webTransportRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("CONNECT "+playPath, s.serveWebTransport)
	return s.guarded(mux)
}

func (s *Server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.logPanic(r)
		header := w.Header()
		// Other sites are kept out by the check of the origin, or by not knowing an id. This lets the rest read the answer.
		under := func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) }
		if r.URL.Path == link.ConnectPath || under("/replays") || under(buildsPath) || under(post.Path) {
			header.Set("Access-Control-Allow-Origin", "*")
		}
		header.Set("X-Content-Type-Options", "nosniff")
		// A link is the only key to its room or replay.
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Content-Security-Policy", s.contentPolicy(r))
		s.noticeProxy(r)
		if refusal := s.guard.requests.spend(s.client(r)); refusal != nil {
			http.Error(w, refusal.Message, http.StatusTooManyRequests)
		} else if s.config.TLS != nil && s.config.LANURL == "" && r.TLS == nil {
			http.Redirect(w, r, origin("https", r.Host)+r.URL.RequestURI(), http.StatusTemporaryRedirect)
		} else if !s.answersTo(r) {
			s.metrics.refusals.WithLabelValues("host").Inc()
			http.Error(w, "This server is private, and does not answer to that name. If it is the game's own address, give it to the server as its public URL.", http.StatusForbidden)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// logPanic keeps a fault from being logged among strangers' failed handshakes.
func (s *Server) logPanic(r *http.Request) {
	if value := recover(); value != nil {
		s.metrics.panics.Inc()
		s.log.Error("a panic ended a request", "route", r.Pattern, "error", value, "stack", string(debug.Stack()))
		panic(http.ErrAbortHandler)
	}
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
	mux.HandleFunc("GET /healthz", s.unlessStuck(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }))
	mux.HandleFunc("GET /readyz", s.unlessStuck(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), lookupTime)
		defer cancel()
		if s.isStopping() {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		} else if s.draining.Load() {
			http.Error(w, "draining", http.StatusServiceUnavailable)
		} else if !s.buildShared() {
			http.Error(w, "storing its build", http.StatusServiceUnavailable)
		} else if _, err := s.config.Store.Used(ctx); err != nil {
			http.Error(w, "the store is out of reach", http.StatusServiceUnavailable)
		} else {
			_, _ = io.WriteString(w, "ready\n")
		}
	}))
	return mux
}

func (s *Server) unlessStuck(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-s.Stuck():
			http.Error(w, "the game's code is stuck, and the server needs a restart", http.StatusServiceUnavailable)
		default:
			next(w, r)
		}
	}
}
