// Package site gathers the files that a game's server gives to browsers: the game's own pages, its programs compiled
// to WebAssembly from its module, and a default page that loads them.
package site

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/andybalholm/brotli"

	"github.com/retick/retick/replay/builds"
)

// ClientFile is the program that the default page loads.
const ClientFile = "game.wasm"

//go:embed page
var defaultPage embed.FS

// Options says what a site is made of.
type Options struct {
	// Title heads the default page.
	Title string
	// Pages, if set, are the game's own files. They replace default files of the same names. If ClientFile is among
	// them they are a finished build, whose programs are compiled again only if its rules prove to be old. NAME.br alone stands for NAME too.
	Pages fs.FS
	// Programs maps file names to main packages: import paths, or folders relative to Dir.
	Programs map[string]string
	// Runner, if set, is the package from which the rules are compiled for a server to keep: a runner, or one that
	// imports the game. Preview is as [program.Kept] has it.
	Runner, Preview string
	// Compiled, if set, is the folder of a [Loop], which has just compiled the programs.
	Compiled string
	// BuildFlags are passed to `go build`.
	BuildFlags []string
	// Dir is the folder of the server's main package. If it is empty, Build finds that of the running program.
	Dir string
	// Output is the folder that the site is to be written to, if any.
	Output string
	// Notices is told of a slow build, and of source that is newer than the running program.
	Notices io.Writer
}

// Site is the files, and what is known of the rules among them.
type Site struct {
	fstest.MapFS
	Kinship Kinship
}

// Build returns a site. Compiled programs are kept in the user's cache folder, and compiled again only when their
// source has changed.
func Build(ctx context.Context, options Options) (*Site, error) {
	page, err := fs.Sub(defaultPage, "page")
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	if err := copyFiles(files, page); err != nil {
		return nil, err
	}
	index := files["index.html"]
	index.Data = bytes.ReplaceAll(index.Data, []byte("{{title}}"), []byte(html.EscapeString(options.Title)))

	if options.Pages != nil {
		if err := copyFiles(files, options.Pages); err != nil {
			return nil, err
		}
	}
	if err := decompress(files); err != nil {
		return nil, err
	}
	if options.Compiled != "" {
		return &Site{files, Same}, copyFiles(files, os.DirFS(options.Compiled))
	}
	if client := files[ClientFile]; client != nil && !embeddedFromOutput(ctx, options, client.Data) {
		if kinship := CompareRules(ctx, options, files); kinship != Different {
			return &Site{files, kinship}, nil
		}
		_, _ = fmt.Fprintln(options.Notices, "The pages that are built in have other rules than this program, so the client is compiled afresh. "+
			"Write them again before you deploy.")
	}
	site, err := compile(ctx, options)
	if err != nil {
		return nil, err
	}
	// These would be an earlier build's.
	delete(files, builds.RulesFile)
	delete(files, builds.RulesFile+".br")
	maps.Copy(files, site.MapFS)
	return &Site{files, site.Kinship}, nil
}

// RulesAlone returns the build of a game that has no pages.
func RulesAlone(ctx context.Context, options Options) (*Site, error) {
	if options.Compiled != "" {
		files := fstest.MapFS{}
		return &Site{files, Same}, copyFiles(files, os.DirFS(options.Compiled))
	}
	return compile(ctx, options)
}

// embeddedFromOutput reports whether a program is about to write over the folder that its own client came from. That
// is to renew the client, and giving the old one back would leave it on the old rules.
func embeddedFromOutput(ctx context.Context, options Options, client []byte) bool {
	if there, err := os.ReadFile(filepath.Join(options.Output, ClientFile)); options.Output == "" || err != nil || !bytes.Equal(there, client) {
		return false
	}
	src, err := findSource(ctx, options.Dir)
	if err != nil {
		return false
	}
	own, ownErr := src.goCommand(ctx, nil, "env", "GOMOD")
	outputs, err := source{options.Output}.goCommand(ctx, nil, "env", "GOMOD")
	return ownErr == nil && err == nil && own == outputs
}

// decompress adds each file that is there only in its brotli form, which is all that a release embeds.
func decompress(files fstest.MapFS) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if plain, compressed := strings.CutSuffix(name, ".br"); compressed && files[plain] == nil {
			data, err := io.ReadAll(brotli.NewReader(bytes.NewReader(files[name].Data)))
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			files[plain] = &fstest.MapFile{Data: data}
		}
	}
	return nil
}

// copyFiles leaves out hidden files and folders, which a server never gives out.
func copyFiles(to fstest.MapFS, from fs.FS) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := err == nil && name != "." && entry.Name()[0] == '.'
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || hidden || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		to[name] = &fstest.MapFile{Data: data}
		return err
	})
}
