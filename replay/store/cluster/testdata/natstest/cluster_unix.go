//go:build unix

package natstest

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// specVariable makes the test binary a NATS server, so that a test has a real process to kill and to freeze.
const specVariable = "RETICK_TEST_NATS"

type spec struct {
	Name, Dir       string
	Port, RoutePort int
	// Routes are through proxies. Advertised leads nowhere, so that the servers find no way round them.
	Routes     []string
	Advertised string
}

func init() {
	text := os.Getenv(specVariable)
	if text == "" {
		return
	}
	var s spec
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		panic(err)
	}
	options := &server.Options{ServerName: s.Name, Host: "127.0.0.1", Port: s.Port, JetStream: true, StoreDir: s.Dir, NoLog: true, NoSigs: true}
	if len(s.Routes) > 0 {
		options.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: s.RoutePort, Advertise: s.Advertised, NoAdvertise: true}
		options.Routes = server.RoutesFromStr(strings.Join(s.Routes, ","))
	}
	nats, err := server.NewServer(options)
	if err != nil {
		panic(err)
	}
	nats.Start()
	_, _ = io.Copy(io.Discard, os.Stdin) // It ends with the test, however that does.
	os.Exit(0)
}

// Cluster is NATS servers in processes of their own. Any goroutine may use it.
type Cluster struct {
	t       testing.TB
	mu      sync.Mutex
	members []*member
}

type member struct {
	spec
	// routes are the proxies on its routes, both those that it dials and those that it is dialled on.
	routes       []*Proxy
	process      *exec.Cmd
	dead, frozen int
}

// StartCluster serves until the test ends. The servers may not have a leader yet.
func StartCluster(t testing.TB, servers int) *Cluster {
	c := &Cluster{t: t}
	nowhere := NewProxy(t, loopback(freePort()))
	nowhere.Sever()
	for i := range servers {
		c.members = append(c.members, &member{spec: spec{
			Name: fmt.Sprint("n", i), Dir: t.TempDir(), Port: freePort(), RoutePort: freePort(), Advertised: nowhere.Address,
		}})
	}
	for _, from := range c.members {
		for _, to := range c.members {
			if from != to {
				proxy := NewProxy(t, loopback(to.RoutePort))
				from.Routes = append(from.Routes, "nats://"+proxy.Address)
				from.routes, to.routes = append(from.routes, proxy), append(to.routes, proxy)
			}
		}
	}
	t.Cleanup(func() {
		for i := range c.members {
			c.Kill(i)
		}
	})
	for _, m := range c.members {
		c.start(m)
	}
	return c
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// freePort is below those that the system hands out, so that no client is given it while its server is dead.
func freePort() int {
	for {
		port := 10_000 + rand.IntN(10_000)
		if listener, err := net.Listen("tcp", loopback(port)); err == nil {
			_ = listener.Close()
			return port
		}
	}
}

func (c *Cluster) start(m *member) {
	text, err := json.Marshal(m.spec)
	m.process = exec.Command(os.Args[0])
	m.process.Env, m.process.Stderr = append(os.Environ(), specVariable+"="+string(text)), os.Stderr
	if err == nil {
		_, err = m.process.StdinPipe()
	}
	if err == nil {
		err = m.process.Start()
	}
	for deadline := time.Now().Add(time.Minute); err == nil; time.Sleep(20 * time.Millisecond) {
		conn, refused := net.Dial("tcp", loopback(m.Port))
		if refused == nil {
			_ = conn.Close()
			return
		}
		if time.Now().After(deadline) {
			err = refused
		}
	}
	panic(fmt.Errorf("nats-server did not start: %w", err))
}

// Servers is how many there are.
func (c *Cluster) Servers() int { return len(c.members) }

// Address is where a server takes clients.
func (c *Cluster) Address(server int) string { return loopback(c.members[server].Port) }

func (c *Cluster) with(server int, do func(*member)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do(c.members[server])
}

// Kill sends SIGKILL. Healing starts the server again on its data.
func (c *Cluster) Kill(server int) (heal func()) {
	c.with(server, func(m *member) {
		if m.dead++; m.dead == 1 {
			_ = m.process.Process.Kill()
			_ = m.process.Wait()
		}
	})
	return func() {
		c.with(server, func(m *member) {
			if m.dead--; m.dead == 0 {
				c.start(m)
			}
		})
	}
}

// Freeze sends SIGSTOP, and healing SIGCONT.
func (c *Cluster) Freeze(server int) (heal func()) {
	c.with(server, func(m *member) {
		m.frozen++
		_ = m.process.Process.Signal(syscall.SIGSTOP) // It may be dead.
	})
	return func() {
		c.with(server, func(m *member) {
			if m.frozen--; m.frozen == 0 {
				_ = m.process.Process.Signal(syscall.SIGCONT)
			}
		})
	}
}

// Isolate cuts a server off from the others, one way or both. Its clients still reach it.
func (c *Cluster) Isolate(server int, bothWays bool) (heal func()) {
	var heals []func()
	for _, proxy := range c.members[server].routes {
		heals = append(heals, proxy.Cut(true, bothWays))
	}
	return func() {
		for _, heal := range heals {
			heal()
		}
	}
}

// Empty restarts every server with no data.
func (c *Cluster) Empty() {
	for server := range c.members {
		defer c.Kill(server)()
	}
	for _, m := range c.members {
		if err := os.RemoveAll(m.Dir); err != nil {
			c.t.Error(err)
		}
	}
}
