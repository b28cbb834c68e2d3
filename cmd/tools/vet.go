//go:build !retick_release

package tools

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/gate/vet"
)

func vetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vet [PACKAGES]",
		Short: "Find what could make a game's rules non-deterministic",
		Long: "Follow the functions given to core.NewGame or core.NewLoadedGame in PACKAGES (./... by default), into any\n" +
			"package, and report map order, addresses, clocks, randomness, goroutines, writes outside the state,\n" +
			"floats that can differ, and I/O.\n\n" +
			"Waive a line with the comment //retick:allow REASON, or a kind of finding in a library with\n" +
			"//retick:allow kind=KIND package=PATH REASON. Each finding ends with its kind.",
		Example: "  vet ./rules/...",
	}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		if len(patterns) == 0 {
			patterns = []string{"./..."}
		}
		report, err := vet.Check(cmd.Context(), "", patterns...)
		if err != nil {
			return err
		}
		if !*asJSON {
			printVetReport(cmd, report)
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

func printVetReport(cmd *cobra.Command, report *vet.Report) {
	here, _ := os.Getwd()
	for _, finding := range report.Findings {
		finding.File = cli.Text(strings.TrimPrefix(finding.File, here+string(filepath.Separator)))
		cli.Printf(cmd, "%v\n", finding)
	}
	verdict := "ok"
	if !report.OK {
		verdict = "FAIL"
	}
	cli.Printf(cmd, "%s: %s and %s in %s of %s\n", verdict, cli.Counted(len(report.Findings), "finding"),
		cli.Counted(report.Waivers, "waiver"), cli.Counted(len(report.Functions), "function"), cli.Counted(report.Games, "game"))
}
