package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

// What a client and a server put up with before they give a connection up, as in package netconn.
const (
	clientPatience, serverPatience = 2750 * time.Millisecond, 20 * time.Second
	routePatience                  = 5 * time.Second
)

// fleet is real servers that share a store, and a network between them and their players that can be broken.
// Only its stores and connections are used by more than the test's goroutine.
type fleet struct {
	t       *testing.T
	sockets *server.Sockets
	nodes   []*node
	// open gives a new process its store.
	open   func(context.Context, *life) (store.Store, error)
	limits server.Limits
	// noReceipts makes the players hand back none.
	noReceipts bool
	// onStep, if set, is called at each step.
	onStep  func()
	began   time.Time
	running sync.WaitGroup
	judge
	backend backend

	mu    sync.Mutex
	lines []*line
	log   strings.Builder
}

// node is a machine. Its numbers count the faults in force.
type node struct {
	fleet *fleet
	url   string
	life  atomic.Pointer[life]
	down  int

	frozen, noCalls, noAnswers, noPeers atomic.Int32
}

// life is one process on a node.
type life struct {
	*node
	serving atomic.Pointer[serving]
	dead    atomic.Bool
	cancel  func()
	// exit is set when ended is closed.
	exit  error
	ended chan struct{}
}

type serving struct {
	*server.Server
	store  store.Store
	routes http.Handler
}

// newFleet needs its open to be set, and then boot to be called.
func newFleet(t *testing.T, sockets *server.Sockets, nodes int) *fleet {
	f := &fleet{t: t, sockets: sockets, began: time.Now(), limits: server.Limits{
		JoinsPerMinute: endless, RequestsPerMinute: endless, WrongCodesPerMinute: endless,
		// A node is frozen by holding up its calls, which the watchdog would take for the game's.
		StepTime: time.Hour, ContestTime: 3 * time.Minute,
	}}
	for i := range nodes {
		f.nodes = append(f.nodes, &node{fleet: f, url: fmt.Sprint("http://node", i)})
	}
	return f
}

func (f *fleet) boot() {
	for _, n := range f.nodes {
		n.start()
	}
	f.t.Cleanup(func() {
		for _, p := range f.racers {
			p.Close()
		}
		for _, n := range f.nodes {
			n.kill()
		}
		f.running.Wait()
		if f.t.Failed() {
			f.t.Log("\n" + f.logged())
		}
	})
	f.until("the nodes to start", time.Minute, f.allServing)
}

func (f *fleet) allServing() bool {
	return !slices.ContainsFunc(f.nodes, func(n *node) bool { return n.life.Load().serving.Load() == nil })
}

// inSimulation runs a test in virtual time. The sockets are only what a server asks for.
func inSimulation(t *testing.T, nodes int, test func(*fleet)) {
	sockets, err := server.Listen("localhost:0")
	must(t, err)
	defer sockets.Close()
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(2 * time.Minute) })
		test(newFleet(t, sockets, nodes))
	})
}

// onSimulated gives the fleet a simulated NATS.
func (f *fleet) onSimulated(nats *natssim.NATS, keepCopies bool) {
	disks := map[*node]*natssim.Disk{}
	for _, n := range f.nodes {
		if keepCopies {
			disks[n] = &natssim.Disk{}
		}
	}
	f.open = func(ctx context.Context, l *life) (store.Store, error) {
		shared, err := nats.Open(ctx, natssim.Node{URL: l.url, Disk: disks[l.node], Ask: l.ask, Way: func() natssim.Way {
			l.waitForThaw()
			return natssim.Way{NoCalls: l.noCalls.Load() > 0, NoAnswers: l.noAnswers.Load() > 0, Dead: l.dead.Load()}
		}})
		if err != nil {
			return nil, err
		}
		return shared, shared.UseFolder(ctx, "", l.logger())
	}
}

func (f *fleet) logf(format string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fmt.Fprintf(&f.log, "%7.2f "+format+"\n", append([]any{time.Since(f.began).Seconds()}, args...)...)
}

func (f *fleet) logged() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.String()
}

// Write takes the process's log.
func (l *life) Write(entry []byte) (int, error) {
	if _, text, _ := strings.Cut(strings.TrimSpace(string(entry)), " "); !l.dead.Load() {
		l.fleet.logf("%s %.300s", l.url, text)
	}
	return len(entry), nil
}

func (l *life) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (n *node) start() {
	ctx, cancel := context.WithCancel(context.Background())
	l := &life{node: n, cancel: cancel, ended: make(chan struct{})}
	last := n.life.Swap(l)
	n.fleet.running.Go(func() {
		defer close(l.ended)
		for last != nil && !last.dead.Load() {
			if time.Sleep(100 * time.Millisecond); l.dead.Load() {
				last.dead.Store(true)
			}
		}
		l.exit = l.run(ctx)
		l.dead.Store(true)
	})
}

func (l *life) run(ctx context.Context) error {
	f := l.fleet
	shelf, err := f.open(ctx, l)
	for ; err != nil && ctx.Err() == nil; shelf, err = f.open(ctx, l) {
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	defer shelf.Close()
	s, err := server.New(f.sockets, server.Config{
		Rules: trailGame.Rules, Lobby: trailLobby{judge: &f.judge}.withDefaults(), Store: shelf, Limits: f.limits, Log: l.logger(),
		PublicURL: "http://balancer", NodeURL: l.url, OnResult: l.report, Direct: true,
	})
	if err != nil {
		return err
	}
	l.serving.Store(&serving{s, shelf, s.Routes()})
	return s.RunRooms(ctx)
}

func (l *life) report(ctx context.Context, f room.Finished) error {
	if l.waitForThaw(); l.dead.Load() {
		return errNoProcess
	}
	return l.fleet.backend.take(ctx, f)
}

// stop is SIGTERM. Healing starts the node again.
func (n *node) stop() (heal func()) {
	n.down++
	n.life.Load().cancel()
	return func() {
		if n.down--; n.down == 0 {
			n.start()
		}
	}
}

func (n *node) kill() (heal func()) {
	n.life.Load().dead.Store(true)
	return n.stop()
}

// during raises counts until it is healed.
func during(counts ...*atomic.Int32) (heal func()) {
	change := func(by int32) {
		for _, count := range counts {
			count.Add(by)
		}
	}
	change(1)
	return func() { change(-1) }
}

func (n *node) loseNATS() (heal func()) { return during(&n.noCalls, &n.noAnswers) }

func (n *node) isolate() (heal func()) { return during(&n.noCalls, &n.noAnswers, &n.noPeers) }

// waitForThaw freezes a process: each of its goroutines stops at its next dealing with the world.
func (l *life) waitForThaw() {
	for l.frozen.Load() > 0 && !l.dead.Load() {
		time.Sleep(100 * time.Millisecond)
	}
}

var errNoProcess = errors.New("connection refused")

// get makes an HTTP request of the node.
func (n *node) get(ctx context.Context, path string, reachable bool) (*httptest.ResponseRecorder, error) {
	l := n.life.Load()
	s := l.serving.Load()
	if reachable && (s == nil || l.dead.Load()) {
		return nil, errNoProcess
	}
	answered := make(chan *httptest.ResponseRecorder, 1)
	if reachable {
		go func() {
			l.waitForThaw()
			response := httptest.NewRecorder()
			s.routes.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, n.url+path, nil))
			if l.waitForThaw(); !l.dead.Load() {
				answered <- response
			}
		}()
	}
	select {
	case response := <-answered:
		return response, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (f *fleet) nodeAt(address string) *node {
	return f.nodes[slices.IndexFunc(f.nodes, func(n *node) bool { return strings.HasPrefix(address+"/", n.url+"/") })]
}

func (l *life) ask(ctx context.Context, address, holder, code string) bool {
	other := l.fleet.nodeAt(address)
	response, err := other.get(ctx, store.HoldsPath+holder+"/"+code, l.noPeers.Load()+other.noPeers.Load() == 0)
	return err == nil && response.Code == http.StatusNoContent
}

// dial goes to the node that the load balancer picks, and from there as a client does.
func (f *fleet) dial(ctx context.Context, p *racer, n *node, code string) (transport.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, routePatience)
	defer cancel()
	for range 10 {
		response, err := n.get(ctx, link.ConnectPath+"?room="+url.QueryEscape(code), p.reaches(n))
		if err != nil {
			return nil, err
		}
		if response.Code == http.StatusTemporaryRedirect {
			n = f.nodeAt(response.Header().Get("Location"))
			continue
		}
		var route link.Route
		if err := json.Unmarshal(response.Body.Bytes(), &route); err != nil {
			return nil, err
		}
		if route.Cause != "" {
			return nil, &transport.Refusal{Cause: route.Cause, Message: route.Message}
		}
		return f.connect(p, n.life.Load(), code)
	}
	return nil, errors.New("too many redirects")
}

func (f *fleet) connect(p *racer, l *life, code string) (transport.Conn, error) {
	s := l.serving.Load()
	if s == nil {
		return nil, errNoProcess
	}
	near, far := transport.Pipe()
	w := &line{life: l, racer: p, done: make(chan struct{})}
	w.end = sync.OnceFunc(func() { close(w.done) })
	f.mu.Lock()
	f.lines = append(f.lines, w)
	f.mu.Unlock()
	p.at.Store(l.node)
	s.Play(server.CallerFor(serverEnd{lineEnd{far, w, l.waitForThaw, &w.serverGaveUp}}, code), code)
	return lineEnd{near, w, func() {}, &w.clientGaveUp}, nil
}

// line is a connection. Once it is broken nothing crosses it, and each end learns that only from the silence.
type line struct {
	life  *life
	racer *racer
	done  chan struct{}
	end   func()

	silentSince                        time.Time
	broken, clientGaveUp, serverGaveUp atomic.Bool
}

// watchLines ends the connections that have been silent for too long.
func (f *fleet) watchLines() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lines = slices.DeleteFunc(f.lines, func(w *line) bool {
		if w.life.dead.Load() || !w.racer.reaches(w.life.node) {
			w.broken.Store(true)
		}
		if w.silentSince.IsZero() || !w.broken.Load() && w.life.frozen.Load() == 0 {
			w.silentSince = time.Now()
		}
		if time.Since(w.silentSince) > clientPatience {
			w.broken.Store(true)
			w.clientGaveUp.Store(true)
		}
		// A server that was frozen may take as long again to notice.
		w.serverGaveUp.Store(time.Since(w.silentSince) > serverPatience && w.life.frozen.Load() == 0)
		return w.serverGaveUp.Load()
	})
}

type lineEnd struct {
	transport.Conn
	line   *line
	thaw   func()
	gaveUp *atomic.Bool
}

func (e lineEnd) works() bool {
	e.thaw()
	return !e.line.broken.Load() && !e.line.life.dead.Load()
}

func (e lineEnd) Poll() (transport.Packet, bool) {
	e.thaw()
	return e.Conn.Poll()
}

func (e lineEnd) SendDatagram(data []byte) {
	if e.works() {
		e.Conn.SendDatagram(data)
	}
}

func (e lineEnd) SendMessage(data []byte) error {
	if e.works() {
		return e.Conn.SendMessage(e.line.racer.tamper(data))
	}
	return nil
}

func (e lineEnd) Err() error {
	if e.gaveUp.Load() {
		return link.ErrSilent
	}
	return e.Conn.Err()
}

func (e lineEnd) Close() {
	if e.works() {
		e.Conn.Close()
	}
}

type serverEnd struct{ lineEnd }

func (e serverEnd) Done() <-chan struct{} { return e.line.done }

func (e serverEnd) Close() {
	e.lineEnd.Close()
	e.line.end()
}

func (e serverEnd) Refuse(reason *transport.Refusal) {
	if e.works() {
		e.Conn.Refuse(reason)
	}
	e.line.end()
}
