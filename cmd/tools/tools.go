package tools

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
)

// Config describes a game to the commands. Only Rules is required.
type Config struct {
	Rules *core.Rules
	// Name is the program's name. It defaults to the game's.
	Name string

	Serve ServeConfig
	Gate  GateConfig
	Soak  SoakConfig
	// ReplayCommands are the game's own additions to the replay command.
	ReplayCommands []*cobra.Command
}

// Main runs the command line and exits. The program is also a tool for go vet -vettool.
func Main(config Config) {
	serveGoVet()
	os.Exit(Run(Command(config)))
}

// Command returns the command line, for a game that adds commands of its own before it calls [Run].
// A build with -tags retick_release has no gate, vet or soak, and is much smaller.
func Command(config Config) *cobra.Command {
	root := &cobra.Command{
		Use:   cmp.Or(config.Name, config.Rules.Name),
		Short: "Serve, replay and check " + config.Rules.Name,
	}
	root.AddCommand(serveCommand(config), replayCommand(config), buildsCommand(config))
	root.AddCommand(checkCommands(config)...)
	if config.Serve.Boards != nil {
		root.AddCommand(boardsCommand(config))
	}
	if config.Serve.Client != "" {
		root.AddCommand(pagesCommand(config))
	}
	return root
}

// Run executes a command line and returns its exit status: 0 if all is well, 1 if a check failed or a file is bad,
// and 2 for wrong usage.
func Run(root *cobra.Command) int { return cli.Run(root) }
