package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/jsonreplay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/trackbuild"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

// testdata/stored has a folder for each release, with what users kept then: a layout, its compiled track, a replay as
// JSON, and the data folder of a server that stopped during a room's second race on that track. nats.zip is the store
// folder of a nats-server into which that release's cluster package wrote the same data. None is ever recorded again.
// stored_record_test.go records a new release's.

// kept is what a player knew when the server stopped.
type kept struct {
	Code, Token, Replay string
	Checksum            uint64
	Tick                core.Tick
	Track               trackFacts
	// Backend is nil in the first release, which stored none of it.
	Backend *backendFacts
}

type trackFacts struct {
	Name                                        string
	Metres                                      int64
	Coins, Boxes, Pads, Ramps, Stacks, PitBoxes int
}

func factsOf(t *testing.T, compiled []byte) trackFacts {
	decoded := checked(track.Decode(compiled))(t)
	return trackFacts{
		decoded.Name, decoded.Length.Round(),
		len(decoded.Coins), len(decoded.Boxes), len(decoded.Pads), len(decoded.Ramps), len(decoded.Stacks), len(decoded.Pit.Boxes),
	}
}

func checked[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func buildLayout(t *testing.T, release string) []byte {
	return checked(trackbuild.Build(checked(os.ReadFile(filepath.Join(release, "layout.txt")))(t), trackbuild.Options{}))(t).File
}

// onNATS opens a node's store as the serve command does.
func onNATS(t *testing.T, natsDir, dataDir string) store.Store {
	shared := checked(cluster.Open(t.Context(), cluster.Options{URL: natstest.StartOn(t, natsDir), Name: sim.Game.Name, Node: "http://127.0.0.1:1"}))(t)
	if err := shared.UseFolder(t.Context(), dataDir, slog.New(slog.NewTextHandler(t.Output(), nil))); err != nil {
		t.Fatal(err)
	}
	return shared
}

func copyOf(t *testing.T, files fs.FS) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

// withSpeeds lets a sample hold a speed, which the racing game does not offer.
type withSpeeds struct{ lobby.Rules }

func (l withSpeeds) Seating() room.Seating {
	seating := l.Rules.Seating()
	seating.Speeds = []int{100, 150}
	return seating
}

// running is a server on loopback.
type running struct {
	*server.Server
	boards store.Boards
	url    string
	stop   func()
}

func serveStore(t *testing.T, stored store.Store, config server.Config) running {
	sockets := checked(server.Listen("127.0.0.1:0"))(t)
	config.Rules, config.Lobby, config.Boards = sim.Game.Rules, withSpeeds{}, lobby.FindBoard
	config.Store, config.Log = stored, slog.New(slog.NewTextHandler(t.Output(), nil))
	// The samples must not expire.
	config.Limits.SaveTime = 200 * 365 * 24 * time.Hour
	s := checked(server.New(sockets, config))(t)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- s.Run(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		_ = stored.Close()
	})
	t.Cleanup(stop)
	return running{s, stored.(store.Boards), "http://" + sockets.Host(), stop}
}

// ask is a GET if there is no body.
func (r running) ask(t *testing.T, path string, body []byte) []byte {
	t.Helper()
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	response, err := http.DefaultClient.Do(checked(http.NewRequest(method, r.url+path, bytes.NewReader(body)))(t))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer := checked(io.ReadAll(response.Body))(t)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s: %s", path, response.Status, answer)
	}
	return answer
}

func (r running) verify(t *testing.T, id string) replay.Summary {
	t.Helper()
	return checked(replay.Verify(sim.Game.Rules, r.ask(t, "/replays/"+id+replay.Extension, nil), replay.Limits{}))(t)
}

func (r running) join(config play.Config) *play.Client {
	config.Rules, config.Dial = sim.Game.Rules, native.Dialer(r.url, native.Options{})
	return play.Join(config)
}

func playUntil(t *testing.T, client *play.Client, done func() bool) {
	t.Helper()
	for last, deadline := time.Now(), time.Now().Add(time.Minute); !done(); last = time.Now() {
		time.Sleep(10 * time.Millisecond)
		client.Update(time.Since(last))
		if client.Err() != nil || last.After(deadline) {
			t.Fatalf("gave up, with the error %v and the view %+v", client.Err(), client.View())
		}
	}
}

func pastTick(client *play.Client, tick core.Tick) func() bool {
	return func() bool {
		return client.View().Result() == nil && client.Session() != nil && client.Session().Sealed().Tick() > tick
	}
}

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	if *recordStored != "" {
		record(t, *recordStored)
	}
	for _, entry := range checked(os.ReadDir("testdata/stored"))(t) {
		t.Run(entry.Name(), func(t *testing.T) {
			release := filepath.Join("testdata/stored", entry.Name())
			var known kept
			if err := json.Unmarshal(checked(os.ReadFile(filepath.Join(release, "kept.json")))(t), &known); err != nil {
				t.Fatal(err)
			}
			compiled := checked(os.ReadFile(filepath.Join(release, "compiled.rtrack")))(t)
			for name, file := range map[string][]byte{"compiled track": compiled, "layout": buildLayout(t, release)} {
				if got := factsOf(t, file); got != known.Track {
					t.Errorf("the %s gives %+v, and gave %+v", name, got, known.Track)
				}
			}
			text := checked(os.ReadFile(filepath.Join(release, "replay.json")))(t)
			if match := checked(jsonreplay.Import(sim.Game.Rules, bytes.NewReader(text)))(t).Match; match.Checksum() != known.Checksum {
				t.Error("the JSON gives another race")
			}
			data := os.DirFS(filepath.Join(release, "data"))
			nats := checked(zip.OpenReader(filepath.Join(release, "nats.zip")))(t)
			t.Cleanup(func() { _ = nats.Close() })
			for name, open := range map[string]func(*testing.T) store.Store{
				"folder":           func(t *testing.T) store.Store { return checked(store.OpenFolder(copyOf(t, data)))(t) },
				"folder into NATS": func(t *testing.T) store.Store { return onNATS(t, t.TempDir(), copyOf(t, data)) },
				"NATS":             func(t *testing.T) store.Store { return onNATS(t, copyOf(t, nats), t.TempDir()) },
			} {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					checkServerData(t, open(t), known, compiled)
				})
			}
		})
	}
}

func checkServerData(t *testing.T, stored store.Store, known kept, compiled []byte) {
	var results inbox
	s := serveStore(t, stored, server.Config{OnResult: results.take, Webhook: results.webhook()})
	summary := s.verify(t, known.Replay)
	if summary.LastChecksum().Sum != known.Checksum {
		t.Error("the link gives another race")
	}
	if known.Backend != nil {
		known.Backend.check(t, s, summary, &results)
	}

	client := s.join(play.Config{Code: known.Code, Token: known.Token})
	defer client.Close()
	playUntil(t, client, pastTick(client, 0))
	if tick := client.Session().Sealed().Tick(); tick < known.Tick-core.ChecksumInterval {
		t.Errorf("the race came back at tick %d, and had reached %d", tick, known.Tick)
	}
	playUntil(t, client, func() bool {
		return pastTick(client, known.Tick+10)() && client.Session().Marks().Of(0) == core.Present
	})
	spec := client.Session().Sealed().Spec()
	if !reflect.DeepEqual(client.Seats(), []int{0}) || spec.Names[0] != "Kit" || !reflect.DeepEqual(spec.Assets, core.Assets{compiled}) {
		t.Errorf("the player came back to seats %v of a race among %q", client.Seats(), spec.Names)
	}
}
