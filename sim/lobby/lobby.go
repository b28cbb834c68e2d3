package lobby

import (
	"fmt"
	"image/color"
	"slices"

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
	return room.Seating{Max: sim.MaxSeats, Menu: picks.Encode(Menu()), BeginResults: beginResults}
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

// CheckPicks accepts a picks.Race with which a race can start, and fills in its defaults.
func (Rules) CheckPicks(data []byte, assets core.Assets) ([]byte, error) {
	race, err := picks.Decode[picks.Race](data)
	if err != nil {
		return nil, fmt.Errorf("the picks cannot be read: %w", err)
	}
	if len(data) == 0 {
		race = picks.DefaultRace()
	}
	race, setup, err := resolve(race, assets)
	if err != nil {
		return nil, err
	}
	// Only loading shows whether the class can race on the track.
	spec, err := sim.Game.Spec(0, sim.MaxSeats, setup, assets...)
	if err == nil {
		_, err = sim.Game.Start(spec)
	}
	return picks.Encode(race), err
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
