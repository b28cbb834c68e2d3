package sim

import (
	"fmt"
	"slices"
	"strings"
)

// Class is a kind of racing, with its own handling and bots.
type Class uint8

// The classes.
const (
	KartClass Class = iota
	CircuitClass
)

func classNames() []string { return []string{"kart", "circuit"} }

// GridSize returns the most racers that the class takes.
func (c Class) GridSize() int { return c.traits().gridSize }

// HasVehicles reports whether each driver chooses a vehicle.
func (c Class) HasVehicles() bool { return c.traits().vehicles }

// HasSessions reports whether the class has practice and qualifying, and times its laps by sector.
func (c Class) HasSessions() bool { return c.traits().sessions }

func (c Class) String() string { return nameOf(classNames(), uint8(c)) }

// MarshalText returns the class's name.
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a class's name in any case.
func (c *Class) UnmarshalText(text []byte) error {
	return parseName("class", classNames(), text, (*uint8)(c))
}

// BotLevel is how well bots drive.
type BotLevel uint8

// The levels. With NoBots only the seats race, and a pro stands in for one that is away.
const (
	Basic BotLevel = iota
	Pro
	Ace
	NoBots
)

func botLevelNames() []string { return []string{"basic", "pro", "ace", "none"} }

func (l BotLevel) String() string { return nameOf(botLevelNames(), uint8(l)) }

// MarshalText returns the level's name.
func (l BotLevel) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name in any case.
func (l *BotLevel) UnmarshalText(text []byte) error {
	return parseName("bot level", botLevelNames(), text, (*uint8)(l))
}

func nameOf(names []string, value uint8) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprint(value)
}

func parseName(what string, names []string, text []byte, value *uint8) error {
	index := slices.Index(names, strings.ToLower(strings.TrimSpace(string(text))))
	if index < 0 {
		return fmt.Errorf("%q is not a %s; choose from %s", text, what, strings.Join(names, ", "))
	}
	*value = uint8(index)
	return nil
}
