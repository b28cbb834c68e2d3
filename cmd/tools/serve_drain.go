package tools

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/transport/server"
)

// awaitStop returns when the server should save its rooms and stop, or once it is no longer running.
func awaitStop(running context.Context, cmd *cobra.Command, s *server.Server, flags *serveFlags) {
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
	drain, forget := drainSignal()
	defer forget()
	select {
	case <-told.Done():
	case <-drain:
		if s.Drain(told) == nil {
			return
		}
	}
	if flags.drain > 0 && running.Err() == nil {
		limited, cancel := context.WithTimeout(running, flags.drain)
		defer cancel()
		if s.Drain(limited) != nil && running.Err() == nil {
			cmd.PrintErrf("Matches are still running after %v. They are saved for the next server.\n", flags.drain)
		}
	}
}
