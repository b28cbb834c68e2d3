//go:build retick_release

package tools

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
)

// checkCommands only say why they are not there.
func checkCommands(Config) (commands []*cobra.Command) {
	for _, name := range []string{"vet", "gate", "soak"} {
		commands = append(commands, &cobra.Command{
			Use: name, Hidden: true, DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return cli.Usage(fmt.Errorf("this program was built with -tags retick_release, which leaves out %s", name))
			},
		})
	}
	return commands
}

func serveGoVet() {}
