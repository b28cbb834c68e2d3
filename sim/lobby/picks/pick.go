package picks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Pick describes one field of a [Race]: a switch, a number, or one of some choices.
type Pick struct {
	// Name is that of its flag, its link parameter and its form control. Flags and links also take Short.
	Name, Short string
	// Label stands beside its control, and Help beside its flag.
	Label, Help string
	// Choices are what a form offers. A number may be any other from zero to Max, which a form shows with Unit.
	Choices []Choice
	Max     int
	Unit    string
	// CircuitOnly marks a pick that karts ignore, and WithTrack one that a form offers as part of its tracks.
	CircuitOnly, WithTrack bool
	// Advanced marks a switch that a newcomer can do without, which a form folds away.
	Advanced bool

	// One of these three finds the field.
	on     func(*Race) *bool
	number func(*Race) *int
	choice func(*Race) *string
	// unless says when other picks make this one pointless.
	unless func(Race) bool
}

// Choice is a value that a form offers.
type Choice struct{ Value, Label, Hint string }

// Named returns the row of [Table] that has a name, long or short.
func Named(name string) (Pick, bool) {
	for _, pick := range Table {
		if name == pick.Name || name == cmp.Or(pick.Short, pick.Name) {
			return pick, true
		}
	}
	return Pick{}, false
}

// IsSwitch reports whether the pick is on or off.
func (p Pick) IsSwitch() bool { return p.on != nil }

// Matters reports whether the pick makes any difference to a race.
func (p Pick) Matters(race Race) bool {
	return (!p.CircuitOnly || race.Class == CircuitCars) && (p.unless == nil || !p.unless(race))
}

// Values lists what a choice can be, and is empty for a switch or a number.
func (p Pick) Values() (values []string) {
	for _, choice := range p.Choices {
		if p.choice != nil {
			values = append(values, choice.Value)
		}
	}
	return values
}

// Get spells the pick's value in a race.
func (p Pick) Get(race Race) string {
	switch {
	case p.on != nil:
		return strconv.FormatBool(*p.on(&race))
	case p.number != nil:
		return strconv.Itoa(*p.number(&race))
	default:
		return *p.choice(&race)
	}
}

// Set reads a value as people type it. No text at all turns a switch on, and leaves a choice to its default.
func (p Pick) Set(race *Race, text string) error {
	tidy := strings.ToLower(strings.TrimSpace(text))
	switch {
	case p.on != nil:
		on := slices.Contains([]string{"", "1", "on", "t", "true", "yes"}, tidy)
		if !on && !slices.Contains([]string{"0", "off", "f", "false", "no"}, tidy) {
			return fmt.Errorf("%s must be on or off, not %.40q", p.Name, text)
		}
		*p.on(race) = on
	case p.number != nil:
		number, err := strconv.Atoi(tidy)
		if err != nil {
			return fmt.Errorf("%s must be a whole number, not %.40q", p.Name, text)
		}
		if number < 0 || number > p.Max {
			return fmt.Errorf("there may be from 1 to %d %s, not %d", p.Max, p.Name, number)
		}
		*p.number(race) = number
	default:
		if tidy != "" && !slices.Contains(p.Values(), tidy) {
			return fmt.Errorf("%s cannot be %.40q; choose from %s", p.Name, text, strings.Join(p.Values(), ", "))
		}
		*p.choice(race) = tidy
	}
	return nil
}

// Tidy checks picks that may come from anyone, and fills in the defaults of all but the track and the class.
func (r Race) Tidy() (Race, error) {
	for _, pick := range Table {
		if err := pick.Set(&r, pick.Get(r)); err != nil {
			return r, err
		}
		if value := pick.Get(r); value == "" || value == "0" {
			_ = pick.Set(&r, pick.Get(DefaultRace()))
		}
	}
	return r, nil
}
