package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/track/trackmap"
	"github.com/retick/retick/sim/trackbuild"
)

func trackCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "track", Short: "List, build, check and plot tracks"}
	cmd.AddCommand(trackListCommand(), trackBuildCommand(), trackCheckCommand(), trackPlotCommand())
	return cmd
}

type trackSummary struct {
	ID        string  `json:"id"`
	Name      string  `json:"name"`
	Class     string  `json:"class"`
	Length    int64   `json:"length_m"`
	SolvedLap float64 `json:"solved_lap_s"`
	PitLane   bool    `json:"pit_lane"`
}

func summarizeTrack(t *track.Track) trackSummary {
	return trackSummary{
		ID: t.ID, Name: t.Name, Class: t.Class.String(), Length: t.Length.Round(),
		SolvedLap: float64((t.LapTime * 100).Round()) / 100, PitLane: t.HasPit(),
	}
}

func (s trackSummary) String() string {
	return fmt.Sprintf("%s: %s track, %d m, solved lap %.2f s", cli.Text(s.Name), s.Class, s.Length, s.SolvedLap)
}

func trackListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the built-in tracks", Args: cobra.NoArgs}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var tracks []trackSummary
		for _, info := range track.Builtins() {
			t, err := track.Builtin(info.ID)
			if err != nil {
				return err
			}
			tracks = append(tracks, summarizeTrack(t))
		}
		if *asJSON {
			return cli.PrintJSON(cmd, map[string][]trackSummary{"tracks": tracks})
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tNAME\tCLASS\tLENGTH\tSOLVED LAP")
		for _, t := range tracks {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d m\t%.1f s\n", t.ID, t.Name, t.Class, t.Length, t.SolvedLap)
		}
		return table.Flush()
	}
	return cmd
}

func trackCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check ID|FILE",
		Short: "Examine a track's walls, road and scenery in world space",
		Long:  "Examine a track's walls, road and scenery in world space.\nFILE is a compiled track, or any source that build takes.",
		Args:  cobra.ExactArgs(1),
	}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		report := struct {
			OK bool `json:"ok"`
			trackSummary
			Problems []trackbuild.Problem `json:"problems"`
			Error    string               `json:"error,omitempty"`
		}{Problems: []trackbuild.Problem{}}
		t, _, fault := openTrack(args[0])
		if fault == nil {
			report.trackSummary, report.Problems = summarizeTrack(t), append(report.Problems, trackbuild.Check(t)...)
			if len(report.Problems) > 0 {
				fault = cli.InFile(args[0], errors.New("the track fails its check"))
			}
		}
		if report.OK = fault == nil; !report.OK {
			report.Error = fault.Error()
		}
		if *asJSON {
			return errors.Join(fault, cli.PrintJSON(cmd, report))
		}
		for _, problem := range report.Problems {
			cli.Printf(cmd, "%v\n", problem)
		}
		if report.OK {
			cli.Printf(cmd, "ok  %v\n", report.trackSummary)
		}
		return fault
	}
	return cmd
}

func trackPlotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot ID|FILE",
		Short: "Draw a track's map as SVG",
		Long:  "Draw a track's map as SVG.\nFILE is a compiled track, or any source that build takes.",
		Args:  cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "the SVG `file` to write (default: standard output)")
	outline := cmd.Flags().Bool("outline", false, "draw only the road's outline, as a menu does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cli.KeepInput(args[0], *output); err != nil {
			return err
		}
		t, _, err := openTrack(args[0])
		if err != nil {
			return err
		}
		draw := trackmap.Plan
		if *outline {
			draw = trackmap.Outline
		}
		return cli.WriteOutput(cmd, *output, draw(t))
	}
	return cmd
}

// openTrack opens a built-in track, a compiled file, or a source, which it builds.
// It also returns the compiled bytes, which are nil for a built-in track.
func openTrack(idOrPath string) (*track.Track, []byte, error) {
	if slices.ContainsFunc(track.Builtins(), func(info track.Info) bool { return strings.EqualFold(info.ID, idOrPath) }) {
		t, err := track.Builtin(strings.ToLower(idOrPath))
		return t, nil, err
	}
	data, err := cli.ReadUpTo(idOrPath, trackReadBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("%q is neither a file nor a built-in track: `retick track list` shows those", idOrPath)
	case err != nil:
		return nil, nil, err
	case track.IsCompiled(data) || filepath.Ext(idOrPath) == track.Extension:
		t, err := track.Decode(data)
		return t, data, cli.InFile(idOrPath, err)
	}
	built, err := trackbuild.Build(data, trackbuild.Options{Name: trackNameFrom(idOrPath)})
	if err != nil {
		return nil, nil, cli.InFile(idOrPath, err)
	}
	return built.Track, built.File, nil
}

// trackReadBytes is one past the builder's limit, which is enough for it to refuse a larger file.
const trackReadBytes = trackbuild.MaxSourceSize + 1

func trackNameFrom(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
