package clienttest

import (
	"context"
	"errors"
	"flag"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct/testdata/directtest"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick/testdata/quicktest"
)

// Origin is the server's address.
const Origin = "http://game.test"

// Frame is the time that one turn of a World takes.
const Frame = time.Second / 60

// World is a server and whatever talks to it. Make it inside a synctest bubble.
type World struct {
	t      *testing.T
	config room.Config
	// Offline makes the server fail its replays' requests, and Hung leave them unanswered.
	Offline, Hung atomic.Bool
	// GivenUp counts the unanswered requests that a client has stopped.
	GivenUp atomic.Int32
	// Direct has the server's one direct room, and its players' lines.
	Direct directtest.Network

	mu      sync.Mutex
	rooms   map[string]*play.Host
	uploads map[string][]byte
	queue   *quicktest.Server
	saves   *saves
	loops   []*func()
}

var seed = flag.Uint64("world-seed", 1, "the seed of every match, token and draw in a test's world")

// NewWorld returns a server of a game. The lobby may be nil. It seeds crypto/rand for the rest of the test, so that
// each run plays the same matches.
func NewWorld(t *testing.T, rules *core.Rules, lobby room.Lobby) *World {
	cryptotest.SetGlobalRandom(t, *seed)
	return &World{t: t, config: room.Config{Rules: rules, Lobby: lobby}, rooms: map[string]*play.Host{}, uploads: map[string][]byte{}}
}

// Dial is a transport.Dial.
func (w *World) Dial(ctx context.Context, code string) (transport.Conn, error) {
	if err := w.reachQueue(ctx, code); err != nil {
		return nil, err
	}
	if conn, isDirect, err := w.dialDirect(ctx, code); isDirect {
		return conn, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if conn := w.queue.Dial(code); conn != nil {
		return conn, nil
	}
	if conn := w.saves.dial(w.config, code); conn != nil {
		return conn, nil
	}
	if code == "" {
		config := w.config
		code = "BCD" + string("FGHJKMNP"[len(w.rooms)])
		config.Code = code
		w.rooms[code] = must(play.NewHost(config))
	}
	if w.rooms[code] == nil {
		return nil, &transport.Refusal{Cause: transport.NoRoom, Message: "There is no room " + code + "."}
	}
	return w.rooms[code].Dial(ctx, code)
}

// CloseRoom ends a room.
func (w *World) CloseRoom(code string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rooms[code].Close()
}

// EachFrame calls a program's loop in every turn, until stop is called.
func (w *World) EachFrame(loop func()) (stop func()) {
	w.loops = append(w.loops, &loop)
	return func() { w.loops = slices.DeleteFunc(w.loops, func(other *func()) bool { return other == &loop }) }
}

// Run lets time pass.
func (w *World) Run(d time.Duration) {
	for ; d > 0; d -= Frame {
		time.Sleep(Frame)
		for _, loop := range w.loops {
			(*loop)()
		}
		synctest.Wait()
		w.Direct.Pump()
		w.mu.Lock()
		for _, host := range w.rooms {
			host.Update(Frame)
		}
		w.mu.Unlock()
	}
}

// Until lets time pass until something holds. After ten minutes the test fails, with what seen then returns.
func (w *World) Until(what string, holds func() bool, seen func() any) {
	w.t.Helper()
	for began := time.Now(); !holds(); w.Run(Frame) {
		if time.Since(began) > 10*time.Minute {
			w.t.Fatalf("waiting for %s, there is %+v", what, seen())
		}
	}
}

// Tab is an [online.Platform] that stands in for a browser's tab.
type Tab struct {
	world *World
	// URL is the address bar.
	URL      string
	IsHidden bool
	// StorageBlocked makes the lasting storage keep nothing.
	StorageBlocked bool
	Reloads        int
	// Ticket is what its page gives as a credential, and Posted the one that its last Post had.
	Ticket string
	Posted atomic.Pointer[string]
	Hooks  online.Hooks
	// Left is set once Back has left the site.
	Left          bool
	behind, ahead []string

	tab, lasting Memory
}

// NewTab returns a tab that has been opened at a path, in a browser of its own.
func (w *World) NewTab(path string) *Tab {
	return &Tab{world: w, URL: Origin + strings.TrimPrefix(path, Origin), tab: Memory{}, lasting: Memory{}}
}

// Duplicate returns a second tab of the same browser, with a copy of this one's own storage.
func (t *Tab) Duplicate() *Tab {
	return &Tab{world: t.world, URL: t.URL, tab: maps.Clone(t.tab), lasting: t.lasting}
}

func (t *Tab) Dialer(string) transport.Dial          { return t.world.Dial }
func (t *Tab) PublicLink(server, path string) string { return server + path }
func (t *Tab) Address() string                       { return t.URL }
func (t *Tab) Reload()                               { t.Reloads++ }
func (t *Tab) Tab() *storage.Store                   { return &storage.Store{Backend: t.tab} }
func (t *Tab) Hidden() bool                          { return t.IsHidden }
func (t *Tab) Attach(hooks online.Hooks)             { t.Hooks = hooks }

// SetAddress ignores another server's link, which an address bar cannot hold.
func (t *Tab) SetAddress(link string) {
	if strings.HasPrefix(link, Origin+"/") {
		t.URL = link
	}
}

func (t *Tab) Credential(context.Context) (string, error) { return t.Ticket, nil }

func (t *Tab) Lasting() *storage.Store {
	if t.StorageBlocked {
		return &storage.Store{Backend: blocked{}}
	}
	return &storage.Store{Backend: t.lasting}
}

type blocked struct{ Memory }

func (blocked) Set(string, string) bool { return false }

func (t *Tab) Get(ctx context.Context, url string) ([]byte, error) {
	return t.world.answer(ctx, func() ([]byte, error) {
		id := strings.TrimSuffix(strings.TrimPrefix(url, Origin+"/replays/"), ".rtk")
		for _, host := range t.world.rooms {
			if file, err := host.Replay(id); err == nil {
				return file, nil
			}
		}
		if file, found := t.world.uploads[id]; found {
			return file, nil
		}
		return nil, play.ErrNoReplay
	})
}

func (t *Tab) Post(ctx context.Context, _, credential string, file []byte) ([]byte, error) {
	t.Posted.Store(&credential)
	return t.world.answer(ctx, func() ([]byte, error) {
		id := "upload" + strconv.Itoa(len(t.world.uploads))
		t.world.uploads[id] = file
		return []byte(id + "\n"), nil
	})
}

func (w *World) answer(ctx context.Context, work func() ([]byte, error)) ([]byte, error) {
	if w.Hung.Load() {
		select {
		case <-ctx.Done():
			w.GivenUp.Add(1)
			return nil, ctx.Err()
		case <-w.t.Context().Done():
		}
	}
	if w.Offline.Load() {
		return nil, errors.New("the server could not be reached")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return work()
}

// Memory is a storage.Backend.
type Memory map[string]string

func (m Memory) Get(key string) (string, bool) {
	text, found := m[key]
	return text, found
}

func (m Memory) Set(key, text string) bool {
	m[key] = text
	return true
}

func (m Memory) Remove(key string) { delete(m, key) }
