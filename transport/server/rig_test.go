package server_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

const endless = 1 << 20

var testPages = fstest.MapFS{
	"index.html": {Data: []byte("<html><head><title>Tally</title></head><body>index</body></html>")},
	"pad.html":   {Data: []byte("<html><head></head><body>pad</body></html>")},
}

// rig is a server on loopback, on a folder that outlives it.
type rig struct {
	*server.Server
	t        *testing.T
	dir      string
	host     string
	url      string
	http     *http.Client
	stop     func()
	adjust   func(*server.Config)
	logMutex sync.Mutex
	log      bytes.Buffer
}

func newRig(t *testing.T, adjust func(*server.Config)) *rig {
	r := &rig{t: t, dir: t.TempDir(), adjust: adjust, http: &http.Client{Transport: &http.Transport{DisableCompression: true}}}
	r.start()
	return r
}

// start serves the rig's folder on a new port.
func (r *rig) start() {
	folder, err := store.OpenFolder(r.dir)
	must(r.t, err)
	sockets, err := server.Listen("localhost:0")
	must(r.t, err)
	config := server.Config{
		Rules: tally.Game.Rules, Pages: testPages, Store: folder,
		Log: slog.New(slog.NewTextHandler(r, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	r.logMutex.Lock()
	r.host, r.url = sockets.Host(), "http://"+sockets.Host()
	r.logMutex.Unlock()
	if r.adjust != nil {
		r.adjust(&config)
	}
	r.Server, err = server.New(sockets, config)
	must(r.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func(s *server.Server) { stopped <- s.Run(ctx) }(r.Server)
	r.stop = sync.OnceFunc(func() {
		r.http.CloseIdleConnections()
		cancel()
		if err := errors.Join(<-stopped, folder.Close()); err != nil {
			r.t.Error(err)
		}
	})
	r.t.Cleanup(r.stop)
}

func (r *rig) Write(p []byte) (int, error) {
	r.logMutex.Lock()
	defer r.logMutex.Unlock()
	return r.log.Write(p)
}

// wantLogged waits, since rooms do not wait for the log.
func (r *rig) wantLogged(text string) {
	r.t.Helper()
	newParty(r.t).until(text+" in the log", func() bool { return r.logged(text) })
}

func (r *rig) logged(text string) bool {
	r.logMutex.Lock()
	defer r.logMutex.Unlock()
	return strings.Contains(r.log.String(), text)
}

// dialer follows the rig to its new port after a restart.
func (r *rig) dialer(kind transport.Kind) transport.Dial {
	return func(ctx context.Context, code string) (transport.Conn, error) {
		r.logMutex.Lock()
		url := r.url
		r.logMutex.Unlock()
		return native.Dialer(url, native.Options{Only: kind, HTTP: r.http})(ctx, code)
	}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// ask makes a request, with headers given as names and values in turn.
func (r *rig) ask(method, path string, body []byte, headers ...string) answer {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.url+path, bytes.NewReader(body))
	must(r.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := r.http.Do(request)
	must(r.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(r.t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func (r *rig) get(path string, headers ...string) answer {
	r.t.Helper()
	return r.ask(http.MethodGet, path, nil, headers...)
}

func (a answer) want(t *testing.T, status int, parts ...string) answer {
	t.Helper()
	for _, part := range append(parts, "") {
		if a.status != status || !strings.Contains(a.body, part) {
			t.Fatalf("got %d %.2000q, want %d with %q", a.status, a.body, status, part)
		}
	}
	return a
}

func (r *rig) hasMetric(line string) bool {
	recorder := httptest.NewRecorder()
	r.Admin().ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return strings.Contains(recorder.Body.String(), "\n"+line+"\n")
}

// party is some clients that are updated together.
type party struct {
	t       *testing.T
	clients []*play.Client
	last    time.Time
}

func (p *party) join(dial transport.Dial, code string, setup tally.Setup) *play.Client {
	picks, err := wire.Marshal(&setup)
	must(p.t, err)
	client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: dial, Code: code, Picks: picks, Role: message.RolePlayer, Name: "Player"})
	p.clients = append(p.clients, client)
	p.until("an answer", func() bool { return client.Status() != roomlink.Connecting })
	return client
}

func newParty(t *testing.T) *party {
	p := &party{t: t, last: time.Now()}
	t.Cleanup(func() {
		for _, client := range p.clients {
			client.Close()
		}
	})
	return p
}

func (p *party) until(what string, done func() bool) {
	p.t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			p.t.Fatalf("still waiting for %s", what)
		}
		now := time.Now()
		for i, client := range p.clients {
			client.SetInput(0, tally.Game.Pack(tally.Input{Push: uint8(i + 1)}))
			client.Update(now.Sub(p.last))
		}
		p.last = now
	}
}

func sealed(client *play.Client) core.Tick {
	if client.Session() == nil {
		return 0
	}
	return client.Session().Sealed().Tick()
}

func (p *party) untilTick(client *play.Client, tick core.Tick) {
	p.t.Helper()
	p.until("frames", func() bool { return sealed(client) >= tick })
}

func (p *party) result(client *play.Client) message.Result {
	p.t.Helper()
	p.until("the result", func() bool { return client.View().Phase == message.PhaseResults })
	return *client.View().Result()
}

// verified downloads a result's replay, and holds it to the result.
func (r *rig) verified(result message.Result) *core.Match {
	r.t.Helper()
	data := r.get("/replays/"+result.Replay+".rtk").want(r.t, http.StatusOK).body
	summary, err := replay.Verify(tally.Game.Rules, []byte(data), replay.Limits{})
	must(r.t, err)
	if summary.Match.Tick() != result.Ticks || summary.Match.Checksum() != result.Checksum {
		r.t.Fatalf("the replay is not the match of %+v", result)
	}
	return summary.Match
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, err error, cause transport.Cause, text string) {
	t.Helper()
	if refusal, ok := errors.AsType[*transport.Refusal](err); !ok || refusal.Cause != cause || !strings.Contains(refusal.Message, text) {
		t.Fatalf("got %v, want a refusal for %s with %q", err, cause, text)
	}
}
