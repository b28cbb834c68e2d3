package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/retick/retick/transport/server"
)

var errStuck = errors.New("the server stopped because the game's code is stuck")

// startsAgain reports whether running this program with its own arguments leads to the same command. It does not in a
// test, or in a program that makes up its arguments.
func startsAgain(cmd *cobra.Command) bool {
	found, _, err := cmd.Root().Find(os.Args[1:])
	return err == nil && found == cmd
}

// runServer returns errStuck, with every other room saved, once it is best to start again. A server that cannot do so
// serves on, and fails its health checks.
func runServer(cmd *cobra.Command, s *server.Server, flags *serveFlags) error {
	ctx, stop := context.WithCancelCause(context.WithoutCancel(cmd.Context()))
	defer stop(nil)
	go func() {
		awaitStop(ctx, cmd, s.Drain, flags)
		stop(nil)
	}()
	if runtime.GOOS != "windows" && startsAgain(cmd) {
		go func() {
			select {
			case <-s.Stuck():
				stop(errStuck)
			case <-ctx.Done():
			}
		}()
	}
	err := s.Run(ctx)
	if errors.Is(context.Cause(ctx), errStuck) && cmd.Context().Err() == nil {
		return errors.Join(errStuck, err)
	}
	return err
}

// restart replaces the process and keeps its id, so that it needs no supervisor and surprises none.
func restart(cmd *cobra.Command, why error) error {
	cmd.PrintErrf("%v; starting again\n", why)
	program, err := os.Executable()
	if err == nil {
		err = syscall.Exec(program, os.Args, os.Environ())
	}
	return fmt.Errorf("cannot start again: %w", err)
}
