// Package natstest runs a real NATS server, with JetStream, inside a test.
package natstest

import (
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Start serves on a loopback port until the test ends, and returns the URL.
func Start(t testing.TB) string {
	t.Helper()
	return StartOn(t, t.TempDir())
}

// StartOn is Start with the data in a folder.
func StartOn(t testing.TB, dir string) string {
	url, stop := serve(dir)
	t.Cleanup(stop)
	return url
}

// Serve is Start for an example. It panics if it cannot serve.
func Serve() (url string, stop func()) {
	dir, err := os.MkdirTemp("", "natstest")
	if err != nil {
		panic(err)
	}
	url, shutDown := serve(dir)
	return url, func() {
		shutDown()
		_ = os.RemoveAll(dir)
	}
}

func serve(dir string) (url string, stop func()) {
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoLog: true, NoSigs: true,
	})
	if err != nil {
		panic(err)
	}
	s.Start()
	if !s.ReadyForConnections(time.Minute) {
		panic("nats-server did not start")
	}
	return s.ClientURL(), func() {
		s.Shutdown()
		s.WaitForShutdown()
	}
}
