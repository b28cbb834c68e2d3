package tools

import (
	"errors"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

type verifyReport struct {
	OK    bool           `json:"ok"`
	Files []verifiedFile `json:"files"`
}

type verifiedFile struct {
	Path     string    `json:"path"`
	OK       bool      `json:"ok"`
	Ticks    core.Tick `json:"ticks"`
	Checksum string    `json:"checksum,omitempty"`
	Error    string    `json:"error,omitempty"`
}

func verifyCommand(rules *core.Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Rerun replays and compare every checksum",
		Long: "Rerun replays and compare every checksum. A folder stands for every .rtk file below it.\n" +
			"A file that is damaged, cut short or does not rerun as recorded gets one line, and the exit status is 1.",
		Args: cobra.MinimumNArgs(1),
	}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := replay.Find(args...)
		if err != nil {
			return err
		}
		report := verifyReport{OK: true, Files: verifyFiles(rules, paths)}
		for _, file := range report.Files {
			if !file.OK {
				report.OK = false
				cli.Complain(cmd, cli.InFile(file.Path, errors.New(file.Error)))
			} else if !*asJSON {
				cli.Printf(cmd, "%s: verified, %d ticks, checksum %s\n", cli.Text(file.Path), file.Ticks, file.Checksum)
			}
		}
		if *asJSON {
			err = cli.PrintJSON(cmd, report)
		}
		if err == nil && !report.OK {
			return cli.ErrReported
		}
		return err
	}
	return cmd
}

func verifyFiles(rules *core.Rules, paths []string) []verifiedFile {
	const partsPerFile = 100
	bar := cli.Progress("verifying", int64(len(paths))*partsPerFile)
	defer func() { _ = bar.Finish() }()
	files := make([]verifiedFile, len(paths))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range paths {
		workers.Go(func() error {
			shown := int64(0)
			advance := func(parts int64) {
				if parts > shown {
					_ = bar.Add64(parts - shown)
					shown = parts
				}
			}
			files[i] = verifyFile(rules, paths[i], replay.Limits{Progress: func(done, total core.Tick) error {
				advance(partsPerFile * int64(done) / int64(total))
				return nil
			}})
			advance(partsPerFile)
			return nil
		})
	}
	_ = workers.Wait()
	return files
}

func verifyFile(rules *core.Rules, path string, limits replay.Limits) verifiedFile {
	data, err := replay.ReadFile(path)
	var summary replay.Summary
	if err == nil {
		summary, err = replay.Verify(rules, data, limits)
	}
	if err != nil {
		return verifiedFile{Path: path, Error: err.Error()}
	}
	return verifiedFile{Path: path, OK: true, Ticks: summary.Ticks, Checksum: cli.Checksum(summary.LastChecksum().Sum)}
}
