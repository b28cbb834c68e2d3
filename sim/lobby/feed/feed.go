package feed

import (
	"encoding/binary"
	"fmt"

	"github.com/retick/retick/sim/input"
)

// Feed is one racer at one moment. Any feed may be lost, so what happens in an
// instant is a count that wraps: play it when it differs from the last feed's.
type Feed struct {
	Phase Phase
	// Lights is how many of the five start lights are on.
	Lights uint8
	// Place and Lap count from one.
	Place, Racers, Lap, Laps uint8

	// Speed is in metres a second. Revs runs up to 255 at the shift, and Slip up to 255 when the tyres howl.
	Speed, Revs, Slip uint8
	// Gear is -1 in reverse.
	Gear    int8
	Surface Surface
	Item    Item
	Coins   uint8
	Flags   Flags

	// Impacts counts bumps, walls, landings and spins. Impact is the strength of the last, up to 255.
	Impacts, Impact uint8
	// Pickups counts coins and item boxes.
	Pickups uint8

	// RivalNearness is 255 when the nearest rival touches, and zero from 30 m.
	RivalNearness uint8
	// RivalSide is -127 for a rival to the left and 127 to the right.
	RivalSide int8
	RivalRevs uint8

	// Battery is a circuit car's charge, up to 255.
	Battery uint8
	// SecondsLeft is the time until the flag of a [Timed] session.
	SecondsLeft uint16

	// The rest is for circuit cars, and is zero without the pick that it belongs to.
	Systems Systems
	// Shown is the flag that the driver is being shown.
	Shown Flag
	// Warnings counts those for track limits, up to three. GiveBackSeconds is the time left to give a place back.
	Warnings, PenaltySeconds, GiveBackSeconds uint8
	// Compound is on the car, and NextCompound is asked for. TyreLife and Wetness run up to 255.
	Compound, NextCompound input.Compound
	TyreLife, Wetness      uint8
	BatteryMode            input.BatteryMode

	Extras Extras
}

// Extras says which controls are of any use to the racer, and what else a driver is taught by.
type Extras uint8

// The extras.
const (
	HasWing Extras = 1 << iota
	HasBattery
	HasPitLane
	// Parked is set on the grid and in the garage, where a pit command changes the tyres that are on the car.
	Parked
	// Assisting is set while stability assist is at work, and Stalled after too early a start.
	Assisting
	Stalled
)

// Has reports whether any of extras is in the set.
func (e Extras) Has(extras Extras) bool { return e&extras != 0 }

// Flag is a marshal's flag.
type Flag uint8

// The marshals' flags. Passing is forbidden under the last two.
const (
	NoFlag Flag = iota
	GreenFlag
	BlueFlag
	YellowFlag
	SafetyCarFlag
)

// Systems says which controls a circuit car has besides its three buttons, and how things stand with them.
type Systems uint8

// The systems.
const (
	// Compounds, ManualGears and BatteryModes are set where their commands and buttons, in package input, do something.
	Compounds Systems = 1 << iota
	ManualGears
	BatteryModes
	PitRequested
	// RadioCall is set while the team calls the racer in.
	RadioCall
	Limiting
	Punctured
	LapDeleted
)

// Has reports whether any of systems is in the set.
func (s Systems) Has(systems Systems) bool { return s&systems != 0 }

// Phase is a part of a race.
type Phase uint8

// The phases, in order.
const (
	Countdown Phase = iota
	Racing
	Outro
	Finished
)

// Surface is what the racer stands on.
type Surface uint8

// The surfaces.
const (
	Asphalt Surface = iota
	Kerb
	Sand
	Grass
)

// Item is what is in a kart's slot.
type Item uint8

// The items.
const (
	NoItem Item = iota
	Boost
	Hazard
	Homing
	Star
	Horn
)

func (i Item) String() string {
	if i > Horn {
		return fmt.Sprint(uint8(i))
	}
	return [...]string{"none", "boost", "hazard", "homing", "star", "horn"}[i]
}

// Flags is a set of things that are true of the racer.
type Flags uint16

// The flags.
const (
	// ItemReady is set once the item in the slot can be used.
	ItemReady Flags = 1 << iota
	Boosting
	Drifting
	Spinning
	Airborne
	OnWall
	WrongWay
	// Warned is set while a homing item is close behind.
	Warned
	InPit
	// Done is set once the racer has taken the flag or retired.
	Done
	// BotDriving is set while a bot has the wheel.
	BotDriving
	// Car is set in the circuit class, where the buttons are wing, battery and reset.
	Car
	// WingReady is set where the button would open the wing.
	WingReady
	WingOpen
	// MayReset is set while the button would put the car back on the track.
	MayReset
	// Timed is set in practice and qualifying, where Laps means nothing.
	Timed
)

// Has reports whether any of flags is in the set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Append appends the fields in order, little-endian.
func (f *Feed) Append(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, f) // Every field has a fixed size.
	return dst
}

// Parse reads what Append wrote. It ignores any later bytes, so fields can be added at the end.
func Parse(data []byte) (Feed, error) {
	var f Feed
	if _, err := binary.Decode(data, binary.LittleEndian, &f); err != nil {
		return Feed{}, fmt.Errorf("a feed of %d bytes: %w", len(data), err)
	}
	return f, nil
}
