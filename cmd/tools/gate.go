//go:build !retick_release

package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/gate"
)

func gateCommand(config Config) *cobra.Command {
	fixtures := cmp.Or(config.Gate.Fixtures, "fixtures")
	cmd := &cobra.Command{
		Use:   "gate [PATH...]",
		Short: "Check that every build computes the recorded checksums",
		Long: "Compile the game for each target, rerun the replays in PATH (" + fixtures + " by default) on each, and compare\n" +
			"every checksum with the recorded one. A mismatch is narrowed to its first tick and fields.\n\n" +
			"The targets are " + strings.Join(gate.Targets(), ", ") + ".\n" +
			"One whose tools are missing is reported as unavailable, and fails the gate if --targets asks for it.",
	}
	options := gate.Options{Runner: cmp.Or(config.Gate.Runner, mainPackage())}
	cmd.Flags().StringSliceVar(&options.Targets, "targets", nil, "the `names` of the targets that must pass, or all (default: those that can run here)")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", gate.DefaultTimeout, "the longest that one replay may take on one target")
	cmd.Flags().BoolVar(&options.Sync, "sync", false, "also run the sync test: rewind and step again on every tick")
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if cmd.Flags().Changed("targets") && len(options.Targets) == 0 {
			return cli.Usage(errors.New("--targets names no target"))
		}
		if options.Timeout <= 0 {
			return cli.Usage(errors.New("--timeout must be more than zero"))
		}
		if options.Paths = paths; len(paths) == 0 {
			options.Paths = []string{fixtures}
			if _, err := os.Stat(fixtures); errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("there is no folder %s here: name some replays, or make it and record one with: %s soak -o %s",
					fixtures, cmd.Root().Name(), filepath.Join(fixtures, "soak.rtk"))
			}
		}
		report, err := runGate(cmd.Context(), options)
		if err != nil {
			return err
		}
		for _, bad := range report.BadFiles {
			cli.Complain(cmd, cli.InFile(bad.File, errors.New(bad.Cause)))
		}
		if !*asJSON {
			printGateReport(cmd, report)
		} else if err := cli.PrintJSON(cmd, report); err != nil {
			return err
		}
		if !report.OK {
			return cli.ErrReported
		}
		return nil
	}
	return cmd
}

// mainPackage is the running program's import path. One built from a list of files has none.
func mainPackage() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "command-line-arguments" {
		return info.Path
	}
	return ""
}

func runGate(ctx context.Context, options gate.Options) (*gate.Report, error) {
	const steps = 1000
	bar := cli.Progress("building and rerunning", steps)
	defer func() { _ = bar.Finish() }()
	_ = bar.RenderBlank()
	options.Progress = func(done, total int) { _ = bar.Set(done * steps / total) }
	report, err := gate.Run(ctx, options)
	if errors.Is(err, gate.ErrUnknownTarget) {
		err = cli.Usage(err)
	}
	return report, err
}

// printGateReport leaves out the bad files, which go to standard error.
func printGateReport(cmd *cobra.Command, report *gate.Report) {
	for _, line := range report.Lines()[len(report.BadFiles):] {
		cli.Printf(cmd, "%s\n", cli.Text(line))
	}
}
