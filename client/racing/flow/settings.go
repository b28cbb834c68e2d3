package flow

import (
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
)

const settingsKey, ownTrackKey = "settings", "track"

// Settings is what the browser remembers. Its strings hold the values of the form's options.
type Settings struct {
	Name   string       `msgpack:"name"`
	Driver picks.Driver `msgpack:"driver"`
	Race   picks.Race   `msgpack:"race"`

	Effects    bool   `msgpack:"effects"`
	Music      bool   `msgpack:"music"`
	RacingLine bool   `msgpack:"line"`
	Stats      bool   `msgpack:"stats"`
	Tilt       bool   `msgpack:"tilt"`
	Camera     string `msgpack:"camera"`
	Graphics   string `msgpack:"graphics"`
	Touch      string `msgpack:"touch"`
	Theme      string `msgpack:"theme"`
	// Mirrors holds the choice of each driver at this computer, by the name of their device, or "" for one who is alone.
	Mirrors map[string]picks.Mirror `msgpack:"mirrors"`
	// Cars holds the choice of each driver at a party screen who has made one, by the name of their device.
	Cars map[string]Car `msgpack:"cars"`
}

func defaultSettings() Settings {
	return Settings{
		Race: lobby.RaceOf(sim.DefaultSetup()), Effects: true, Music: true,
		Camera: "chase", Graphics: "auto", Touch: "auto", Theme: "auto",
	}
}

// Car is a driver's circuit vehicle and its setup.
type Car struct {
	Vehicle uint8 `msgpack:"vehicle"`
	Trim    uint8 `msgpack:"trim"`
}

// DriverAt returns the picks of one of the [Flow.OwnDrivers].
func (s *Settings) DriverAt(owner string) picks.Driver {
	driver := s.Driver
	if own, chosen := s.Cars[owner]; chosen {
		driver.Vehicle, driver.Trim = own.Vehicle, own.Trim
	}
	return driver
}

func (f *Flow) loadSettings() {
	f.Settings = storage.Load(f.lasting, settingsKey, defaultSettings())
	// A track that was picked under another version of the game may be gone.
	if _, err := lobby.SetupOf(f.Settings.Race, f.ownTrack()); err != nil {
		f.Settings.Race = defaultSettings().Race
	}
	if f.Settings.Mirrors == nil {
		f.Settings.Mirrors = map[string]picks.Mirror{}
	}
	if f.Settings.Cars == nil {
		f.Settings.Cars = map[string]Car{}
	}
}

// SaveSettings keeps the settings after a change.
func (f *Flow) SaveSettings() { storage.Save(f.lasting, settingsKey, f.Settings) }

// ownTrack returns the track that the player has loaded, if it is the one picked.
func (f *Flow) ownTrack() core.Assets {
	if f.Settings.Race.CustomName == "" {
		return nil
	}
	return core.Assets{f.lasting.Bytes(ownTrackKey)}
}

// InRoom reports whether the picks on show are those of a room.
func (f *Flow) InRoom() bool { return f.Page() == RoomPage }

// Picks returns the picks on show.
func (f *Flow) Picks() (picks.Race, core.Assets) {
	if f.InRoom() {
		race, _ := picks.Decode[picks.Race](f.Visit.Client.View().Picks) // Picks that cannot be read show as the defaults.
		return race, f.Visit.Client.Assets()
	}
	return f.Settings.Race, f.ownTrack()
}

// Pick makes these the picks of the room, if one is on show, and remembers them.
func (f *Flow) Pick(race picks.Race, assets core.Assets) {
	if err := f.pick(race, assets); err != nil {
		f.Complain("That race cannot be run", err)
		f.changed = true
	}
}

func (f *Flow) pick(race picks.Race, assets core.Assets) error {
	checked, err := lobby.Rules{}.CheckPicks(picks.Encode(race), assets)
	if err != nil {
		return err
	}
	if f.Settings.Race, err = picks.Decode[picks.Race](checked); err != nil {
		return err
	}
	if len(assets) > 0 {
		f.lasting.SetBytes(ownTrackKey, assets[0])
	}
	f.SaveSettings()
	if f.InRoom() {
		f.Visit.Client.SetPicks(checked, assets...)
	} else {
		f.changed = true
	}
	return nil
}
