package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/roomcode"
)

const (
	// sweepEvery is how often to look for rooms whose server has died and whose players have not come back.
	sweepEvery = 30 * time.Second
	pruneEvery = 10 * time.Minute
)

// Server serves one game.
type Server struct {
	config  Config
	limits  Limits
	log     *slog.Logger
	guard   guard
	metrics *metrics

	sockets      *Sockets
	webTransport *netconn.WebTransportServer
	files        files
	*shelf
	keeper
	deploy
	directs
	backend
	saveShelf
	boards
	matchmaker matchmaker
	// run tells this process from the next.
	run      string
	watchdog watchdog
	// placing is held while a new room is given its place.
	placing sync.Mutex
	// reports carries what rooms have to say to the log, which may block.
	reports            chan func()
	fullStore, proxies reminders

	stopping chan struct{}
	// lifetime ends when stopping is closed.
	lifetime    context.Context
	endLifetime func()

	opening singleflight.Group
	// busy counts the rooms and connections that stopping waits for.
	busy  sync.WaitGroup
	mu    sync.Mutex
	rooms map[string]*runner
	// unsaved are the codes of rooms that stopping could not save.
	unsaved []string
	// unheldSince belongs to the sweep.
	unheldSince map[string]time.Time
}

// New makes a server on sockets from [Listen].
func New(sockets *Sockets, config Config) (*Server, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	config.Title = cmp.Or(config.Title, config.Rules.Name)
	s := &Server{
		config: config, limits: config.Limits.withDefaults(), log: cmp.Or(config.Log, slog.Default()),
		sockets: sockets, files: files{pages: config.Pages},
		shelf: newShelf(), reports: make(chan func(), waitingReports),
		watchdog: watchdog{watches: map[*watch]bool{}, overrun: make(chan struct{})},
		stopping: make(chan struct{}), rooms: map[string]*runner{}, run: rand.Text(),
	}
	s.lifetime, s.endLifetime = context.WithCancel(context.Background())
	if err := s.openKeeper(); err != nil {
		return nil, err
	}
	// A fault in the game's lobby rules shows now, and not to the first player.
	if _, err := room.New(s.roomConfig(""), time.Now()); err != nil {
		return nil, err
	}
	s.metrics = newMetrics(s)
	s.directs = newDirects(s.metrics)
	s.guard = newGuard(s.limits, func(name string) { s.metrics.refusals.WithLabelValues(name).Inc() })
	s.webTransport = netconn.NewWebTransportServer(netconn.WebTransportOptions{
		Handler: s.webTransportRoutes(), Admit: s.admitSocket, Handshake: s.limits.HandshakeTime, Other: s.newSTUN(),
	})
	if err := errors.Join(s.openBackend(), s.openQueue(), s.openBoards()); err != nil {
		return nil, err
	}
	return s, nil
}

// Run brings back the store's rooms and serves until ctx ends. Then it saves
// every room, with no frame lost, tells the players to dial again, and closes
// the sockets. It leaves the store open. If a room could not be saved, its
// players are told so and the error names it.
func (s *Server) Run(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	web := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: s.limits.HandshakeTime, IdleTimeout: s.limits.IdleTime,
		ReadTimeout: readTime, WriteTimeout: writeTime, MaxHeaderBytes: maxHeaderBytes,
		// These are strangers' failed handshakes, for the most part.
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	var failure error
	var failed sync.Once
	abort := func(err error) {
		if err != nil && !errors.Is(err, http.ErrServerClosed) {
			failed.Do(func() { failure = err })
			fail(err)
		}
	}
	var serving sync.WaitGroup
	for _, udp := range s.sockets.udp {
		abort(s.webTransport.Listen(udp))
	}
	for _, tcp := range s.sockets.tcp {
		serving.Go(func() { abort(web.Serve(s.newFrontDoor(tcp))) })
	}
	serving.Go(func() { s.repeat(ctx, sweepEvery, s.sweep) })
	serving.Go(func() { s.repeat(ctx, pruneEvery, s.prune) })
	serving.Go(func() { s.keepBuild(ctx) })
	serving.Go(func() { s.keepBoards(ctx) })
	if s.shared() != nil && s.build != "" {
		serving.Go(func() { s.repeat(ctx, askEvery, func(ctx context.Context) { s.askOthers(ctx) }) })
	}
	stopped := make(chan struct{})
	serving.Go(func() { s.writeReports(stopped) })
	<-ctx.Done()

	err := s.stop(web)
	close(stopped)
	serving.Wait()
	return errors.Join(failure, err)
}

func (s *Server) stop(web *http.Server) error {
	err := s.stopRooms()
	// Downloads get a moment to finish.
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if web.Shutdown(grace) != nil {
		_ = web.Close()
	}
	return errors.Join(err, s.webTransport.Close(), s.sockets.Close())
}

func (s *Server) stopRooms() error {
	s.mu.Lock()
	close(s.stopping)
	s.endLifetime()
	s.mu.Unlock()
	saved := make(chan struct{})
	go func() {
		s.busy.Wait()
		close(saved)
	}()
	select {
	case <-saved:
	case <-time.After(stopTime):
		return fmt.Errorf("the store did not take every room within %v", stopTime)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unsaved) > 0 {
		slices.Sort(s.unsaved)
		return fmt.Errorf("the store could not save these rooms, whose players were told so: %s", strings.Join(s.unsaved, ", "))
	}
	return nil
}

func (s *Server) noteUnsaved(code string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved = append(s.unsaved, code)
}

// begin counts work that stopping must wait for, unless it has started.
func (s *Server) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isStopping() {
		return false
	}
	s.busy.Add(1)
	return true
}

func (s *Server) isStopping() bool {
	select {
	case <-s.stopping:
		return true
	default:
		return false
	}
}

func (s *Server) repeat(ctx context.Context, every time.Duration, do func(context.Context)) {
	for ctx.Err() == nil {
		func() {
			defer s.contain("", new(error))
			do(ctx)
		}()
		select {
		case <-time.After(every):
		case <-ctx.Done():
		}
	}
}

func (s *Server) sweep(ctx context.Context) {
	s.guard.forget()
	listing, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	codes, err := s.config.Store.Unheld(listing)
	if err != nil && ctx.Err() == nil {
		s.storeFailed("cannot list the stored rooms", err)
	}
	since := map[string]time.Time{}
	for _, code := range codes {
		// The data folder may be one that holds somebody's own files too.
		if parsed, _ := roomcode.Parse(code); parsed != code || roomcode.IsSave(code) {
			continue
		}
		since[code] = cmp.Or(s.unheldSince[code], time.Now())
		// In a shared store a room moves with its players. The sweep only brings back, to end it, one that they have left.
		if s.shared() == nil || time.Since(since[code]) >= s.limits.Room.EmptyTime {
			_, _ = s.find(ctx, code) // It logs what goes wrong.
		}
	}
	s.unheldSince = since
	for _, o := range s.outboxes {
		o.sweep(ctx, codes)
	}
	if err == nil {
		s.sweepSaves(ctx, codes)
	}
}

func (s *Server) prune(ctx context.Context) {
	var cutoff time.Time
	if s.config.KeepReplays > 0 {
		cutoff = time.Now().Add(-s.config.KeepReplays)
	}
	deleted, err := s.config.Store.Prune(ctx, cutoff)
	if err != nil && ctx.Err() == nil {
		s.storeFailed("cannot tidy the stored replays", err)
	}
	if deleted > 0 {
		s.log.Info("deleted old replays", "count", deleted)
	}
}
