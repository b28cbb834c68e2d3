package tools

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/jsonreplay"
)

func exportCommand(rules *core.Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export FILE",
		Short: "Print a replay as JSON that you can read and edit",
		Args:  cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write to this file instead")
	cmd.Flags().Bool("json", true, "the output is JSON with or without this")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cli.KeepInput(args[0], *output); err != nil {
			return err
		}
		parsed, err := cli.ReadReplay(args[0])
		if err != nil {
			return err
		}
		err = cli.StreamOutput(cmd, *output, func(out io.Writer) error {
			return cli.InFile(args[0], jsonreplay.Write(out, rules, parsed))
		})
		if err != nil {
			return err
		}
		return cli.InFile(args[0], parsed.CheckComplete())
	}
	return cmd
}

type importReport struct {
	Ticks    core.Tick `json:"ticks"`
	Checksum string    `json:"checksum"`
	// Unused is the number of frames that came after the rules had ended the match.
	Unused core.Tick `json:"unused_ticks"`
}

func importCommand(rules *core.Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE.json -o FILE",
		Short: "Run the match that a JSON file describes, and record it",
		Long: "Run the match that a JSON file describes, in the form that export prints, and record it with fresh checksums.\n" +
			"Give - to read standard input.",
		Args: cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "the replay file to write (required)")
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output == "" || *output == "-" {
			return cli.Usage(errors.New("name the replay file to write with -o"))
		}
		if err := cli.KeepInput(args[0], *output); err != nil {
			return err
		}
		source := cmd.InOrStdin()
		if args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			source = file
		}
		imported, err := jsonreplay.Import(rules, source)
		if err != nil {
			return cli.InFile(args[0], err)
		}
		if err := cli.WriteOutput(cmd, *output, imported.File); err != nil {
			return err
		}
		report := importReport{imported.Match.Tick(), cli.Checksum(imported.Match.Checksum()), imported.Unused}
		if *asJSON {
			return cli.PrintJSON(cmd, report)
		}
		cli.Printf(cmd, "%s: %d ticks, checksum %s\n", cli.Text(*output), report.Ticks, report.Checksum)
		if report.Unused > 0 {
			cli.Printf(cmd, "the match ended there, so the last %d ticks of input were not used\n", report.Unused)
		}
		return nil
	}
	return cmd
}
