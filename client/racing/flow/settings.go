package flow

import (
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
)

const settingsKey = "settings"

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
	// Without the reset and the line, a newcomer's first circuit race ends at its first corner.
	race := lobby.RaceOf(sim.DefaultSetup())
	race.Reset = true
	return Settings{
		Race: race, RacingLine: true, Effects: true, Music: true,
		Camera: "chase", Graphics: "auto", Touch: "auto", Theme: "auto",
	}
}

// Car is a driver's circuit vehicle, its setup and the tyres that it starts on.
type Car struct {
	Vehicle  uint8 `msgpack:"vehicle"`
	Trim     uint8 `msgpack:"trim"`
	Compound uint8 `msgpack:"compound"`
}

func (c Car) on(driver picks.Driver) picks.Driver {
	driver.Vehicle, driver.Trim, driver.Compound = c.Vehicle, c.Trim, c.Compound
	return driver
}

// DriverAt returns the picks of one of the [Flow.OwnDrivers].
func (s *Settings) DriverAt(owner string) picks.Driver {
	if own, chosen := s.Cars[owner]; chosen {
		return own.on(s.Driver)
	}
	return s.Driver
}

func (f *Flow) loadSettings() {
	f.Settings = defaultSettings()
	f.shared = storage.Share(f.lasting, settingsKey, &f.Settings)
	f.loadOwnTracks()
	f.mendSettings()
}

func (f *Flow) mendSettings() {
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

// SaveSettings keeps what has changed in the settings, and takes up what other tabs have changed.
func (f *Flow) SaveSettings() {
	before := f.Settings.Race
	if f.shared.Merge(&f.Settings); f.Settings.Race != before {
		f.loadOwnTracks()
	}
	f.mendSettings()
}

// SyncSettings is for a tab that the player has come back to from another.
func (f *Flow) SyncSettings() {
	f.SaveSettings()
	f.loadOwnTracks()
	f.changed = true
}

// InRoom reports whether the picks on show are those of a room.
func (f *Flow) InRoom() bool { return f.Page() == RoomPage }

// MayPick reports whether the picks on show are this player's to change.
func (f *Flow) MayPick() bool { return !f.InRoom() || f.Visit.Client.Leads() }

// Picks returns the picks on show. In a room they include those that it has yet to confirm.
func (f *Flow) Picks() (picks.Race, core.Assets) {
	if f.InRoom() {
		race, _ := picks.Decode[picks.Race](f.Client.Lobby().Picks()) // Picks that cannot be read show as the defaults.
		return race, f.Client.Lobby().Assets()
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
		f.keepOwnTrack(assets[0])
	}
	f.SaveSettings()
	if f.InRoom() {
		f.Client.Lobby().SetPicks(checked, assets...)
	}
	f.changed = true
	return nil
}
