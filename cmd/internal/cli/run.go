// Package cli is what Retick's commands share: exit status, output that is safe on a terminal, and progress bars.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	ExitOK     = 0
	ExitFailed = 1 // a check failed or a file is bad
	ExitUsage  = 2
)

// ErrReported fails a command that has already said why.
var ErrReported = errors.New("failed")

type usageError struct{ error }

// Usage marks an error from a command as wrong usage.
func Usage(err error) error { return usageError{err} }

var errInterrupted = errors.New("interrupted")

// running is the context of the command that [Run] executes.
type running struct {
	context.Context
	// watched says that the command looks out for an interrupt, and so may have something to tidy up after one.
	watched atomic.Bool
	// unprinted is the first error of [Printf].
	unprinted atomic.Pointer[error]
}

func (r *running) Done() <-chan struct{} {
	r.watched.Store(true)
	return r.Context.Done()
}

func (r *running) Err() error {
	r.watched.Store(true)
	return r.Context.Err()
}

// Run executes a command line and returns its exit status. An error from a command's RunE is a failure unless it is
// marked by [Usage]; one from flags or arguments is wrong usage. An interrupt ends the process, unless the command has
// looked at its context: then the first cancels that, and a second ends the process.
func Run(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	run := &running{Context: ctx}
	defer context.AfterFunc(ctx, func() {
		stop()
		if !run.watched.Load() {
			Complain(root, errInterrupted)
			os.Exit(ExitFailed)
		}
	})()

	started := false
	prepare(root, &started)
	root.SilenceErrors, root.SilenceUsage = true, true
	cmd, err := root.ExecuteContextC(run)
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || !run.watched.Load()) {
		err = errInterrupted
	}
	if unprinted := run.unprinted.Load(); unprinted != nil {
		err = cmp.Or(err, fmt.Errorf("cannot print: %w", *unprinted))
	}
	switch {
	case err == nil:
		return ExitOK
	case errors.Is(err, ErrReported):
		return ExitFailed
	case !started && !errors.As(err, new(*os.PathError)):
		// Cobra's own messages are laid out in lines.
		cmd.PrintErrf("%s: %v\n", root.Name(), err)
	default:
		Complain(cmd, err)
		if !errors.As(err, new(usageError)) {
			return ExitFailed
		}
	}
	cmd.PrintErrf("See '%s --help'.\n", cmd.CommandPath())
	return ExitUsage
}

// prepare makes every command note that it got past its flags, and makes a group refuse an unknown subcommand.
func prepare(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	} else if cmd.HasParent() && cmd.Run == nil {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, sub := range cmd.Commands() {
		prepare(sub, started)
	}
}
