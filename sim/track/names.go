package track

import "strings"

// Class is the kind of racer that a track was made for. Either can race on any track.
type Class uint8

// The classes.
const (
	Kart Class = iota
	Circuit
	classCount
)

func (c Class) String() string { return nameAt("kart circuit", uint8(c)) }

// Surface is what a racer stands on.
type Surface uint8

// The surfaces.
const (
	Asphalt Surface = iota
	Kerb
	Sand
	Grass
	surfaceCount
)

func (s Surface) String() string { return nameAt("asphalt kerb sand grass", uint8(s)) }

// Theme chooses a track's land, sky and colours.
type Theme uint8

// The themes.
const (
	Meadow Theme = iota
	Fairground
	Airfield
	Harbour
	Forest
	Alpine
	Fjord
	Sea
	Mountain
	themeCount
)

func (t Theme) String() string {
	return nameAt("meadow fairground airfield harbour forest alpine fjord sea mountain", uint8(t))
}

// nameAt returns one of the words in names, or "" past the last.
func nameAt(names string, index uint8) string {
	for name := range strings.FieldsSeq(names) {
		if index == 0 {
			return name
		}
		index--
	}
	return ""
}
