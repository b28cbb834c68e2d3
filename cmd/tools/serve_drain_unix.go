//go:build unix

package tools

import (
	"os"
	"os/signal"
	"syscall"
)

// drainSignal gives each request to drain, for as long as that takes.
func drainSignal() (requests chan os.Signal, forget func()) {
	requests = make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGUSR1)
	return requests, func() { signal.Stop(requests) }
}
