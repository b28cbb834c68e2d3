package server_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

func check(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

// serveFolder runs a server on a folder until the benchmark ends.
func serveFolder(b *testing.B, folder *store.Folder, config server.Config) *server.Server {
	sockets, err := server.Listen("localhost:0")
	check(b, err)
	config.Rules, config.Store, config.Log = harmless.Rules, folder, slog.New(slog.DiscardHandler)
	s, err := server.New(sockets, config)
	check(b, err)
	stopped := make(chan error)
	go func() { stopped <- s.Run(b.Context()) }()
	b.Cleanup(func() { check(b, errors.Join(<-stopped, folder.Close())) })
	return s
}

func BenchmarkBackendTicket(b *testing.B) {
	var config server.Config
	withTickets()(&config)
	applicant := server.Applicant{Credential: ticket(b, "ada", nil)}
	for b.Loop() {
		_, err := config.Admit(b.Context(), applicant)
		check(b, err)
	}
}

// It books b.N rooms one after another, and then lists them.
func BenchmarkBackendAPI(b *testing.B) {
	folder, err := store.OpenFolder(b.TempDir())
	check(b, err)
	routes := serveFolder(b, folder, server.Config{APIKey: apiKey, Limits: server.Limits{Rooms: endless, RequestsPerMinute: endless}}).Routes()
	call := func(method, body string) {
		request, answer := httptest.NewRequest(method, "http://localhost/api/rooms", strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+apiKey)
		if routes.ServeHTTP(answer, request); answer.Code/100 != 2 {
			b.Fatal(answer.Body)
		}
	}
	for b.Loop() {
		call(http.MethodPost, `{"setup":{"ticks":600},"players":[{"identity":"ada"},{"identity":"bob"}]}`)
	}
	began := time.Now()
	call(http.MethodGet, "")
	b.ReportMetric(float64(time.Since(began).Microseconds())/1000, "ms/list")
}

// A server starts on a store with b.N results, and delivers them all.
func BenchmarkBackendBacklog(b *testing.B) {
	folder, err := store.OpenFolder(b.TempDir())
	check(b, err)
	for i := range b.N {
		id := []byte(strings.Repeat("a", 26))
		for at := 0; i > 0; i, at = i/26, at+1 {
			id[at] += byte(i % 26)
		}
		data, _ := wire.Marshal(&room.Finished{ID: string(id), EndedAt: time.Now().UnixMilli()})
		lease, err := folder.Create(b.Context(), "result"+string(id))
		check(b, err)
		check(b, lease.Replace(b.Context(), store.Record, data))
		lease.Release()
	}
	var taken atomic.Int64
	all := make(chan struct{})
	b.ResetTimer()
	serveFolder(b, folder, server.Config{OnResult: func(context.Context, room.Finished) error {
		if taken.Add(1) == int64(b.N) {
			close(all)
		}
		return nil
	}})
	<-all
	b.StopTimer()
}
