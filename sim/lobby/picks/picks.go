package picks

import (
	"errors"

	"github.com/retick/retick/core/wire"
)

// Driver is one player's choices: their Picks in a room view.
type Driver struct {
	// Livery counts from zero. One that is taken gives way to the next that is free.
	Livery uint8 `msgpack:"livery"`
	// Vehicle is an index into the menu's Vehicles, and Trim into that one's Trims. Karts ignore both.
	Vehicle uint8 `msgpack:"vehicle"`
	Trim    uint8 `msgpack:"trim"`
	// Compound is the set to start on, in a race with that pick. It counts as input.Compound does.
	Compound uint8 `msgpack:"compound"`
	// Mirror is how a phone asks its screen for a rear-view mirror. The race does not depend on it.
	Mirror Mirror `msgpack:"mirror"`
	// Device is a screen's own note of which keys or gamepad this driver has. The race does not depend on that either.
	Device uint8 `msgpack:"device,omitempty"`
}

// Mirror says when a driver's view has a rear-view mirror.
type Mirror uint8

// The choices, in the order that the pages list them.
const (
	MirrorAuto Mirror = iota
	MirrorOn
	MirrorOff
)

// Menu is what there is to choose from: a link's Menu.
type Menu struct {
	Tracks   []Track   `msgpack:"tracks"`
	Liveries []Livery  `msgpack:"liveries"`
	Vehicles []Vehicle `msgpack:"vehicles"`
}

// Vehicle is a circuit car, and the names of its setups if it has a choice.
type Vehicle struct {
	Name  string   `msgpack:"name"`
	Trims []string `msgpack:"trims"`
}

// Track is a built-in track.
type Track struct {
	ID    string `msgpack:"id"`
	Name  string `msgpack:"name"`
	Class string `msgpack:"class"`
}

// Livery is a racer's paint, with its colours as CSS writes them: "#d55e00".
type Livery struct {
	Name   string `msgpack:"name"`
	Body   string `msgpack:"body"`
	Accent string `msgpack:"accent"`
}

// Standings are a result's Data, from first place to last. Package verdict puts them into words.
type Standings []Standing

// Standing is how one racer did. Times are in ticks, 60 to a second.
type Standing struct {
	// Racer is also the seat, if the racer had one.
	Racer     int    `msgpack:"racer"`
	Name      string `msgpack:"name"`
	Livery    uint8  `msgpack:"livery"`
	Human     bool   `msgpack:"human"`
	Place     int    `msgpack:"place"`
	GridPlace int    `msgpack:"grid_place"`
	Finished  bool   `msgpack:"finished"`
	Retired   bool   `msgpack:"retired"`
	// Ticks is zero unless the racer finished, and BestLapTicks is zero without a lap.
	Ticks        int `msgpack:"ticks"`
	BestLapTicks int `msgpack:"best_lap_ticks"`
	Stops        int `msgpack:"stops"`
	// PlaceByLap is where the racer stood at the end of each lap.
	PlaceByLap []uint8 `msgpack:"place_by_lap"`
	// BestSectorTicks is a circuit car's best time in each sector, or zero. It is empty for a kart.
	BestSectorTicks []int `msgpack:"best_sector_ticks"`
	// SatOut is set for a car that an earlier part of qualifying knocked out.
	SatOut bool `msgpack:"sat_out"`
	// Timed is set in practice and qualifying, which rank by BestLapTicks.
	Timed bool `msgpack:"timed"`
	// Why says in a few words what put a retired racer out.
	Why string `msgpack:"why"`
	// PenaltyTicks is the part of Ticks that race control added.
	PenaltyTicks int `msgpack:"penalty_ticks"`
	// Stints names each set of tyres that it drove on, in a race with compounds.
	Stints []string `msgpack:"stints"`
	// Points is what the result scores in a championship.
	Points int `msgpack:"points"`

	// StandInPercent is how much of a player's race a bot drove.
	StandInPercent int `msgpack:"stand_in_percent"`
	// TakenOnLap, unless zero, is when Name took over the replay of TakenFrom.
	TakenOnLap int    `msgpack:"taken_on_lap"`
	TakenFrom  string `msgpack:"taken_from"`
	// These are the best laps that Name drove all of and that stood, from rest on the grid and at speed, or zero.
	OwnStandingLapTicks int `msgpack:"own_standing_lap_ticks"`
	OwnFlyingLapTicks   int `msgpack:"own_flying_lap_ticks"`
}

// Value is any of the types that this package encodes.
type Value interface {
	Race | Driver | Menu | Standings
}

// Encode returns a value's bytes.
func Encode[V Value](value V) []byte {
	data, err := wire.Marshal(value)
	if err != nil {
		panic(err) // Every Value is plain data.
	}
	return data
}

// Standings may come from a player who hosts, and a page draws all that is in them. These are well above a full field's.
const maxBytes, maxValues, maxStandings = 64 << 10, 8 << 10, 32

var errTooLarge = errors.New("there is more than any race has")

// Decode reads bytes that may come from anyone. No bytes at all give the zero value.
func Decode[V Value](data []byte) (V, error) {
	var value, zero V
	if len(data) == 0 {
		return zero, nil
	}
	if len(data) > maxBytes {
		return zero, errTooLarge
	}
	if err := wire.UnmarshalFew(data, &value, maxValues); err != nil {
		return zero, err
	}
	if standings, _ := any(value).(Standings); len(standings) > maxStandings {
		return zero, errTooLarge
	}
	return value, nil
}
