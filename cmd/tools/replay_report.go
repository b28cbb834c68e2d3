package tools

import (
	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
)

// endReport ends a command that has gone through several things, and has already complained of each that is bad.
func endReport[Report any](cmd *cobra.Command, asJSON bool, report Report, ok bool) (err error) {
	if asJSON {
		err = cli.PrintJSON(cmd, report)
	}
	if err == nil && !ok {
		return cli.ErrReported
	}
	return err
}
