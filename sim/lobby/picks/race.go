package picks

import (
	"strconv"
)

// Race is the leader's choices: a room view's Picks. A zero Track, Class, Laps, Bots or Format takes its default.
type Race struct {
	// Track is the id of a built-in track. It is ignored when the room has an asset, which is a compiled track.
	Track string `msgpack:"track"`
	// CustomName is set by the room to the name of that custom track.
	CustomName string `msgpack:"custom_name"`
	// Class is empty for the track's own.
	Class        string `msgpack:"class"`
	Laps         int    `msgpack:"laps"`
	Bots         string `msgpack:"bots"`
	Tyres        bool   `msgpack:"tyres"`
	Rain         bool   `msgpack:"rain"`
	Ghost        bool   `msgpack:"ghost"`
	FlyingStart  bool   `msgpack:"flying_start"`
	Reset        bool   `msgpack:"reset"`
	Assist       bool   `msgpack:"assist"`
	RaceControl  bool   `msgpack:"race_control"`
	Compounds    bool   `msgpack:"compounds"`
	ManualGears  bool   `msgpack:"manual_gears"`
	BatteryModes bool   `msgpack:"battery_modes"`
	// Format is for circuit cars. Karts always run a single race.
	Format string `msgpack:"format"`
	// Minutes is zero to suit the track.
	Minutes int `msgpack:"minutes"`
}

// The classes.
const (
	Karts       = "kart"
	CircuitCars = "circuit"
)

// The formats.
const (
	SingleRace   = "race"
	FreePractice = "practice"
	ShortWeekend = "short"
	FullWeekend  = "full"
	LongWeekend  = "long"
)

// DefaultRace returns the picks that a player is first offered. The track and the class follow from each other.
func DefaultRace() Race { return Race{Laps: 3, Bots: "pro", Assist: true, Format: SingleRace} }

// Table describes every pick but the track. The forms, links, flags and a room's checks are all made from it. A new
// pick is a field and a row here, a field of the rules' setup, and a line in the lobby that joins the two.
var Table = []Pick{
	{
		Name: "class", Label: "Class", Help: "what to race", WithTrack: true,
		choice:  func(r *Race) *string { return &r.Class },
		Choices: []Choice{{Value: Karts, Label: "Karts"}, {Value: CircuitCars, Label: "Circuit cars"}},
	},
	{
		Name: "laps", Label: "Laps", Help: "the length of a race",
		number: func(r *Race) *int { return &r.Laps }, Max: 99, Choices: numbers("", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20),
		unless: func(r Race) bool { return r.Class == CircuitCars && r.Format == FreePractice },
	},
	{
		Name: "bots", Label: "Bots", Help: "how well the bots drive",
		choice: func(r *Race) *string { return &r.Bots },
		Choices: []Choice{
			{Value: "none", Label: "None"}, {Value: "basic", Label: "Basic"}, {Value: "pro", Label: "Pro"}, {Value: "ace", Label: "Ace"},
		},
	},
	{
		Name: "format", Label: "Format", Help: "a race, practice or a weekend", CircuitOnly: true,
		choice: func(r *Race) *string { return &r.Format },
		Choices: []Choice{
			{Value: SingleRace, Label: "Race"}, {Value: FreePractice, Label: "Practice"},
			{Value: ShortWeekend, Label: "Short weekend", Hint: "One part of qualifying, and the race"},
			{Value: FullWeekend, Label: "Full weekend", Hint: "Practice, three parts of knockout qualifying, and the race"},
			{Value: LongWeekend, Label: "Long weekend", Hint: "Three practices, three parts of qualifying, and the race"},
		},
	},
	{
		Name: "minutes", Label: "Sessions", Help: "the length of practice and of each part of qualifying (default: a few laps)", CircuitOnly: true,
		number: func(r *Race) *int { return &r.Minutes }, Max: 60, Unit: " min",
		Choices: append([]Choice{{Value: "0", Label: "Auto"}, {Value: "1", Label: "Shortest"}}, numbers(" min", 5, 8, 12, 20)...),
		unless:  func(r Race) bool { return r.Format == SingleRace },
	},
	{Name: "tyres", Label: "Tyre wear", Help: "tyres wear", on: func(r *Race) *bool { return &r.Tyres }},
	{Name: "rain", Label: "Rain", Help: "it rains from a lap that the seed picks", on: func(r *Race) *bool { return &r.Rain }},
	{Name: "ghost", Label: "No contact", Help: "racers pass through each other", Advanced: true, on: func(r *Race) *bool { return &r.Ghost }},
	{
		Name: "flying-start", Short: "flying", Label: "Flying start", Help: "the clock starts at the line, after a run-up", Advanced: true,
		on: func(r *Race) *bool { return &r.FlyingStart },
	},
	{
		Name: "reset", Label: "Reset after a crash", Help: "a wrecked car returns to the track", CircuitOnly: true,
		on: func(r *Race) *bool { return &r.Reset },
	},
	{
		Name: "assist", Label: "Stability assist", Help: "stability control", CircuitOnly: true, Advanced: true,
		on: func(r *Race) *bool { return &r.Assist },
	},
	{
		Name: "race-control", Label: "Race control", Help: "flags, debris, the safety car, track limits and penalties",
		CircuitOnly: true, Advanced: true, on: func(r *Race) *bool { return &r.RaceControl },
	},
	{
		Name: "compounds", Label: "Tyre compounds", Help: "five kinds of tyre that wear, and rain that can stop",
		CircuitOnly: true, Advanced: true, on: func(r *Race) *bool { return &r.Compounds },
	},
	{
		Name: "manual-gears", Label: "Manual gears", Help: "drivers shift for themselves",
		CircuitOnly: true, Advanced: true, on: func(r *Race) *bool { return &r.ManualGears },
	},
	{
		Name: "battery-modes", Label: "Battery modes", Help: "drivers choose to harvest, balance or attack",
		CircuitOnly: true, Advanced: true, on: func(r *Race) *bool { return &r.BatteryModes },
	},
}

func numbers(unit string, values ...int) (choices []Choice) {
	for _, value := range values {
		choices = append(choices, Choice{Value: strconv.Itoa(value), Label: strconv.Itoa(value) + unit})
	}
	return choices
}
