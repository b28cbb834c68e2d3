package sim

import (
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// State is everything about a race that changes.
type State struct {
	Seed uint64
	// Tick is the number of frames stepped.
	Tick  core.Tick
	Phase Phase
	// PhaseTicks is how long the phase has lasted.
	PhaseTicks int32
	// Clock is the race time. It runs from Go, or with a flying start from when the first racer reaches the line.
	Clock int32
	// TicksLeft counts down to the end of racing, whoever is still out. It starts at a generous cap.
	TicksLeft int32
	// LastMinute is set once a human has taken the flag and TicksLeft has been cut to a minute.
	LastMinute bool

	// RainLap is the lap on which it starts to rain, or zero in a dry race.
	RainLap uint8
	// Wetness runs from zero to one.
	Wetness   fixed.Num
	rainTicks int32
	shower    shower `retick:"since=2"`

	// Racers has one entry for each racer, in the order of the seats.
	Racers []Racer
	// Order lists the racers from first to last.
	Order []uint8
	// laps holds each racer's laps, one racer after another.
	laps []LapRecord

	// Karts lies beside Racers in the kart class, and is empty in any other.
	Karts []Kart
	// Hazards and Homings are the items that are out on the track.
	Hazards []Hazard
	Homings []Homing
	// CoinsBack and BoxesBack lie beside the track's coins and item boxes. Each is there once Tick has reached its entry.
	CoinsBack, BoxesBack []core.Tick
	itemsMade            uint16
	itemDraws            core.Rand

	// Cars lies beside Racers in the circuit class, and is empty in any other.
	Cars []Car
	// BestSectors holds the fewest ticks that any car has taken over each sector.
	BestSectors [SectorCount]int32
	// SessionLeft counts down a timed session. From zero on, each car takes the flag when it next crosses the line.
	SessionLeft int32
	// splits has an entry for every checkpoint of a circuit race.
	splits  []split
	Control Control `retick:"since=2"`

	// takeOvers is empty, or has an entry for each seat.
	takeOvers []TakeOver `retick:"since=2"`
}

// Phase is a part of a race.
type Phase uint8

// The phases, in order.
const (
	Countdown Phase = iota
	Racing
	Outro
	Finished
)

// Status says whether a racer is still in the race.
type Status uint8

// The statuses.
const (
	Running Status = iota
	// Flagged racers have finished.
	Flagged
	Retired
)

// Retirement is why a racer did not finish.
type Retirement uint8

// The reasons.
const (
	NotRetired Retirement = iota
	// Quit is the player's own choice.
	Quit
	Crashed
	// OutOfTime is for a racer that was still out at the race's time cap.
	OutOfTime
	BrokeDown
	// Stranded is for a car that stood on the track until the marshals took it away.
	Stranded
)

// String returns the reason as a table of results has it.
func (r Retirement) String() string { return nameOf(retirementNames(), uint8(r)) }

func retirementNames() []string {
	return []string{"", "retired", "crashed", "out of time", "broke down", "stranded"}
}

// RetirementNamed undoes [Retirement.String].
func RetirementNamed(name string) Retirement {
	return Retirement(max(slices.Index(retirementNames(), name), 0))
}

// Position is a place in the world together with where that is on the track.
type Position struct {
	Pos fixed.Vec
	// Z is the height in the world, any air beneath included.
	Z fixed.Num
	track.Spot
}

// Racer is what racers of every class have.
type Racer struct {
	Position
	// Heading is where the nose points.
	Heading fixed.Angle
	Vel     fixed.Vec
	// Speed is negative in reverse.
	Speed fixed.Num
	// Air is the height above the road, on a ramp or in a hop or jump.
	Air fixed.Num
	// Distance is the progress since the start line over all laps. It is negative on the grid.
	Distance fixed.Num
	// TyreLife falls from one to zero.
	TyreLife fixed.Num

	// Input is what drove the last tick, whether from a seat or from a bot.
	Input   input.Input
	Surface track.Surface
	// Gear is -1 in reverse. Revs runs up to 255 at the shift, and Slip up to 255 when the tyres howl.
	Gear       int8
	Revs, Slip uint8
	// OnWall is set while the racer scrapes a wall.
	OnWall bool

	Status Status
	// Human is set while a player has the seat, even if away. Bot is set while a bot has the wheel.
	Human, Bot bool
	// AwayTicks is how long the player has been away.
	AwayTicks int32

	// GridSlot counts from zero at pole. Place counts from one.
	GridSlot, Place uint8
	// Lap is the lap being driven, from one. It stays at the last after the flag.
	Lap uint8
	// Checkpoints is how many have been passed in the whole race, the start line first among them.
	Checkpoints int32
	// LapTicks is the time on this lap so far. LastLap and BestLap are zero until a lap is done.
	LapTicks, LastLap, BestLap int32
	// FinishTicks is the Clock at the flag or on retiring.
	FinishTicks int32
	WrongWay    bool
	// Respawned is a timer that starts at a respawn. The racer touches nobody while it runs.
	Respawned uint8

	Pit PitPhase
	// PitTicks is a timer for the stop under way, and PitLength is what it started from.
	PitTicks, PitLength int16
	Stops               uint8
	// RadioCall is set while the team calls the racer in.
	RadioCall bool

	// pressed holds the buttons that went down in this tick.
	pressed        input.Buttons
	losingGround   bool
	backwardTicks  uint8
	nextCheckpoint fixed.Num
	// told counts the racer's events of each kind, to give them keys.
	told      [firstEventKinds]uint8
	toldLater [laterEventKinds]uint8 `retick:"since=2"`

	// Why says what put a retired racer out.
	Why Retirement `retick:"since=2"`
	// Penalty is the ticks that race control will add to FinishTicks.
	Penalty int32 `retick:"since=2"`
	// LapDeleted is set once the lap under way can no longer be a best lap.
	LapDeleted bool `retick:"since=2"`
	// PitRequested is set from a driver's request until the stop. The radio then calls the racer in.
	PitRequested bool `retick:"since=2"`
	// ownTicks and ownLapTicks are how long a player has driven, in all and on this lap.
	ownTicks, ownLapTicks int32 `retick:"since=2"`
}

// PitPhase is how far a racer is through the pit lane.
type PitPhase uint8

// The pit phases, in order. The limiter is on in all but the first.
const (
	OnTrack PitPhase = iota
	PitArriving
	PitStopped
	PitLeaving
)

// Lights returns how many of the five start lights are on. They go out together at Go.
func (s *State) Lights() int {
	if s.Phase != Countdown {
		return 0
	}
	return int(s.PhaseTicks/TickRate) + 1
}
