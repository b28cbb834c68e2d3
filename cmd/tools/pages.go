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

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/site"
	"github.com/retick/retick/transport/server"
)

const (
	pagesFlag = "pages"
	// watchedVariable is set in a server that serve --watch has started, to the folder of its programs.
	watchedVariable = "RETICK_WATCHED"
)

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
