package tools

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/site"
	"github.com/retick/retick/transport/server"
)

// watchedStopTime is how long a server of the loop has to save its rooms. Rules that never return may keep it from that.
const watchedStopTime = 5 * time.Second

// watch is the author's loop. It compiles the game, runs it as a server with the same arguments, and does both again
// whenever the source changes. Source that does not compile leaves the last server running.
func watch(cmd *cobra.Command, game Config, flags *serveFlags) error {
	if !startsAgain(cmd) {
		return cli.Usage(errors.New("--watch starts the program again with its own arguments, which do not lead to serve"))
	}
	ctx := cmd.Context()
	address, err := settledAddress(flags.address())
	if err != nil {
		return err
	}
	loop, err := site.OpenLoop(ctx, siteOptions(cmd, game))
	if errors.Is(err, site.ErrNoToolchain) || errors.Is(err, site.ErrNoSource) {
		return errors.New("--watch needs Go on PATH and the game's source: start it inside its module")
	} else if err != nil {
		return err
	}
	defer loop.Close()
	cmd.PrintErrln("Compiling the server and the client. The first time takes up to a minute.")
	stop := func() {}
	defer func() { stop() }()
	for failing, first := false, true; ; first = false {
		began := time.Now()
		changed, err := loop.Compile(ctx)
		failed, isCompileError := errors.AsType[*site.CompileError](err)
		switch {
		case ctx.Err() != nil:
			return nil
		case isCompileError:
			printCompileError(cmd, failed)
		case err != nil:
			return err
		case changed || failing:
			stop()
			if !first {
				cmd.PrintErrf("Compiled again in %.1f s.\n", time.Since(began).Seconds())
			}
			if stop, err = startWatched(cmd, loop, address); err != nil {
				return err
			}
		}
		if failing = isCompileError; loop.Wait(ctx) != nil {
			return nil
		}
	}
}

// settledAddress picks a port for port 0 once, so that the pages find each server of the loop.
func settledAddress(address string) (string, error) {
	sockets, err := server.Listen(address)
	if err != nil {
		return "", err
	}
	host, _, err := net.SplitHostPort(address)
	return net.JoinHostPort(host, strconv.Itoa(sockets.Port())), errors.Join(err, sockets.Close())
}

func startWatched(cmd *cobra.Command, loop *site.Loop, address string) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	child := exec.CommandContext(ctx, loop.Server, append(os.Args[1:len(os.Args):len(os.Args)], "--listen", address)...)
	child.Env = append(os.Environ(), watchedVariable+"="+loop.Compiled)
	child.Stdout, child.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
	stdin, err := child.StdinPipe()
	if err == nil {
		child.Cancel, child.WaitDelay = stdin.Close, watchedStopTime
		err = child.Start()
	}
	if err != nil {
		cancel()
		return func() {}, fmt.Errorf("cannot start the server: %w", err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := child.Wait(); err != nil && ctx.Err() == nil && cmd.Context().Err() == nil {
			cmd.PrintErrf("The server has stopped (%v). It starts again when the source changes.\n", err)
		}
	}()
	return func() {
		cancel()
		<-ended
	}, nil
}
