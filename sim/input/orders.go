package input

import (
	"fmt"
	"slices"
	"strings"
)

// Order is the first byte of a command, which is for what a driver says once rather than holds. The rules ignore
// one that they do not know, or whose pick is off.
type Order uint8

// The orders. Package sim makes the commands of the first two.
const (
	QuitOrder Order = iota + 1
	TakeOverOrder
	PitOrder
	StayOutOrder
	GearOrder
	BatteryOrder
)

// MaxGear is the most gears that a car has.
const MaxGear = 8

// PitCommand asks for a stop, and for a compound to be ready at it. The driver must still turn in. During the
// countdown, or in the garage, it changes the set that is on the car instead. It needs the compounds pick.
func PitCommand(next Compound) []byte { return []byte{byte(PitOrder), byte(next)} }

// StayOutCommand takes a [PitCommand] back.
func StayOutCommand() []byte { return []byte{byte(StayOutOrder)} }

// GearCommand selects a gear, from 1 to MaxGear. It needs the manual gears pick.
func GearCommand(gear int) []byte { return []byte{byte(GearOrder), byte(gear)} }

// BatteryCommand selects a battery mode. It needs the battery modes pick.
func BatteryCommand(mode BatteryMode) []byte { return []byte{byte(BatteryOrder), byte(mode)} }

// AcceptCommand reports whether a player in a room may send a command. Nobody takes over there.
func AcceptCommand(data []byte) bool {
	if len(data) == 1 {
		return Order(data[0]) == QuitOrder || Order(data[0]) == StayOutOrder
	}
	if len(data) != 2 {
		return false
	}
	switch value := data[1]; Order(data[0]) {
	case PitOrder:
		return Compound(value) < CompoundCount
	case GearOrder:
		return value >= 1 && value <= MaxGear
	case BatteryOrder:
		return BatteryMode(value) < BatteryModeCount
	default:
		return false
	}
}

// Compound is a kind of tyre.
type Compound uint8

// The compounds. The first is the one tyre of a race without the compounds pick. As a choice, it leaves it to the team.
const (
	Standard Compound = iota
	Soft
	Medium
	Hard
	Intermediate
	Wet
	CompoundCount // how many there are
)

func compoundNames() []string {
	return []string{"standard", "soft", "medium", "hard", "intermediate", "wet"}
}

func (c Compound) String() string {
	if c >= CompoundCount {
		return fmt.Sprint(uint8(c))
	}
	return compoundNames()[c]
}

// MarshalText returns the compound's name.
func (c Compound) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a compound's name in any case.
func (c *Compound) UnmarshalText(text []byte) error {
	index := slices.Index(compoundNames(), strings.ToLower(strings.TrimSpace(string(text))))
	if index < 0 {
		return fmt.Errorf("%.40q is not a compound; choose from %s", text, strings.Join(compoundNames(), ", "))
	}
	*c = Compound(index)
	return nil
}

// Slick reports whether the compound is one of the three for a dry track.
func (c Compound) Slick() bool { return c >= Soft && c <= Hard }

// BatteryMode is how a car uses its battery while the button is not held.
type BatteryMode uint8

// The modes.
const (
	// Balanced charges under braking, and spends nothing.
	Balanced BatteryMode = iota
	// Harvest also charges under throttle, which costs power.
	Harvest
	// Attack spends the battery whenever the throttle is down.
	Attack
	BatteryModeCount // how many there are
)
