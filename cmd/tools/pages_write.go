package tools

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing/fstest"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/transport/server"
)

func pagesCommand(config Config) *cobra.Command {
	var serverURL string
	cmd := &cobra.Command{
		Use:   "pages DIR|FILE.zip",
		Short: "Write the pages and the compiled client to a folder or a zip",
		Long: "Write all that a browser loads to DIR, replacing files of the same names. With `serve --pages DIR`, a server\n" +
			"then needs neither Go nor the game's source. The rules are written too, for the server to keep.\n\n" +
			"With --server the pages work from any folder of another site, and in a frame. Start that server with\n" +
			"--allow-origin and the site's address.",
		Example: "  pages public\n  pages --server https://play.example.com game.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			output, zipped := args[0], strings.EqualFold(filepath.Ext(args[0]), ".zip")
			place := builds.Place{Folder: "/"}
			switch {
			case output == "":
				return cli.Usage(errors.New("DIR is empty"))
			case cmd.Flags().Changed("server"):
				place = builds.Place{Game: config.Rules.Name}
				if place.Server, err = server.ParseOrigin(serverURL); err != nil {
					return cli.Usage(fmt.Errorf("--server: %w", err))
				}
			case zipped:
				return cli.Usage(errors.New("a zip is for another site, so it needs --server with the address of the game's server"))
			}
			pages, err := buildPages(cmd, config, output)
			if err != nil {
				return err
			}
			files, err := placePages(pages, place)
			if err != nil {
				return err
			}
			if zipped {
				return zipPages(cmd, files, output)
			}
			return writePages(cmd, files, output)
		},
	}
	cmd.Flags().StringVar(&serverURL, "server", "", "write pages for another site, which play on the game's server at this `URL`")
	return cmd
}

// placePages also names the build in each page, since one that is hosted elsewhere has no server to do that.
func placePages(pages fs.FS, place builds.Place) (files fstest.MapFS, err error) {
	if place.Build, err = builds.IDOf(pages); err != nil {
		return nil, err
	}
	files, now := fstest.MapFS{}, time.Now()
	return files, fs.WalkDir(pages, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(pages, name)
		files[name] = &fstest.MapFile{Data: place.Rewrite(pages, name, data), Mode: 0o644, ModTime: now}
		return err
	})
}

func writePages(cmd *cobra.Command, files fstest.MapFS, dir string) error {
	// Rules that an earlier build left there would give this one its name.
	if err := os.Remove(filepath.Join(dir, builds.RulesFile)); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := cli.WriteOutput(cmd, target, files[name].Data); err != nil {
			return err
		}
	}
	return nil
}

// zipPages leaves out what only the game's server reads.
func zipPages(cmd *cobra.Command, files fstest.MapFS, path string) error {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		if plain, packed := strings.CutSuffix(name, ".br"); name == builds.RulesFile || packed && files[plain] != nil {
			delete(files, name)
		}
	}
	return cli.StreamOutput(cmd, path, func(out io.Writer) error {
		archive := zip.NewWriter(out)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: files[name].ModTime}
			header.SetMode(files[name].Mode)
			entry, err := archive.CreateHeader(header)
			if err == nil {
				_, err = entry.Write(files[name].Data)
			}
			if err != nil {
				return err
			}
		}
		return archive.Close()
	})
}
