package picks

import "github.com/retick/retick/core/wire"

// Race is the leader's choices: a room view's Picks. A zero Track, Class, Laps or Bots takes its default.
type Race struct {
	// Track is the id of a built-in track. It is ignored when the room has an asset, which is a compiled track.
	Track string `msgpack:"track"`
	// CustomName is set by the room to the name of that custom track.
	CustomName string `msgpack:"custom_name"`
	// Class is "kart" or "circuit".
	Class string `msgpack:"class"`
	Laps  int    `msgpack:"laps"`
	// Bots is "basic", "pro", "ace" or "none".
	Bots        string `msgpack:"bots"`
	Tyres       bool   `msgpack:"tyres"`
	Rain        bool   `msgpack:"rain"`
	Ghost       bool   `msgpack:"ghost"`
	FlyingStart bool   `msgpack:"flying_start"`
	Reset       bool   `msgpack:"reset"`
	Assist      bool   `msgpack:"assist"`
}

// Driver is one player's choices: their Picks in a room view.
type Driver struct {
	// Livery counts from zero. One that is taken gives way to the next that is free.
	Livery  uint8 `msgpack:"livery"`
	Vehicle uint8 `msgpack:"vehicle"`
	Trim    uint8 `msgpack:"trim"`
}

// Menu is what there is to choose from: a link's Menu.
type Menu struct {
	Tracks   []Track  `msgpack:"tracks"`
	Liveries []Livery `msgpack:"liveries"`
	Bots     []string `msgpack:"bots"`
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

// Standings are a result's Data, from first place to last.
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

// Decode reads bytes that may come from anyone. No bytes at all give the zero value.
func Decode[V Value](data []byte) (V, error) {
	var value, zero V
	if len(data) == 0 {
		return zero, nil
	}
	if err := wire.Unmarshal(data, &value); err != nil {
		return zero, err
	}
	return value, nil
}
