//go:build !retick_release

package tools

import (
	"github.com/spf13/cobra"

	"github.com/retick/retick/gate/vet"
)

func checkCommands(config Config) []*cobra.Command {
	return []*cobra.Command{vetCommand(), gateCommand(config), soakCommand(config)}
}

func serveGoVet() { vet.ServeGoVet() }
