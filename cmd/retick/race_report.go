package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/verdict"
)

type raceReport struct {
	Track    string      `json:"track"`
	Class    sim.Class   `json:"class"`
	Session  sim.Session `json:"session,omitempty"`
	Laps     uint8       `json:"laps,omitempty"`
	Minutes  uint8       `json:"minutes,omitempty"`
	Seed     uint64      `json:"seed"`
	Ticks    core.Tick   `json:"ticks"`
	Checksum string      `json:"checksum"`
	// SafetyCars is there for circuit cars.
	SafetyCars *uint8       `json:"safety_cars,omitempty"`
	Results    []raceResult `json:"results"`
}

type raceResult struct {
	Place        int      `json:"place"`
	Name         string   `json:"name"`
	Finished     bool     `json:"finished"`
	Retired      bool     `json:"retired"`
	Why          string   `json:"why,omitempty"`
	TimeTicks    int      `json:"time_ticks"`
	BestLapTicks int      `json:"best_lap_ticks"`
	Laps         int      `json:"laps"`
	Stops        int      `json:"stops"`
	PenaltyTicks int      `json:"penalty_ticks,omitempty"`
	Tyres        []string `json:"tyres,omitempty"`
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
	last, err := sim.RunOut(match)
	if err != nil {
		return err
	}
	if report.Class.HasVehicles() {
		report.SafetyCars = &last.Control.SafetyCars
	}
	standings := lobby.StandingsAt(match, last)
	for _, s := range standings {
		report.Results = append(report.Results, raceResult{
			Place: s.Place, Name: s.Name, Finished: s.Finished, Retired: s.Retired, Why: s.Why,
			TimeTicks: s.Ticks, BestLapTicks: s.BestLapTicks, Laps: len(s.PlaceByLap), Stops: s.Stops,
			PenaltyTicks: s.PenaltyTicks, Tyres: s.Stints,
		})
	}
	if asJSON {
		return cli.PrintJSON(cmd, report)
	}
	const row = "%5v  %-10s  %11s  %9s  %9s  %4v  %5v%s\n"
	cli.Printf(cmd, "%s, %s, seed %d\n", cli.Text(course.Track.Name), heading, report.Seed)
	cli.Printf(cmd, row, "Place", "Name", "Time", "Gap", "Best lap", "Laps", "Stops", "")
	for _, r := range verdict.Of(standings, verdict.Session{}, verdict.Viewer{}).Rows {
		notes := []string{strings.Join(r.Stints, ", "), r.Penalty}
		if r.StandInPercent > 0 {
			notes = append(notes, r.Note)
		}
		notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
		cli.Printf(cmd, row, r.Place, r.Name, r.Time, cmp.Or(r.Gap, "-"), cmp.Or(r.BestLap, "-"), len(r.PlaceByLap), r.Stops,
			strings.Join(append([]string{""}, notes...), "  "))
	}
	if course.Setup.RaceControl && !report.Session.Timed() {
		cli.Printf(cmd, "Safety cars: %d\n", last.Control.SafetyCars)
	}
	cli.Printf(cmd, "%d ticks, checksum %s\n", report.Ticks, report.Checksum)
	return nil
}
