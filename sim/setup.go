package sim

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/track"
)

// Limits and defaults of a race.
const (
	TickRate    = laptime.Second
	MaxSeats    = 8
	MaxKarts    = 8
	MaxRacers   = 20
	MaxLaps     = 99
	DefaultLaps = 3
)

const defaultTrack = "oval"

// Setup is the picks of one race. The zero value is three laps of the oval among basic bots.
type Setup struct {
	// Track is the id of a built-in track. Empty means the oval.
	Track string `msgpack:"track" json:"track,omitempty"`
	// CustomTrack, unless zero, names the asset that holds a compiled track, and Track is then ignored.
	CustomTrack core.AssetID `msgpack:"custom_track" json:"custom_track,omitzero"`

	Class Class `msgpack:"class" json:"class"`
	// Laps runs up to MaxLaps. Zero means DefaultLaps.
	Laps uint8    `msgpack:"laps" json:"laps"`
	Bots BotLevel `msgpack:"bots" json:"bots"`

	// Tyres makes tyres wear.
	Tyres bool `msgpack:"tyres" json:"tyres,omitempty"`
	// Rain makes it rain from a lap that the seed picks.
	Rain bool `msgpack:"rain" json:"rain,omitempty"`
	// Ghost lets racers pass through each other.
	Ghost bool `msgpack:"ghost" json:"ghost,omitempty"`
	// FlyingStart moves the grid back for a run-up, and starts the clock at the line.
	FlyingStart bool `msgpack:"flying_start" json:"flying_start,omitempty"`
	// Reset returns a wrecked circuit car to the track.
	Reset bool `msgpack:"reset" json:"reset,omitempty"`
	// Assist gives circuit cars stability control.
	Assist bool `msgpack:"assist" json:"assist,omitempty"`
	// RaceControl gives circuit cars flags, debris, the safety car, track limits and penalties: see [Control].
	RaceControl bool `msgpack:"race_control" json:"race_control,omitempty"`
	// Compounds gives circuit cars five kinds of tyre, which wear whatever Tyres says, and rain that can stop.
	Compounds bool `msgpack:"compounds" json:"compounds,omitempty"`
	// ManualGears leaves every circuit car's shifts to its driver.
	ManualGears bool `msgpack:"manual_gears" json:"manual_gears,omitempty"`
	// BatteryModes lets drivers choose an [input.BatteryMode].
	BatteryModes bool `msgpack:"battery_modes" json:"battery_modes,omitempty"`

	// Session makes a circuit match a practice or a part of qualifying, which lasts for Minutes and ignores Laps.
	// Zero minutes leaves time for an out lap and about two more, or four in practice. Too few for every car to
	// start a lap are raised.
	Session Session `msgpack:"session" json:"session,omitempty"`
	Minutes uint8   `msgpack:"minutes" json:"minutes,omitempty"`
	// Vehicle is the circuit car of every racer that Drivers leaves out.
	Vehicle Vehicle `msgpack:"vehicle" json:"vehicle,omitempty"`

	// Field is how many race, and is raised to the number of seats. Zero means a full grid, or with NoBots the seats alone.
	Field uint8 `msgpack:"field" json:"field,omitempty"`
	// Drivers holds the choices of the first racers. The rest get the liveries that are left.
	Drivers []Driver `msgpack:"drivers" json:"drivers,omitempty"`
	// Grid lists racers from pole backwards. Those it leaves out follow, humans first.
	Grid []uint8 `msgpack:"grid" json:"grid,omitempty"`
}

// Driver is what one racer has chosen.
type Driver struct {
	// Name is a bot's, in place of its stock one. A seat's name comes first: see [Names].
	Name string `msgpack:"name" json:"name,omitempty"`
	// Livery counts from zero, below LiveryCount.
	Livery uint8 `msgpack:"livery" json:"livery"`
	// Vehicle and Trim choose a circuit car and its setup. Karts are all alike.
	Vehicle uint8 `msgpack:"vehicle" json:"vehicle,omitempty"`
	Trim    uint8 `msgpack:"trim" json:"trim,omitempty"`
	// Compound is the set that a circuit car starts on, with that pick. Zero leaves it to the team.
	Compound input.Compound `msgpack:"compound" json:"compound,omitempty"`
	Ratings  Ratings        `msgpack:"ratings" json:"ratings,omitzero"`
}

// DefaultSetup returns the picks that a player is first offered.
func DefaultSetup() Setup {
	return Setup{Track: defaultTrack, Laps: DefaultLaps, Bots: Pro, Assist: true}
}

// Validate reports the first pick that is out of range or names no track. It cannot see a custom track's asset.
func (s *Setup) Validate() error {
	grid := s.Class.GridSize()
	switch {
	case s.Class > CircuitClass:
		return fmt.Errorf("%d is not a class", s.Class)
	case s.Bots > NoBots:
		return fmt.Errorf("%d is not a bot level", s.Bots)
	case s.Laps > MaxLaps:
		return fmt.Errorf("a race has at most %d laps, not %d", MaxLaps, s.Laps)
	case s.Session > Qualifying3:
		return fmt.Errorf("%d is not a session", s.Session)
	case s.Session.Timed() && !s.Class.HasSessions():
		return fmt.Errorf("the %s class has no %s session", s.Class, s.Session)
	case s.Minutes > MaxMinutes:
		return fmt.Errorf("a session lasts at most %d minutes, not %d", MaxMinutes, s.Minutes)
	case s.Vehicle >= VehicleCount:
		return fmt.Errorf("%d is not a vehicle", s.Vehicle)
	case max(int(s.Field), len(s.Drivers)) > grid:
		return fmt.Errorf("the %s class has at most %d racers", s.Class, grid)
	}
	for i, driver := range s.Drivers {
		if len(driver.Name) > core.MaxNameBytes || !utf8.ValidString(driver.Name) {
			return fmt.Errorf("the name of racer %d must be UTF-8 of at most %d bytes", i, core.MaxNameBytes)
		}
		if driver.Livery >= LiveryCount {
			return fmt.Errorf("racer %d has livery %d, and there are %d", i, driver.Livery, LiveryCount)
		}
		if Vehicle(driver.Vehicle) >= VehicleCount || Trim(driver.Trim) >= TrimCount {
			return fmt.Errorf("racer %d has vehicle %d in setup %d, and there are %d in %d", i, driver.Vehicle, driver.Trim, VehicleCount, TrimCount)
		}
		if driver.Compound >= input.CompoundCount {
			return fmt.Errorf("racer %d starts on %s, which is not a compound", i, driver.Compound)
		}
		if rating := driver.Ratings.highest(); rating > MaxRating {
			return fmt.Errorf("racer %d has a rating of %d, and the best is %d", i, rating, MaxRating)
		}
	}
	for slot, racer := range s.Grid {
		if int(racer) >= grid || slices.Contains(s.Grid[:slot], racer) {
			return fmt.Errorf("the grid must name racers below %d once each, and slot %d names %d", grid, slot, racer)
		}
	}
	if s.isCustom() || slices.ContainsFunc(track.Builtins(), func(t track.Info) bool { return t.ID == s.trackID() }) {
		return nil
	}
	_, err := track.Builtin(s.trackID())
	return err
}

// FirstRevision returns the oldest revision of the rules that has all of the picks.
func (s *Setup) FirstRevision() core.Revision {
	later := func(d Driver) bool { return d.Name != "" || d.Compound != input.Standard || d.Ratings != Ratings{} }
	if s.RaceControl || s.Compounds || s.ManualGears || s.BatteryModes || slices.ContainsFunc(s.Drivers, later) {
		return 2
	}
	return 1
}

func (s *Setup) isCustom() bool { return s.CustomTrack != core.AssetID{} }

func (s *Setup) trackID() string { return cmp.Or(s.Track, defaultTrack) }

func (s *Setup) loadTrack(assets core.Assets) (*track.Track, error) {
	if !s.isCustom() {
		return track.Builtin(s.trackID())
	}
	compiled, found := assets.Get(s.CustomTrack)
	if !found {
		return nil, fmt.Errorf("the custom track %x is not among the match's assets", s.CustomTrack[:6])
	}
	return track.Decode(compiled)
}

// RacerCount returns how many race when the match has so many seats.
func (s *Setup) RacerCount(seats int) int {
	if s.Field == 0 && s.Bots != NoBots {
		return s.Class.GridSize()
	}
	return min(max(int(s.Field), seats), s.Class.GridSize())
}

// Driver returns a racer's choices, or for one that made none, the next livery that nobody chose.
func (s *Setup) Driver(racer int) Driver {
	if racer < len(s.Drivers) {
		return s.Drivers[racer]
	}
	skip := racer - len(s.Drivers)
	for livery := range uint8(LiveryCount) {
		if slices.ContainsFunc(s.Drivers, func(d Driver) bool { return d.Livery == livery }) {
			continue
		}
		if skip == 0 {
			return Driver{Livery: livery, Vehicle: uint8(s.Vehicle)}
		}
		skip--
	}
	return Driver{Livery: uint8(racer % LiveryCount), Vehicle: uint8(s.Vehicle)}
}
