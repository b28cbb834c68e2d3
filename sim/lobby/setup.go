package lobby

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
)

// switches joins each pick that is on or off to its field of the setup.
func switches(race *picks.Race, setup *sim.Setup) map[*bool]*bool {
	return map[*bool]*bool{
		&race.Tyres:        &setup.Tyres,
		&race.Rain:         &setup.Rain,
		&race.Ghost:        &setup.Ghost,
		&race.FlyingStart:  &setup.FlyingStart,
		&race.Reset:        &setup.Reset,
		&race.Assist:       &setup.Assist,
		&race.RaceControl:  &setup.RaceControl,
		&race.Compounds:    &setup.Compounds,
		&race.ManualGears:  &setup.ManualGears,
		&race.BatteryModes: &setup.BatteryModes,
	}
}

// RaceOf returns the picks that give a setup. Those of any timed session are a practice.
func RaceOf(setup sim.Setup) picks.Race {
	race := picks.Race{
		Track: setup.Track, Class: setup.Class.String(), Laps: int(cmp.Or(setup.Laps, sim.DefaultLaps)), Bots: setup.Bots.String(),
		Format: picks.SingleRace, Minutes: int(setup.Minutes),
	}
	for pick, field := range switches(&race, &setup) {
		*pick = *field
	}
	if setup.Session.Timed() {
		race.Format, race.Laps = picks.FreePractice, sim.DefaultLaps
	}
	return race
}

// SetupOf returns the setup that a room's picks and assets give, with no drivers or session in it yet.
func SetupOf(race picks.Race, assets core.Assets) (sim.Setup, error) {
	_, setup, err := resolve(race, assets)
	return setup, err
}

// resolve fills in the defaults of picks, and returns them with their setup.
func resolve(race picks.Race, assets core.Assets) (_ picks.Race, setup sim.Setup, err error) {
	if race, err = race.Tidy(); err != nil {
		return race, setup, err
	}
	info, err := findTrack(race, assets)
	if err != nil {
		return race, setup, err
	}
	race.Track, race.CustomName, race.Class = info.ID, "", cmp.Or(race.Class, info.Class.String())
	if len(assets) > 0 {
		race.Track, race.CustomName, setup.CustomTrack = "", cmp.Or(info.Name, info.ID), core.AssetIDOf(assets[0])
	}
	setup.Track, setup.Laps = race.Track, uint8(race.Laps)
	for pick, field := range switches(&race, &setup) {
		*field = *pick
	}
	err = cmp.Or(setup.Class.UnmarshalText([]byte(race.Class)), setup.Bots.UnmarshalText([]byte(race.Bots)))
	return race, setup, cmp.Or(err, setup.Validate())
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
	id := strings.TrimSpace(race.Track)
	var ids []string
	for _, info := range track.Builtins() {
		if strings.EqualFold(info.ID, id) || id == "" && info.Class.String() == race.Class {
			return info, nil
		}
		ids = append(ids, info.ID)
	}
	if id == "" {
		return track.Builtins()[0], nil
	}
	return track.Info{}, fmt.Errorf("there is no track %.40q; choose from %s", id, strings.Join(ids, ", "))
}
