package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
)

// replayIDLength holds 130 bits.
const replayIDLength = 26

// rejection is an upload's answer: a status, and a sentence for its sender.
type rejection struct {
	status int
	reason string
}

func (r *rejection) Error() string { return r.reason }

func reject(status int, format string, args ...any) error {
	return &rejection{status, fmt.Sprintf(format, args...)}
}

// serveUploadPreflight lets a page of another site name its upload's type and its player. The upload itself has its origin checked.
func (*Server) serveUploadPreflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type, Authorization")
	w.WriteHeader(http.StatusNoContent)
}

// serveUpload answers with the replay's id, or with a sentence that says why not.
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
	if _, err := s.Identify(r, ToUpload); err != nil {
		refuseApplicant(w, err)
		return
	}
	var id string
	data, err := s.readUpload(w, r)
	if err == nil {
		id, err = s.upload(r.Context(), address, data)
	}
	if rejected, ok := errors.AsType[*rejection](err); ok {
		http.Error(w, rejected.reason, rejected.status)
		return
	}
	if err != nil {
		if r.Context().Err() == nil {
			s.storeFailed("cannot store an upload", err)
		}
		http.Error(w, "The server cannot save replays at the moment.", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Location", "/w/"+id)
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(http.StatusCreated)
	_, _ = io.WriteString(w, id)
}

func (s *Server) readUpload(w http.ResponseWriter, r *http.Request) (data []byte, err error) {
	limit := int64(s.limits.UploadBytes)
	if r.ContentLength <= limit {
		data, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if r.ContentLength > limit || errors.As(err, new(*http.MaxBytesError)) {
		s.metrics.refusals.WithLabelValues("upload size").Inc()
		return nil, reject(http.StatusRequestEntityTooLarge, "The replay is larger than the server's limit of %d KiB.", s.limits.UploadBytes>>10)
	}
	if err != nil {
		return nil, reject(http.StatusBadRequest, "The upload did not arrive whole.")
	}
	return data, nil
}

func (s *Server) upload(ctx context.Context, address netip.Prefix, data []byte) (id string, err error) {
	if id, stored, err := s.idFor(ctx, data); stored || err != nil {
		return id, err
	}
	if err := s.checkUploadSpace(ctx); err != nil {
		return "", err
	}
	if data, err = s.verify(ctx, data, anyBuild); err != nil {
		return "", err
	}
	// The same file may have been on its way twice, and neither sender may cancel it for the other.
	sum := sha256.Sum256(data)
	kept, err, _ := s.storing.Do(string(sum[:]), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storeTime)
		defer cancel()
		id, stored, err := s.idFor(ctx, data)
		if stored || err != nil {
			return id, err
		}
		if err = s.config.Store.PutReplay(ctx, id, data); err == nil {
			s.guard.chargeReplay(address, data)
			s.metrics.replays.WithLabelValues("upload").Inc()
		}
		return id, err
	})
	return kept.(string), err
}

// idFor returns the id under which a file is stored, or else one for it. A new id is random, so that sending a file
// again does not bring its withdrawn link back.
func (s *Server) idFor(ctx context.Context, data []byte) (id string, stored bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	if finder, ok := s.config.Store.(store.Finder); !ok {
		sum := sha256.Sum256(data)
		id = strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:replayIDLength])
		_, err = s.config.Store.Replay(ctx, id)
	} else if id, err = finder.FindReplay(ctx, data); err != nil {
		id = strings.ToLower(rand.Text())
	}
	if errors.Is(err, store.ErrNotFound) {
		return id, false, nil
	}
	return id, err == nil, err
}

func (s *Server) checkUploadSpace(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	err := s.checkSpace(ctx, s.limits.uploadStoreBytes())
	if !errors.Is(err, errStoreFull) {
		return err
	}
	if s.fullStore.due("uploads") {
		s.logLater(slog.LevelError, "the store is four fifths full, so uploads are refused: delete replays, or raise --max-store-mib",
			"limit_mib", s.limits.StoreBytes>>20)
	}
	return reject(http.StatusInsufficientStorage, "The server's store is at its size limit, so it takes no more uploads.")
}

// verifier says whose rules may pass a replay.
type verifier bool

const todaysBuild, anyBuild verifier = false, true

// verify returns the bytes to store.
func (s *Server) verify(ctx context.Context, data []byte, by verifier) ([]byte, error) {
	j := job{Kind: work.Upload, Replay: data, Limit: s.limits.VerifyTime}
	// The wait outlasts one upload that has to be given up.
	waiting, cancel := context.WithTimeout(ctx, j.patience()+3*time.Second)
	defer cancel()
	var out outcome
	err := inTurn(waiting, s.verifying, func() (err error) {
		out, err = s.runJob(ctx, j)
		if err == nil && out.Problem == "" {
			out, err = s.vetCommands(j, out)
		}
		return err
	})
	if by == anyBuild && (errors.As(err, new(*faultError)) || out.Problem != "" && !out.Padded && !out.Slow) {
		out, err = s.verifyUnderKept(ctx, j, out, err)
	}
	fault, faulted := errors.AsType[*faultError](err)
	if faulted {
		s.reportJob("an upload was given up", err.Error(), fault.stack)
	} else if out.Stack != "" {
		s.reportJob("an upload made the rules panic", out.Problem, out.Stack)
	}
	switch {
	case errors.Is(err, errBusy):
		return nil, reject(http.StatusServiceUnavailable, "The server is busy checking other replays. Try again in a moment.")
	case out.Slow || faulted && fault.stuck:
		s.metrics.refusals.WithLabelValues("verify time").Inc()
		return nil, reject(http.StatusRequestEntityTooLarge, "The replay takes longer to verify than the server's limit of %v.", s.limits.VerifyTime)
	case faulted:
		return nil, reject(http.StatusUnprocessableEntity, "The replay did not verify: the game hit a fault in it.")
	case err != nil:
		return nil, err
	case out.Padded:
		s.metrics.refusals.WithLabelValues("padding").Inc()
		return nil, reject(http.StatusUnprocessableEntity, "The replay is refused: %.300s.", out.Problem)
	case out.Problem != "":
		return nil, reject(http.StatusUnprocessableEntity, "The replay did not verify: %.300s.", out.Problem)
	case out.Smaller != nil:
		return out.Smaller, nil
	}
	return data, nil
}
