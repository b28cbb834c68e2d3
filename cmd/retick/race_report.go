package main

import (
	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

type raceReport struct {
	Track    string       `json:"track"`
	Class    sim.Class    `json:"class"`
	Session  sim.Session  `json:"session,omitempty"`
	Laps     uint8        `json:"laps,omitempty"`
	Minutes  uint8        `json:"minutes,omitempty"`
	Seed     uint64       `json:"seed"`
	Ticks    core.Tick    `json:"ticks"`
	Checksum string       `json:"checksum"`
	Results  []raceResult `json:"results"`
}

type raceResult struct {
	Place        int    `json:"place"`
	Name         string `json:"name"`
	Finished     bool   `json:"finished"`
	Retired      bool   `json:"retired"`
	TimeTicks    int    `json:"time_ticks"`
	BestLapTicks int    `json:"best_lap_ticks"`
	Laps         int    `json:"laps"`
	Stops        int    `json:"stops"`
}

func printRace(cmd *cobra.Command, match *core.Match, asJSON bool) error {
	course, spec := sim.CourseOf(match), match.Spec()
	report := raceReport{
		Track: course.Track.ID, Class: course.Setup.Class, Laps: course.Setup.Laps, Seed: spec.Seed,
		Ticks: match.Tick(), Checksum: cli.Checksum(match.Checksum()),
	}
	heading := report.Class.String() + " class"
	if report.Session = course.Setup.Session; report.Session.Timed() {
		report.Laps, report.Minutes, heading = 0, course.Setup.Minutes, heading+", "+report.Session.Title()
	}
	for _, r := range sim.Game.State(match).Results() {
		report.Results = append(report.Results, raceResult{
			Place: r.Place, Name: sim.RacerName(spec.Names, r.Racer), Finished: r.Finished, Retired: r.Retired,
			TimeTicks: r.Ticks, BestLapTicks: r.BestLapTicks, Laps: len(r.Laps), Stops: r.Stops,
		})
	}
	if asJSON {
		return cli.PrintJSON(cmd, report)
	}
	const row = "%5v  %-10s  %10s  %9s  %4v  %5v\n"
	cli.Printf(cmd, "%s, %s, seed %d\n", cli.Text(course.Track.Name), heading, report.Seed)
	cli.Printf(cmd, row, "Place", "Name", "Time", "Best lap", "Laps", "Stops")
	for _, r := range report.Results {
		time := raceTime(r.TimeTicks)
		if r.Retired {
			time = "retired"
		}
		cli.Printf(cmd, row, r.Place, r.Name, time, raceTime(r.BestLapTicks), r.Laps, r.Stops)
	}
	cli.Printf(cmd, "%d ticks, checksum %s\n", report.Ticks, report.Checksum)
	return nil
}

func raceTime(ticks int) string {
	if ticks == 0 {
		return "-"
	}
	return sim.FormatTicks(ticks)
}
