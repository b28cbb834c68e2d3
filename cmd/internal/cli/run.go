// Package cli is what Retick's commands share: exit status, output that is safe on a terminal, and progress bars.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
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

// Run executes a command line and returns its exit status. An error from a command's RunE is a failure unless it is
// marked by [Usage]; one from flags or arguments is wrong usage. The first interrupt cancels the command's context,
// and a second ends the process.
func Run(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	started := false
	prepare(root, &started)
	root.SilenceErrors, root.SilenceUsage = true, true
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return ExitOK
	case errors.Is(err, ErrReported):
		return ExitFailed
	case !started:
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
