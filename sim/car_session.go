package sim

// Session is what a match is for. All but a race are timed sessions of the circuit class: cars leave from the garage,
// and rank by their best laps.
type Session uint8

// The sessions. A weekend runs from Practice to Qualifying3, and then has its race.
const (
	RaceSession Session = iota
	Practice
	Qualifying1
	Qualifying2
	Qualifying3
)

// MaxMinutes is the longest that a timed session may be.
const MaxMinutes = 60

func sessionNames() []string { return []string{"race", "practice", "q1", "q2", "q3"} }

func (s Session) String() string { return nameOf(sessionNames(), uint8(s)) }

// Title returns the session's name as a heading.
func (s Session) Title() string {
	return nameOf([]string{"Race", "Practice", "Qualifying 1", "Qualifying 2", "Qualifying 3"}, uint8(s))
}

// MarshalText returns the session's name.
func (s Session) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a session's name in any case.
func (s *Session) UnmarshalText(text []byte) error {
	return parseName("session", sessionNames(), text, (*uint8)(s))
}

// Timed reports whether the session is run against the clock.
func (s Session) Timed() bool { return s != RaceSession }

// Runners returns how many of a field take part: of 20 cars, 15 in the second part of qualifying and 10 in the third.
// They are the first of Setup.Grid. The rest stay in the garage, and keep their places.
func (s Session) Runners(field int) int {
	switch s {
	case Qualifying2:
		return (field*3 + 3) / 4
	case Qualifying3:
		return (field + 1) / 2
	default:
		return field
	}
}
