package tools

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// defaultDrainTime ends a drain that was asked for by a signal, since a game may have matches that never end.
const defaultDrainTime = time.Hour

// awaitStop returns when the server should save its rooms and stop, or once it is no longer running.
func awaitStop(running context.Context, cmd *cobra.Command, drain func(context.Context) error, flags *serveFlags) {
	told, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	defer context.AfterFunc(running, cancel)()
	if flags.watch {
		// The loop closes it to stop this server, which so never outlives the loop.
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // An error is as good as the end.
			cancel()
		}()
	}
	waiting, limit := running, flags.drain
	select {
	case <-told.Done():
	case <-flags.drainAsked:
		// With no --drain, an interrupt still stops the server at once.
		if limit == 0 {
			waiting, limit = told, defaultDrainTime
		}
	}
	if limit == 0 || running.Err() != nil {
		return
	}
	limited, cancel := context.WithTimeout(waiting, limit)
	defer cancel()
	if errors.Is(drain(limited), context.DeadlineExceeded) {
		cmd.PrintErrf("Matches are still running after %v. They are saved for the next server.\n", limit)
	}
}
