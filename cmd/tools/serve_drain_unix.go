//go:build unix

package tools

import (
	"os"
	"os/signal"
	"syscall"
)

// drainSignal holds a request to drain until it is read.
func drainSignal() (requests chan os.Signal, forget func()) {
	requests = make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGUSR1)
	return requests, func() { signal.Stop(requests) }
}
