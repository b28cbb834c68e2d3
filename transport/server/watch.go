package server

import (
	_ "embed"
	"io"
	"net/http"
	"time"
)

// watchHold is how long a page's question is held. It frees the connection of a tab that the browser has put away.
const watchHold = 20 * time.Second

//go:embed watch.js
var watchScript []byte

func serveWatchScript(w http.ResponseWriter, r *http.Request) {
	newFile(watchScript, func() []byte { return nil }).serve(w, r, "watch.js")
}

// serveWatch names this run of the server: at once to a page of another, and otherwise when it is about to stop.
func (s *Server) serveWatch(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("run") == s.run {
		select {
		case <-s.stopping:
		case <-r.Context().Done():
		case <-time.After(watchHold):
		}
	}
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, s.run)
}
