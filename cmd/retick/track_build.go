package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/trackbuild"
)

type trackBuildReport struct {
	trackSummary
	SourceLength float64  `json:"source_length_m"`
	Bytes        int      `json:"bytes"`
	Notes        []string `json:"notes"`
}

func trackBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "build SOURCE -o FILE",
		Short:   "Compile a layout, or a centreline in GeoJSON, CSV, GPX or KML",
		Long:    "Compile a layout or a centreline in GeoJSON, CSV, GPX or KML, and check the result.\ndocs/tracks.md describes each source.",
		Example: "  retick track build park.track -o park" + track.Extension,
		Args:    cobra.ExactArgs(1),
	}
	var options trackbuild.Options
	output := cmd.Flags().StringP("output", "o", "", "the compiled `file` to write")
	class := cmd.Flags().String("class", "", "for a centreline: kart or circuit (default: kart under 1.6 km)")
	cmd.Flags().Float64Var(&options.Width, "width", 0, "for a centreline: the road's width in `metres` (default: the source's own, or 12)")
	cmd.Flags().IntVar(&options.Line, "line", 0, "where there are several lines: the `number` of the one to use")
	cmd.Flags().Float64Var(&options.Length, "length", 0, "where roads fork: take the lap that is nearest to so many `metres`")
	cmd.MarkFlagsMutuallyExclusive("line", "length")
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output == "" || *output == "-" {
			return cli.Usage(errors.New("name the file to write with -o, such as -o park" + track.Extension))
		}
		for _, known := range []track.Class{track.Kart, track.Circuit} {
			if strings.EqualFold(*class, known.String()) {
				options.Class = &known
			}
		}
		if *class != "" && options.Class == nil {
			return cli.Usage(fmt.Errorf("--class is %q, and must be kart or circuit", *class))
		}
		if err := cli.KeepInput(args[0], *output); err != nil {
			return err
		}
		source, err := cli.ReadUpTo(args[0], trackReadBytes)
		if err != nil {
			return err
		}
		options.Name = trackNameFrom(args[0])
		built, err := trackbuild.Build(source, options)
		if err != nil {
			return cli.InFile(args[0], err)
		}
		if err := cli.WriteOutput(cmd, *output, built.File); err != nil {
			return err
		}
		report := trackBuildReport{
			trackSummary: summarizeTrack(built.Track), SourceLength: math.Round(built.SourceLength*10) / 10,
			Bytes: len(built.File), Notes: append([]string{}, built.Notes...),
		}
		if *asJSON {
			return cli.PrintJSON(cmd, report)
		}
		cli.Printf(cmd, "%v, %d bytes\n", report.trackSummary, report.Bytes)
		for _, note := range report.Notes {
			cli.Printf(cmd, "note: %s\n", cli.Text(note))
		}
		return nil
	}
	return cmd
}
