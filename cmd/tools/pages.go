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
	"github.com/retick/retick/gate/program"
	"github.com/retick/retick/replay/preview"
)

const (
	pagesFlag = "pages"
	// watchedVariable is set in a server that serve --watch has started, to the folder of its programs.
	watchedVariable = "RETICK_WATCHED"
)

// servedPages returns what the serve command gives to browsers.
func servedPages(cmd *cobra.Command, config Config) (fs.FS, error) {
	pages, kinship, err := findPages(cmd, config)
	switch {
	case err != nil || pages == nil || kinship == site.Same:
		return pages, err
	case kinship == site.Different:
		return nil, stalePages(cmd, "they were compiled from other source")
	default:
		return pages, checkPages(cmd, config, pages)
	}
}

func findPages(cmd *cobra.Command, config Config) (fs.FS, site.Kinship, error) {
	pages, options := config.Serve.Pages, siteOptions(cmd, config)
	switch flag := cmd.Flag(pagesFlag); {
	case flag.Changed:
		dir := flag.Value.String()
		if _, err := os.Stat(filepath.Join(dir, "index.html")); err != nil || dir == "" {
			return nil, site.Unknown, fmt.Errorf("--pages: there is no index.html in %q", dir)
		}
		pages = os.DirFS(dir)
	case config.Serve.Client != "":
		built, err := buildPages(cmd, config, "")
		if err != nil {
			return nil, site.Unknown, err
		}
		return built, built.Kinship, nil
	case pages == nil:
		// A game with no pages has never needed Go or its source to be served.
		rules, err := site.RulesAlone(cmd.Context(), options)
		if err != nil {
			return nil, site.Unknown, cmd.Context().Err()
		}
		return rules, rules.Kinship, nil
	}
	return pages, site.CompareRules(cmd.Context(), options, pages), nil
}

func siteOptions(cmd *cobra.Command, config Config) site.Options {
	options := site.Options{
		Title: cmp.Or(config.Serve.Title, config.Rules.Name), Pages: config.Serve.Pages, BuildFlags: config.Serve.BuildFlags,
		Runner: cmp.Or(config.Gate.Runner, "."), Preview: previewName(config.Serve.Preview),
		Compiled: os.Getenv(watchedVariable), Notices: cmd.ErrOrStderr(),
	}
	if config.Serve.Client != "" {
		options.Programs = map[string]string{site.ClientFile: config.Serve.Client}
		maps.Copy(options.Programs, config.Serve.Programs)
	}
	return options
}

// previewName returns a preview function as [program.Kept] has it.
func previewName(preview preview.Func) string {
	if preview == nil {
		return ""
	}
	// A dot in the last part of the path is escaped, so the first one there begins the name.
	symbol := runtime.FuncForPC(reflect.ValueOf(preview).Pointer()).Name()
	pkg, name, _ := strings.Cut(path.Base(symbol), ".")
	if pkg == "main" || !token.IsIdentifier(name) || !token.IsExported(name) {
		return program.PreviewInMain
	}
	return strings.ReplaceAll(symbol, "%2e", ".")
}

// printCompileError keeps the compiler's lines.
func printCompileError(cmd *cobra.Command, failed *site.CompileError) {
	for line := range strings.SplitSeq(failed.Error(), "\n") {
		cmd.PrintErrln(cli.Text(strings.ReplaceAll(line, "\t", "    ")))
	}
}

func buildPages(cmd *cobra.Command, config Config, output string) (*site.Site, error) {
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
