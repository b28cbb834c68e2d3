package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/site"
)

const pagesFlag = "pages"

func pagesCommand(config Config) *cobra.Command {
	return &cobra.Command{
		Use:   "pages DIR",
		Short: "Write the pages and the compiled client to a folder",
		Long: "Write all that a browser loads to DIR, replacing files of the same names. With `serve --pages DIR`, a server\n" +
			"then needs neither Go nor the game's source.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return cli.Usage(errors.New("DIR is empty"))
			}
			pages, err := buildPages(cmd, config, args[0])
			if err != nil {
				return err
			}
			return fs.WalkDir(pages, ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil {
					return err
				}
				path := filepath.Join(args[0], name)
				if entry.IsDir() {
					return os.MkdirAll(path, 0o755)
				}
				data, err := fs.ReadFile(pages, name)
				if err != nil {
					return err
				}
				return cli.WriteOutput(cmd, path, data)
			})
		},
	}
}

// servedPages returns what the serve command gives to browsers.
func servedPages(cmd *cobra.Command, config Config) (fs.FS, error) {
	if flag := cmd.Flag(pagesFlag); flag.Changed {
		dir := flag.Value.String()
		if _, err := os.Stat(filepath.Join(dir, "index.html")); err != nil || dir == "" {
			return nil, fmt.Errorf("--pages: there is no index.html in %q", dir)
		}
		return os.DirFS(dir), nil
	}
	if config.Serve.Client == "" {
		return config.Serve.Pages, nil
	}
	return buildPages(cmd, config, "")
}

func buildPages(cmd *cobra.Command, config Config, output string) (fs.FS, error) {
	programs := map[string]string{site.ClientFile: config.Serve.Client}
	maps.Copy(programs, config.Serve.Programs)
	pages, err := site.Build(cmd.Context(), site.Options{
		Title: cmp.Or(config.Serve.Title, config.Rules.Name), Pages: config.Serve.Pages, Programs: programs,
		BuildFlags: config.Serve.BuildFlags, Output: output, Notices: cmd.ErrOrStderr(),
	})
	if failed, ok := errors.AsType[*site.CompileError](err); ok {
		for line := range strings.SplitSeq(failed.Error(), "\n") {
			cmd.PrintErrln(cli.Text(strings.ReplaceAll(line, "\t", "    ")))
		}
		return nil, cli.ErrReported
	}
	elsewhere := fmt.Sprintf("or run `%s pages DIR` on a machine that has both Go and the source, and serve with --pages DIR", cmd.Root().Name())
	switch {
	case errors.Is(err, site.ErrNoToolchain):
		err = fmt.Errorf("%w: install Go from https://go.dev/dl/, %s", err, elsewhere)
	case errors.Is(err, site.ErrNoSource):
		err = fmt.Errorf("%w: start it inside its module, %s", err, elsewhere)
	}
	return pages, err
}
