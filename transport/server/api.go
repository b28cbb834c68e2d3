package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const (
	apiPath = "/api/"
	// maxAPIBody has room for a room's assets in base64.
	maxAPIBody = 4 << 20
	// forwardedHeader marks a request from another node, which is answered here or not at all.
	forwardedHeader = "Retick-Forwarded"
)

//go:embed openapi.json
var openAPI []byte

// apiFunc returns what to answer with as JSON, or nil for no content.
type apiFunc func(*http.Request) (status int, answer any, err error)

func (s *Server) addAPI(mux *http.ServeMux) {
	if s.config.APIKey == "" {
		return
	}
	mux.HandleFunc("GET "+apiPath+"openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(openAPI)
	})
	for pattern, serve := range s.operations() {
		mux.Handle(pattern, s.RequireKey(s.answering(serve)))
	}
}

func (s *Server) operations() map[string]apiFunc {
	return map[string]apiFunc{
		"POST /api/rooms":             s.apiBook,
		"GET /api/rooms":              s.apiList,
		"GET /api/rooms/{code}":       s.apiDescribe,
		"DELETE /api/rooms/{code}":    s.apiClose,
		"POST /api/rooms/{code}/save": s.apiSave,
		"DELETE /api/saves/{id}":      s.apiDeleteSave,
	}
}

// RequireKey passes on only the requests that have Config.APIKey as their bearer token. With no key, none does.
func (s *Server) RequireKey(next http.Handler) http.Handler {
	key := sha256.Sum256([]byte(s.config.APIKey))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := sha256.Sum256([]byte(bearer(r))); s.config.APIKey != "" && subtle.ConstantTimeCompare(given[:], key[:]) == 1 {
			next.ServeHTTP(w, r)
			return
		}
		s.metrics.refusals.WithLabelValues("API key").Inc()
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeJSON(w, http.StatusUnauthorized, apiError{"This needs the server's API key, as Authorization: Bearer KEY."})
	})
}

type apiError struct {
	Error string `json:"error"`
}

func writeJSON(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Cache-Control", "no-store")
	if answer == nil {
		w.WriteHeader(status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *Server) answering(serve apiFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxAPIBody)
		status, answer, err := serve(r)
		held, elsewhere := errors.AsType[*store.HeldError](err)
		switch {
		case err == nil:
			writeJSON(w, status, answer)
		case elsewhere && held.Node != "" && held.Node != s.config.NodeURL && r.Header.Get(forwardedHeader) == "":
			forward(w, r, held.Node)
		default:
			writeAPIError(w, err)
		}
	})
}

func writeAPIError(w http.ResponseWriter, err error) {
	if rejected, ok := errors.AsType[*rejection](err); ok {
		writeJSON(w, rejected.status, apiError{rejected.reason})
		return
	}
	refusal, status := refusalFor(err), http.StatusServiceUnavailable
	switch refusal.Cause {
	case message.Invalid:
		status = http.StatusUnprocessableEntity
	case message.WrongPhase:
		status = http.StatusConflict
	case message.Failed:
		status = http.StatusInternalServerError
	case transport.NoRoom:
		status = http.StatusNotFound
	case transport.Limited:
		status = http.StatusTooManyRequests
	}
	writeJSON(w, status, apiError{refusal.Message})
}

// forward is no redirect, because HTTP clients drop their key when one leads to another host.
func forward(w http.ResponseWriter, r *http.Request, node string) {
	target, err := url.Parse(node)
	if err != nil {
		writeAPIError(w, errMoved)
		return
	}
	(&httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(target)
			p.Out.Header.Set(forwardedHeader, "1")
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { writeAPIError(w, errMoved) },
	}).ServeHTTP(w, r)
}

// getFromNode asks another node for its own share of the answer to a GET.
func getFromNode(ctx context.Context, node string, r *http.Request, answer any) error {
	header := http.Header{"Authorization": {r.Header.Get("Authorization")}}
	header.Set(forwardedHeader, "1")
	return peerRequest{method: http.MethodGet, url: node + r.URL.RequestURI(), header: header, maxAnswerBytes: math.MaxInt64}.ask(ctx, answer)
}

func readJSON(body io.Reader, target any) error {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(target)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("more follows the object")
		}
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return reject(http.StatusRequestEntityTooLarge, "A request may have at most %d MiB.", maxAPIBody>>20)
	}
	return reject(http.StatusBadRequest, "The request is not the JSON that this takes: %.200v.", err)
}

// withOwnRoutes gives the game what the server has no route for, ahead of the pages' files.
func (s *Server) withOwnRoutes(mux *http.ServeMux) http.Handler {
	if s.ownRoutes == nil {
		return mux
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ours := mux.Handler(r); ours == "" || ours == "GET /" {
			if _, theirs := s.ownRoutes.Handler(r); theirs != "" {
				s.ownRoutes.ServeHTTP(w, r)
				return
			}
		}
		mux.ServeHTTP(w, r)
	})
}
