package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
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
	// KeptBuild is set if today's rules do not rerun it, and that build's do.
	KeptBuild string `json:"kept_build,omitempty"`

	// named is the build that it names, and parsed says that it is a replay of this game.
	named  string
	parsed bool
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
	data := cmd.Flags().String("data", "", "also rerun the replays of other builds, under those kept in this server's data `folder`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var library *builds.Library
		if cmd.Flags().Changed("data") {
			library = builds.NewLibrary(store.BuildsIn(*data))
			if _, err := library.List(context.Background()); err != nil {
				return fmt.Errorf("--data: %w", err)
			}
		}
		paths, err := replay.Find(args...)
		if err != nil {
			return err
		}
		report := verifyReport{OK: true, Files: verifyFiles(rules, paths)}
		verifyUnderKept(library, report.Files)
		for _, file := range report.Files {
			if !file.OK {
				report.OK = false
				cli.Complain(cmd, cli.InFile(file.Path, errors.New(file.Error)))
			} else if !*asJSON {
				under := ""
				if file.KeptBuild != "" {
					under = " under build " + file.KeptBuild
				}
				cli.Printf(cmd, "%s: verified%s, %d ticks, checksum %s\n", cli.Text(file.Path), under, file.Ticks, file.Checksum)
			}
		}
		return endReport(cmd, *asJSON, report, report.OK)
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
		failed := verifiedFile{Path: path, Error: err.Error()}
		if summary.Replay != nil && summary.Spec.Game == rules.Name && !errors.Is(err, replay.ErrCutShort) {
			failed.named, failed.parsed = summary.Spec.Build, true
		}
		return failed
	}
	return verifiedFile{Path: path, OK: true, Ticks: summary.Ticks, Checksum: cli.Checksum(summary.LastChecksum().Sum)}
}

// keptTime is how long one replay may take under kept rules: room for hours of play.
const keptTime = 10 * time.Minute

// verifyUnderKept gives the files that today's rules failed a second chance. The library may be nil.
func verifyUnderKept(library *builds.Library, files []verifiedFile) {
	var failed []*verifiedFile
	for i := range files {
		if file := &files[i]; file.parsed && library != nil {
			failed = append(failed, file)
		} else if file.named != "" {
			file.Error += fmt.Sprintf(" (it was made by build %s, and --data reruns it under the rules that a server kept)", file.named)
		}
	}
	// A build is compiled once, if its replays come together.
	slices.SortStableFunc(failed, func(a, b *verifiedFile) int { return cmp.Compare(a.named, b.named) })
	bar := cli.Progress("verifying under kept builds", int64(max(len(failed), 1)))
	defer func() { _ = bar.Finish() }()
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), builds.OpenAtOnce))
	for _, file := range failed {
		workers.Go(func() error {
			if err := file.verifyUnder(library); errors.Is(err, builds.ErrNoneReruns) {
				file.Error += "; it names no build, and " + err.Error()
			} else if err != nil {
				file.Error = err.Error()
			}
			_ = bar.Add(1)
			return nil
		})
	}
	_ = workers.Wait()
}

func (f *verifiedFile) verifyUnder(library *builds.Library) error {
	data, err := replay.ReadFile(f.Path)
	if err != nil {
		return err
	}
	parsed, err := replay.Parse(data)
	if err != nil {
		return err
	}
	build, err := keptBuildOf(context.Background(), library, parsed, data)
	if err == nil {
		err = parsed.CheckComplete()
	}
	if err == nil {
		*f = verifiedFile{Path: f.Path, OK: true, Ticks: parsed.Ticks, Checksum: cli.Checksum(parsed.LastChecksum().Sum), KeptBuild: build.ID}
	}
	return err
}

// keptBuildOf returns a build that has rerun a replay.
func keptBuildOf(ctx context.Context, library *builds.Library, parsed *replay.Replay, data []byte) (*builds.Build, error) {
	named, problem := parsed.Spec.Build, ""
	build, err := library.Search(ctx, named, func(build *builds.Build) (bool, error) {
		out, err := build.Do(ctx, work.Job{Kind: work.Rerun, Replay: data}, keptTime)
		if build.ID == named {
			if problem = out.Problem; err != nil {
				problem = err.Error()
			}
		}
		return out.Problem == "", err
	})
	if named != "" && errors.Is(err, builds.ErrNoneReruns) {
		err = fmt.Errorf("under its own build, %s, %s", named, problem)
	}
	return build, err
}
