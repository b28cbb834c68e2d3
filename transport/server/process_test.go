//go:build unix

package server_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

// programVariable makes the test binary a game's server, so that its faults can be real.
const programVariable = "RETICK_TEST_PROGRAM"

// The programs.
const (
	onTools = "tools"
	// smallStack overflows too quickly for the watchdog.
	smallStack = "tools with a small stack"
	// onlyOnce does something, before it calls tools.Main, that fails if it is running already.
	onlyOnce = "tools, only once"
	// talkative logs to standard output, and diesLater has a goroutine that fails if the program is running already.
	talkative      = "tools, with a log on standard output"
	diesLater      = "tools, with a goroutine that cannot run twice"
	ownMain        = "own main"
	ownWithWorkers = "own main with workers"
)

func TestMain(m *testing.M) {
	program, game := os.Getenv(programVariable), newFaultyGame(commitInEarnest)
	switch program {
	case "":
		os.Exit(m.Run())
	case ownMain, ownWithWorkers:
		log.Fatal(serveByHand(game, program == ownWithWorkers))
	case smallStack:
		debug.SetMaxStack(1 << 20)
	case onlyOnce:
		if os.Getenv("RUNNING") != "" {
			log.Fatal("it is running already")
		}
		_ = os.Setenv("RUNNING", "yes")
	case talkative:
		own := log.New(os.Stdout, "", 0)
		game = newFaultyGame(func(fault) { own.Print("a line of the game's own") })
	case diesLater:
		game = newFaultyGame(func(fault) { time.Sleep(2 * time.Second) })
		if os.Getenv("RETICK_WORKER") != "" {
			time.AfterFunc(500*time.Millisecond, func() { log.Fatal("its port is in use") })
		}
	}
	tools.Main(tools.Config{Rules: game.Rules, Serve: tools.ServeConfig{
		Lobby: game.lobby(), Preview: game.preview, Pages: testPages, Cluster: cluster.Connect,
	}})
}

// serveByHand takes the arguments serve --data FOLDER --listen ADDRESS.
func serveByHand(game faultyGame, withWorkers bool) (err error) {
	fmt.Print("A banner with no end of line")
	config := server.Config{Pages: testPages}
	game.configure(&config)
	if withWorkers {
		config.Workers = server.NewWorkers(config.Rules, config.Preview)
	}
	if config.Store, err = store.OpenFolder(os.Args[3]); err != nil {
		return err
	}
	sockets, err := server.Listen(os.Args[5])
	if err != nil {
		return err
	}
	s, err := server.New(sockets, config)
	if err != nil {
		return err
	}
	return s.Run(context.Background())
}

// process is a server in a process of its own.
type process struct {
	*rig
	current atomic.Pointer[os.Process]
	// deaths counts the times that it has ended.
	deaths atomic.Int32
}

// startProcess runs a program so many times, each when the last has ended. Its port is below those that the system
// hands out, so that no client is given it between two lives.
func startProcess(t *testing.T, program string, lives int, args ...string) *process {
	p := &process{rig: &rig{t: t, dir: t.TempDir(), http: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}}
	for p.host == "" {
		if sockets, err := server.Listen(strconv.Itoa(10_000 + rand.IntN(10_000))); err == nil {
			p.host, p.url = sockets.Host(), "http://"+sockets.Host()
			must(t, sockets.Close())
		}
	}
	ctx, done := t.Context(), make(chan struct{})
	go func() {
		defer close(done)
		for range lives {
			cmd := exec.CommandContext(ctx, os.Args[0], append([]string{"serve", "--data", p.dir, "--listen", p.host}, args...)...)
			cmd.Env, cmd.Stderr = append(os.Environ(), programVariable+"="+program, "RETICK_NATS="), p.rig
			if cmd.Start() != nil {
				return
			}
			p.current.Store(cmd.Process)
			_ = cmd.Wait()
			p.deaths.Add(1)
		}
	}()
	t.Cleanup(func() {
		if <-done; t.Failed() {
			t.Logf("%s:\n%.20000s", p.url, &p.log)
		}
	})
	p.untilReady()
	return p
}

func (p *process) untilReady() {
	p.t.Helper()
	newParty(p.t).until("the server", func() bool {
		response, err := p.http.Get(p.url + "/readyz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
}

func (p *process) wantDeaths(most int32) {
	p.t.Helper()
	p.t.Logf("%d deaths", p.deaths.Load())
	if p.deaths.Load() > most {
		p.t.Errorf("the server died %d times, and may %d", p.deaths.Load(), most)
	}
}

func TestARoomThatCrashesItsServerIsSetAsideAndTheOthersGoOn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		program string
		script  script
		crashes int32
	}{
		{onTools, script{Ticks: endless, Step: overflow, At: 300}, 2},
		{ownMain, script{Ticks: endless, Step: overflow, At: 300}, 2},
		{smallStack, script{Ticks: endless, Step: overflow, At: 100}, 2},
		{onTools, script{Ticks: endless, Step: exit, At: 100}, 2},
		// These give no warning, and no worker tries them first.
		{ownMain, script{Ticks: endless, Step: exit, At: 100}, 4},
		{onTools, script{Ticks: 100, Results: exit}, 6},
	} {
		t.Run(fmt.Sprintf("%s, %s%s", c.program, c.script.Step, c.script.Results), func(t *testing.T) {
			t.Parallel()
			server, p := startProcess(t, c.program, 10), newParty(t)
			dial := server.dialer(transport.WebSocket)
			other, waiting := p.play(dial, script{Ticks: endless}), p.open(dial, script{Ticks: endless})
			doomed := p.play(dial, c.script)
			p.wantFault(doomed)
			p.finish(server.rig, other)
			waiting.Start()
			p.finish(server.rig, waiting)
			server.wantDeaths(c.crashes)
			server.wantLogged("a room was set aside")
			server.wantSetAside(doomed.Code(), 60)
		})
	}
}

func TestARoomDoesNotCrashNodeAfterNode(t *testing.T) {
	t.Parallel()
	nats, p := natstest.Start(t), newParty(t)
	// None is started again, so only the store can carry word of the room.
	var nodes []*process
	for range 3 {
		nodes = append(nodes, startProcess(t, onTools, 1, "--nats", nats))
	}
	firstAlive := func() *process {
		for _, node := range nodes {
			if node.deaths.Load() == 0 {
				return node
			}
		}
		return nodes[0]
	}
	dial := func(ctx context.Context, code string) (transport.Conn, error) {
		return firstAlive().dialer(transport.WebSocket)(ctx, code)
	}
	other := p.play(dial, script{Ticks: endless})
	p.wantFault(p.play(dial, script{Ticks: endless, Step: overflow, At: 100}))
	p.finish(firstAlive().rig, other)
	nodes[2].wantDeaths(0)
}

func TestAJournalThatCrashesItsRecoveryIsSetAside(t *testing.T) {
	t.Parallel()
	server, p := startProcess(t, smallStack, 10), newParty(t)
	dial := server.dialer(transport.WebSocket)
	other, doomed := p.play(dial, script{Ticks: endless}), p.play(dial, script{Ticks: endless})
	p.untilTick(doomed, 130)
	// It is as if the rules had changed under the match.
	must(t, server.current.Load().Signal(syscall.SIGSTOP))
	must(t, os.WriteFile(server.journalOf(doomed.Code()), script{Ticks: 200, Step: overflow, At: 5}.recorded(t), 0o600))
	must(t, server.current.Load().Kill())
	p.wantFault(doomed)
	p.finish(server.rig, other)
	server.wantDeaths(2)
	server.wantLogged("fatal error: stack overflow")
}

func TestKillsAloneSetNoRoomAside(t *testing.T) {
	t.Parallel()
	for _, program := range []string{onTools, ownMain} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			server, p := startProcess(t, program, 10), newParty(t)
			client := p.play(server.dialer(transport.WebSocket), script{Ticks: endless})
			p.untilTick(client, 130)
			for life := range int32(4) {
				must(t, server.current.Load().Kill())
				p.until("its death", func() bool { return server.deaths.Load() > life })
				p.until("the recovery", func() bool { return server.timesLogged("room recovered") > int(life) })
			}
			p.finish(server.rig, client)
		})
	}
}

func TestAServerWithSeveralStuckRoomsStartsAgainByItself(t *testing.T) {
	t.Parallel()
	server, p := startProcess(t, onTools, 1, "--max-step-time", "2s"), newParty(t)
	dial := server.dialer(transport.WebSocket)
	other := p.play(dial, script{Ticks: endless})
	for range 3 {
		p.play(dial, script{Ticks: endless, Step: hang, At: 5})
	}
	for _, doomed := range p.clients[1:] {
		p.wantFault(doomed)
	}
	p.until("the recovery", func() bool { return server.logged(`"room recovered" room=` + other.Code()) })
	p.finish(server.rig, other)
	server.get("/readyz").want(t, http.StatusOK)
	server.wantLogged("server_test.spin")
	server.wantDeaths(0)
}

func TestWorkersKeepUploadsAndPreviewsFromHarmingTheServer(t *testing.T) {
	t.Parallel()
	server := startProcess(t, onTools, 1, "--max-verify-time", "1m")
	for f, logged := range map[fault]string{
		overflow: "fatal error: stack overflow", exit: "exit status 3", hoard: "more than 1024 MiB of memory", panics: "the script asked for this",
	} {
		server.upload(script{Ticks: 400, Step: f, At: 300}.recorded(t)).want(t, http.StatusUnprocessableEntity, "did not verify")
		server.wantLogged(logged)
	}

	bad := server.upload(script{Ticks: 5, Preview: overflow}.recorded(t)).want(t, http.StatusCreated).body
	server.get("/previews/"+bad+".png").want(t, http.StatusNotFound)
	server.wantLogged(`"a preview was given up" replay=` + bad)
	server.get("/previews/"+server.upload(script{Ticks: 5}.recorded(t)).body+".png").want(t, http.StatusOK, "PNG")
	server.wantDeaths(0)
}

func TestAWorkerThatNeverReturnsIsStopped(t *testing.T) {
	t.Parallel()
	server := startProcess(t, onTools, 1, "--max-verify-time", "1s")
	// In the server itself, the second would be refused unseen.
	for range 2 {
		server.upload(script{Ticks: 5, Step: hang}.recorded(t)).want(t, http.StatusRequestEntityTooLarge, "longer to verify")
	}
	server.wantLogged("server_test.spin")
	server.get("/readyz").want(t, http.StatusOK)
	server.wantDeaths(0)
}

func TestASavedMatchThatNowCrashesTheRulesCostsOnlyAWorker(t *testing.T) {
	t.Parallel()
	before, p := newRig(t, harmless.configure), newParty(t)
	player := p.play(before.dialer(transport.WebSocket), script{Ticks: endless, Step: exit, At: 2})
	p.untilTick(player, 5)
	player.SaveMatch()
	save := p.result(player).Saved
	player.Close()
	before.stop()

	after, saved := startProcess(t, onTools, 1), filepath.Join("rooms", "saved"+save)
	must(t, os.CopyFS(filepath.Join(after.dir, saved), os.DirFS(filepath.Join(before.dir, saved))))
	_, err := after.dialer(transport.WebSocket)(t.Context(), save)
	wantRefusal(t, err, message.Incompatible, "It stays saved")
	after.wantLogged("exit status 3")
	after.wantDeaths(0)
}

func TestAMainOfOnesOwnCanHaveWorkers(t *testing.T) {
	t.Parallel()
	server := startProcess(t, ownWithWorkers, 1)
	server.upload(script{Ticks: 5, Step: exit}.recorded(t)).want(t, http.StatusUnprocessableEntity, "fault")
	server.upload(script{Ticks: 5}.recorded(t)).want(t, http.StatusCreated)
}

func TestAProgramThatCannotRunTwiceStillTakesUploads(t *testing.T) {
	t.Parallel()
	server := startProcess(t, onlyOnce, 1)
	server.upload(script{Ticks: 5}.recorded(t)).want(t, http.StatusCreated)
	server.wantLogged("cannot start a worker")
	server.wantLogged("it is running already")
}

func TestWhatAProgramDoesBesideAJobIsNoFaultOfTheJob(t *testing.T) {
	t.Parallel()
	for program, inWorkers := range map[string]bool{talkative: true, diesLater: false} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			server := startProcess(t, program, 1)
			id := server.upload(script{Ticks: 5, Step: exit, Preview: exit}.recorded(t)).want(t, http.StatusCreated).body
			server.get("/previews/"+id+".png").want(t, http.StatusOK, "PNG")
			if !inWorkers {
				server.wantLogged("its port is in use")
			} else if server.logged("cannot start a worker") {
				t.Error("the jobs ran in the server")
			}
		})
	}
}

func TestWithNoWorkersAReplayOverflowsTheStackOnce(t *testing.T) {
	t.Parallel()
	server, p := startProcess(t, ownMain, 10), newParty(t)
	other := p.play(server.dialer(transport.WebSocket), script{Ticks: endless})
	p.untilTick(other, 70)
	path := "/previews/" + server.upload(script{Ticks: 5, Preview: overflow}.recorded(t)).body + ".png"
	go func() {
		if response, err := server.http.Get(server.url + path); err == nil {
			_ = response.Body.Close()
		}
	}()
	p.until("the crash", func() bool { return server.deaths.Load() > 0 })
	server.untilReady()
	server.get(path).want(t, http.StatusNotFound)
	p.finish(server.rig, other)
	server.wantDeaths(1)
}
