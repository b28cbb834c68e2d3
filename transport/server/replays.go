package server

import (
	"bytes"
	"context"
	"errors"
	"mime"
	"net/http"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
)

var errBusy = errors.New("the server is busy with other replays")

// shelf is the server's work on replays, outside any room.
type shelf struct {
	previews *previews
	// verifying has a place for each upload that is being stepped, so that rooms keep most cores.
	verifying, reading chan struct{}
	storing            singleflight.Group
	// trying is for trials in workers, and tryingHere for one without.
	trying     chan struct{}
	tryingHere turn
	// resuming has a place for each saved match that is being rerun.
	resuming chan struct{}
}

func newShelf() *shelf {
	spareCores := max(runtime.GOMAXPROCS(0)/4, 1)
	return &shelf{
		previews: newPreviews(spareCores), verifying: make(chan struct{}, spareCores), reading: make(chan struct{}, readsAtOnce),
		trying: make(chan struct{}, runtime.GOMAXPROCS(0)), tryingHere: make(turn, 1), resuming: make(chan struct{}, spareCores),
	}
}

// replayID reads an id as a link or a person may have changed it.
func replayID(text string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), replay.Extension)
}

func (s *Server) readReplay(ctx context.Context, id string) (data []byte, err error) {
	limited, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	err = inTurn(limited, s.reading, func() error {
		data, err = s.config.Store.Replay(limited, id)
		return err
	})
	if err != nil && !errors.Is(err, store.ErrNotFound) && ctx.Err() == nil {
		s.storeFailed("cannot read a replay", err)
	}
	return data, err
}

func (s *Server) serveReplay(w http.ResponseWriter, r *http.Request) {
	id := replayID(r.PathValue("file"))
	data, err := s.readReplay(r.Context(), id)
	if errors.Is(err, store.ErrNotFound) {
		http.Error(w, "There is no such replay on this server.", http.StatusNotFound)
		return
	}
	if err != nil {
		http.Error(w, errNoStore.Message, http.StatusServiceUnavailable)
		return
	}
	// A slow reader keeps the whole file in memory.
	release, refusal := s.guard.buffers.takeMany(s.client(r), len(data)>>20+1)
	if refusal != nil {
		http.Error(w, refusal.Message, http.StatusTooManyRequests)
		return
	}
	defer release()
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": id + replay.Extension}))
	serveUntilWithdrawn(w, r, "application/octet-stream", id, data)
}

// serveUntilWithdrawn lets a browser or a CDN keep its copy, but has it ask each time whether the link still stands.
func serveUntilWithdrawn(w http.ResponseWriter, r *http.Request, contentType, tag string, data []byte) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

// inTurn runs work once one of the places is free.
func inTurn(ctx context.Context, places chan struct{}, work func() error) error {
	select {
	case places <- struct{}{}:
		defer func() { <-places }()
		return work()
	case <-ctx.Done():
		return errBusy
	}
}
