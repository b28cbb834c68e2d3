package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"runtime"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
)

var errBusy = errors.New("the server is busy with other replays")

// shelf is the server's work on finished replays.
type shelf struct {
	previews previews
	// replaying has a place for each replay that is being stepped for a request, so that rooms keep most cores.
	replaying chan struct{}
	reading   chan struct{}
}

func newShelf() shelf {
	return shelf{replaying: make(chan struct{}, max(runtime.GOMAXPROCS(0)/4, 1)), reading: make(chan struct{}, readsAtOnce)}
}

// replayID reads an id as a link or a person may have changed it.
func replayID(text string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), replay.Extension)
}

func (s *Server) serveReplay(w http.ResponseWriter, r *http.Request) {
	id := replayID(r.PathValue("file"))
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	var data []byte
	err := inTurn(ctx, s.reading, func() (err error) {
		data, err = s.config.Store.Replay(ctx, id)
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		http.Error(w, "There is no such replay on this server.", http.StatusNotFound)
		return
	}
	if err != nil {
		s.storeFailed("cannot read a replay", err)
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
	header := w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": id + replay.Extension}))
	header.Set("Cache-Control", "max-age=31536000, immutable")
	header.Set("ETag", `"`+id+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

// serveUploadPreflight lets a page of another site name its upload's type. The upload itself has its origin checked.
func (*Server) serveUploadPreflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
	w.WriteHeader(http.StatusNoContent)
}

// serveUpload answers with the new replay's id, or with a sentence that says why not.
func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	if !s.fromOurPages(r) {
		s.refuseOrigin(w, r)
		return
	}
	address := s.client(r)
	release, refusal := s.guard.uploading.take(address)
	if refusal == nil {
		defer release()
		refusal = cmp.Or(s.guard.uploads.spend(address), s.guard.stored.check(address))
	}
	if refusal != nil {
		http.Error(w, refusal.Message, http.StatusTooManyRequests)
		return
	}
	// 26 characters hold 130 random bits.
	id := strings.ToLower(rand.Text())
	if status, reason := s.upload(w, r, id); status != http.StatusCreated {
		http.Error(w, reason, status)
		return
	}
	s.metrics.replays.WithLabelValues("upload").Inc()
	w.Header().Set("Location", "/w/"+id)
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(http.StatusCreated)
	_, _ = io.WriteString(w, id)
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request, id string) (status int, reason string) {
	var data []byte
	var err error
	limit := int64(s.limits.UploadBytes)
	if r.ContentLength <= limit {
		data, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if r.ContentLength > limit || errors.As(err, new(*http.MaxBytesError)) {
		s.metrics.refusals.WithLabelValues("upload size").Inc()
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("The replay is larger than the server's limit of %d KiB.", s.limits.UploadBytes>>10)
	}
	if err != nil {
		return http.StatusBadRequest, "The upload did not arrive whole."
	}

	ctx, cancel := context.WithTimeout(r.Context(), 2*s.limits.VerifyTime+storeTime)
	defer cancel()
	err = s.checkSpace(ctx, s.limits.uploadStoreBytes())
	if errors.Is(err, errStoreFull) {
		return http.StatusInsufficientStorage, "The server's store is at its size limit, so it takes no more uploads."
	}
	if err == nil {
		if status, reason := s.verify(ctx, data); status != http.StatusOK {
			return status, reason
		}
		err = s.config.Store.PutReplay(ctx, id, data)
	}
	if err != nil {
		s.storeFailed("cannot store an upload", err)
		return http.StatusServiceUnavailable, "The server cannot save replays at the moment."
	}
	s.guard.chargeReplay(s.client(r), data)
	return http.StatusCreated, ""
}

func (s *Server) verify(ctx context.Context, data []byte) (status int, reason string) {
	waiting, cancel := context.WithTimeout(ctx, max(s.limits.VerifyTime, previewPatience))
	defer cancel()
	err := inTurn(waiting, s.replaying, func() error {
		working, cancel := context.WithTimeout(ctx, s.limits.VerifyTime)
		defer cancel()
		_, err := replay.Verify(s.config.Rules, data, replay.Limits{Progress: func(_, _ core.Tick) error { return working.Err() }})
		return err
	})
	switch {
	case err == nil:
		return http.StatusOK, ""
	case errors.Is(err, errBusy):
		return http.StatusServiceUnavailable, "The server is busy checking other replays. Try again in a moment."
	case errors.Is(err, context.DeadlineExceeded):
		s.metrics.refusals.WithLabelValues("verify time").Inc()
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("The replay takes longer to verify than the server's limit of %v.", s.limits.VerifyTime)
	default:
		return http.StatusUnprocessableEntity, fmt.Sprintf("The replay did not verify: %.300v.", err)
	}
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
