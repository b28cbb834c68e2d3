package tools

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/site"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/transport/server"
)

const (
	pagesFlag = "pages"
	// watchedVariable is set in a server that serve --watch has started, to the folder of its programs.
	watchedVariable = "RETICK_WATCHED"
)

func pagesCommand(config Config) *cobra.Command {
	return &cobra.Command{
		Use:   "pages DIR",
		Short: "Write the pages and the compiled client to a folder",
		Long: "Write all that a browser loads to DIR, replacing files of the same names. With `serve --pages DIR`, a server\n" +
			"then needs neither Go nor the game's source. The rules are written too, for the server to keep.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return cli.Usage(errors.New("DIR is empty"))
			}
			pages, err := buildPages(cmd, config, args[0])
			if err != nil {
				return err
			}
			id, err := builds.IDOf(pages)
			if err != nil {
				return err
			}
			// Rules that an earlier build left there would give this one its name.
			if err := os.Remove(filepath.Join(args[0], builds.RulesFile)); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
				return err
			}
			return fs.WalkDir(pages, ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil {
					return err
				}
				target := filepath.Join(args[0], name)
				if entry.IsDir() {
					return os.MkdirAll(target, 0o755)
				}
				data, err := fs.ReadFile(pages, name)
				if err != nil {
					return err
				}
				// A page that is hosted elsewhere has no server to tell it its build.
				if name == "index.html" || name == "pad.html" {
					data = builds.Stamp(data, id)
				}
				return cli.WriteOutput(cmd, target, data)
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
	if config.Serve.Client != "" {
		return buildPages(cmd, config, "")
	}
	if config.Serve.Pages != nil {
		return config.Serve.Pages, nil
	}
	// A game with no pages has never needed Go or its source to be served.
	rules, err := site.RulesAlone(cmd.Context(), siteOptions(cmd, config))
	if err != nil {
		return nil, cmd.Context().Err()
	}
	return rules, nil
}

func siteOptions(cmd *cobra.Command, config Config) site.Options {
	options := site.Options{
		Title: cmp.Or(config.Serve.Title, config.Rules.Name), Pages: config.Serve.Pages, BuildFlags: config.Serve.BuildFlags,
		Runner: cmp.Or(config.Gate.Runner, "."), Preview: importableName(config.Serve.Preview),
		Compiled: os.Getenv(watchedVariable), Notices: cmd.ErrOrStderr(),
	}
	if config.Serve.Client != "" {
		options.Programs = map[string]string{site.ClientFile: config.Serve.Client}
		maps.Copy(options.Programs, config.Serve.Programs)
	}
	return options
}

// importableName returns IMPORTPATH.Name for an exported function outside package main, and otherwise "".
func importableName(preview server.PreviewFunc) string {
	if preview == nil {
		return ""
	}
	// A dot in the last part of the path is escaped, so the first one there begins the name.
	symbol := runtime.FuncForPC(reflect.ValueOf(preview).Pointer()).Name()
	pkg, name, _ := strings.Cut(path.Base(symbol), ".")
	if pkg == "main" || !token.IsIdentifier(name) || !token.IsExported(name) {
		return ""
	}
	return strings.ReplaceAll(symbol, "%2e", ".")
}

// printCompileError keeps the compiler's lines.
func printCompileError(cmd *cobra.Command, failed *site.CompileError) {
	for line := range strings.SplitSeq(failed.Error(), "\n") {
		cmd.PrintErrln(cli.Text(strings.ReplaceAll(line, "\t", "    ")))
	}
}

func buildPages(cmd *cobra.Command, config Config, output string) (fs.FS, error) {
	options := siteOptions(cmd, config)
	options.Output = output
	pages, err := site.Build(cmd.Context(), options)
	if failed, ok := errors.AsType[*site.CompileError](err); ok {
		printCompileError(cmd, failed)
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
