package lobby

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room"
)

// Rules is a room.Lobby for sim.Game.
type Rules struct{}

// Seating implements room.Lobby.
func (Rules) Seating() room.Seating {
	return room.Seating{Max: sim.MaxSeats, Menu: picks.Encode(Menu())}
}

// Menu lists what there is to choose from.
func Menu() picks.Menu {
	var menu picks.Menu
	for _, info := range track.Builtins() {
		menu.Tracks = append(menu.Tracks, picks.Track{ID: info.ID, Name: info.Name, Class: info.Class.String()})
	}
	css := func(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
	for _, livery := range sim.Liveries() {
		menu.Liveries = append(menu.Liveries, picks.Livery{Name: livery.Name, Body: css(livery.Body), Accent: css(livery.Accent)})
	}
	for level := range sim.NoBots + 1 {
		menu.Bots = append(menu.Bots, level.String())
	}
	for vehicle := range sim.VehicleCount {
		entry := picks.Vehicle{Name: vehicle.Info().Title}
		for trim := range sim.TrimCount {
			if vehicle.Info().HasTrims {
				entry.Trims = append(entry.Trims, trim.String())
			}
		}
		menu.Vehicles = append(menu.Vehicles, entry)
	}
	return menu
}

// RaceOf returns the picks that give a setup. Those of any timed session are a practice.
func RaceOf(setup sim.Setup) picks.Race {
	race := picks.Race{
		Track: setup.Track, Class: setup.Class.String(), Laps: int(cmp.Or(setup.Laps, sim.DefaultLaps)), Bots: setup.Bots.String(),
		Tyres: setup.Tyres, Rain: setup.Rain, Ghost: setup.Ghost, FlyingStart: setup.FlyingStart, Reset: setup.Reset, Assist: setup.Assist,
		Format: picks.SingleRace, Minutes: int(setup.Minutes),
	}
	if setup.Session.Timed() {
		race.Format, race.Laps = picks.FreePractice, sim.DefaultLaps
	}
	return race
}

// SetupOf returns the setup that a room's picks and assets give, with no drivers or session in it yet.
func SetupOf(race picks.Race, assets core.Assets) (sim.Setup, error) {
	setup, _, err := resolve(race, assets)
	return setup, err
}

func resolve(race picks.Race, assets core.Assets) (sim.Setup, track.Info, error) {
	setup := sim.DefaultSetup()
	if race.Laps < 0 || race.Laps > sim.MaxLaps {
		return setup, track.Info{}, fmt.Errorf("a race has 1 to %d laps, not %d", sim.MaxLaps, race.Laps)
	}
	if race.Minutes < 0 || race.Minutes > sim.MaxMinutes {
		return setup, track.Info{}, fmt.Errorf("a session lasts 1 to %d minutes, not %d", sim.MaxMinutes, race.Minutes)
	}
	if !slices.Contains(formats, formatOf(race)) {
		return setup, track.Info{}, fmt.Errorf("there is no format %.40q; choose from %s", race.Format, strings.Join(formats, ", "))
	}
	setup.Laps = cmp.Or(uint8(race.Laps), setup.Laps)
	setup.Tyres, setup.Rain, setup.Ghost = race.Tyres, race.Rain, race.Ghost
	setup.FlyingStart, setup.Reset, setup.Assist = race.FlyingStart, race.Reset, race.Assist
	info, err := findTrack(race, assets)
	if err != nil {
		return setup, info, err
	}
	setup.Track = info.ID
	if len(assets) > 0 {
		setup.Track, setup.CustomTrack = "", core.AssetIDOf(assets[0])
	}
	if err := setup.Class.UnmarshalText([]byte(cmp.Or(race.Class, info.Class.String()))); err != nil {
		return setup, info, err
	}
	if err := setup.Bots.UnmarshalText([]byte(cmp.Or(race.Bots, setup.Bots.String()))); err != nil {
		return setup, info, err
	}
	return setup, info, setup.Validate()
}

func findTrack(race picks.Race, assets core.Assets) (track.Info, error) {
	if len(assets) > 1 {
		return track.Info{}, errors.New("a race takes one custom track")
	}
	if len(assets) == 1 {
		custom, err := track.Decode(assets[0])
		if err != nil {
			return track.Info{}, fmt.Errorf("the custom track cannot be used: %w", err)
		}
		return custom.Info, nil
	}
	id, class := strings.TrimSpace(race.Track), strings.TrimSpace(race.Class)
	var ids []string
	for _, info := range track.Builtins() {
		if strings.EqualFold(info.ID, id) || id == "" && strings.EqualFold(info.Class.String(), class) {
			return info, nil
		}
		ids = append(ids, info.ID)
	}
	if id == "" {
		return track.Builtins()[0], nil
	}
	return track.Info{}, fmt.Errorf("there is no track %.40q; choose from %s", id, strings.Join(ids, ", "))
}

// CheckPicks accepts a picks.Race with which a race can start, and fills in its defaults.
func (Rules) CheckPicks(data []byte, assets core.Assets) ([]byte, error) {
	race, err := picks.Decode[picks.Race](data)
	if err != nil {
		return nil, fmt.Errorf("the picks cannot be read: %w", err)
	}
	if len(data) == 0 {
		race = RaceOf(sim.DefaultSetup())
	}
	setup, info, err := resolve(race, assets)
	if err != nil {
		return nil, err
	}
	// Only loading shows whether the class can race on the track.
	spec, err := sim.Game.Spec(0, sim.MaxSeats, setup, assets...)
	if err == nil {
		_, err = sim.Game.Start(spec)
	}
	tidy := RaceOf(setup)
	tidy.Format, tidy.Minutes = formatOf(race), race.Minutes
	if len(assets) > 0 {
		tidy.CustomName = cmp.Or(info.Name, info.ID)
	}
	return picks.Encode(tidy), err
}

// CheckPlayer accepts a picks.Driver, and gives it a livery that nobody else has.
func (Rules) CheckPlayer(data []byte, others [][]byte) ([]byte, error) {
	driver, err := picks.Decode[picks.Driver](data)
	if err != nil {
		return nil, fmt.Errorf("the driver's picks cannot be read: %w", err)
	}
	alone := sim.Setup{Drivers: []sim.Driver{carOf(driver)}}
	if err := alone.Validate(); err != nil {
		return nil, err
	}
	taken := func(other []byte) bool {
		rival, _ := picks.Decode[picks.Driver](other) // It has been through here.
		return rival.Livery == driver.Livery
	}
	for tries := 0; tries < sim.LiveryCount && slices.ContainsFunc(others, taken); tries++ {
		driver.Livery = (driver.Livery + 1) % sim.LiveryCount
	}
	return picks.Encode(driver), nil
}

// Results returns picks.Standings.
func (Rules) Results(match *core.Match) ([]byte, error) {
	standings, err := StandingsOf(match)
	return picks.Encode(standings), err
}

// StandingsOf returns the standings of a race as it is now.
func StandingsOf(match *core.Match) (picks.Standings, error) {
	spec := match.Spec()
	setup, err := sim.Game.Setup(spec)
	if err != nil {
		return nil, err
	}
	var standings picks.Standings
	state := sim.Game.State(match)
	for _, result := range state.Results() {
		standing := picks.Standing{
			Racer: result.Racer, Name: sim.RacerName(spec.Names, result.Racer), Livery: setup.Driver(result.Racer).Livery,
			Human: result.Human, Place: result.Place, GridPlace: result.GridPlace, Finished: result.Finished, Retired: result.Retired,
			Ticks: result.Ticks, BestLapTicks: result.BestLapTicks, Stops: result.Stops, SatOut: result.SatOut,
		}
		for _, lap := range result.Laps {
			standing.PlaceByLap = append(standing.PlaceByLap, lap.Place)
		}
		if len(state.Cars) > 0 {
			for _, ticks := range state.Cars[result.Racer].BestSectors {
				standing.BestSectorTicks = append(standing.BestSectorTicks, int(ticks))
			}
		}
		standings = append(standings, standing)
	}
	return standings, nil
}
