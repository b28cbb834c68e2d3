package track

import "github.com/retick/retick/core/fixed"

// Spacing is the distance between stations along the centreline.
const Spacing = fixed.Num(1) << spacingBits

const spacingBits = fixed.FractionBits + 1

// Track is one circuit. Fields marked "derived" are filled in by [Decode] and
// ignored by [Encode].
type Track struct {
	Info
	Theme Theme

	// Stations run in the racing direction. The first is on the start line, and
	// the last joins up with it.
	Stations []Station
	// Checkpoints holds 12 to 15 rising values of progress. The first is zero.
	Checkpoints []fixed.Num
	// Sectors holds the progress at which the second and third sectors begin.
	Sectors [2]fixed.Num
	// Grid lists the starting places from pole backwards, all behind the start
	// line and after the last checkpoint: 20 on a circuit track, 8 or more on a kart track.
	Grid []Place
	// Pit is the pit lane, or the zero value on a track without one.
	Pit Pit

	// Coins and Boxes are on every track, and belong to kart races alone.
	// Boxes come in rows of four.
	Coins, Boxes                     []Feature
	Pads, Ramps, Stacks, RaisedKerbs []Feature
	// WheelZones holds the runaway wheel's painted zone, if the track has one.
	WheelZones []Feature

	// Scenery is for drawing only.
	Scenery []Prop

	Length   fixed.Num // derived: one lap of the centreline
	LapTime  fixed.Num // derived: seconds for the solved lap, at the limits of the track's class
	Min, Max fixed.Vec // derived: the corners of a box around the walls
}

// Info names a track.
type Info struct {
	ID    string // lower-case letters, digits and hyphens
	Name  string
	Class Class
}

// Station is a cross-section of the track. The segment of a station reaches to
// the next one.
type Station struct {
	Pos    fixed.Vec // on the centreline
	Dir    fixed.Vec // derived: the racing direction, of length one
	across fixed.Vec // its dot product with a point of the segment gives the offset
	Height fixed.Num // the road is level from wall to wall
	Slope  fixed.Num // derived: rise for each metre of the segment
	Edges  [2]Edge   // indexed by Side
	Flags  Flags

	Heading   fixed.Angle // derived: Dir as an angle
	Curvature fixed.Num   // derived: 1/radius, positive in a left turn

	Line          fixed.Num   // the racing line's offset
	LinePos       fixed.Vec   // derived: the racing line in the world
	LineHeading   fixed.Angle // derived
	LineCurvature fixed.Num   // derived: 1/radius, positive in a left turn
	LineStep      fixed.Num   // derived: metres of racing line to the next station
	Speed         fixed.Num   // derived: solved speed on the line, in m/s, for the track's class

	near []Feature
}

// Point returns the place in the world at an offset from the station.
func (s *Station) Point(offset fixed.Num) fixed.Vec {
	return s.Pos.Add(s.Dir.Left().Scale(offset))
}

// Edge is one side of a cross-section. Its distances are from the centreline
// and positive, with Road ≤ Kerb ≤ Wall.
type Edge struct {
	Road   fixed.Num // where the asphalt ends
	Kerb   fixed.Num // where the kerb ends: equal to Road if there is none
	Wall   fixed.Num // the face of the wall
	Runoff Surface   // what lies between the kerb and the wall
}

// Side is a side of the road, seen in the racing direction.
type Side uint8

// The two sides.
const (
	Left Side = iota
	Right
)

// SideOf returns the side that an offset is on.
func SideOf(offset fixed.Num) Side {
	if offset < 0 {
		return Right
	}
	return Left
}

// Offset returns the offset that lies a distance from the centreline on this side.
func (s Side) Offset(distance fixed.Num) fixed.Num {
	if s == Right {
		return -distance
	}
	return distance
}

// Flags say what a segment is part of.
type Flags uint8

// The flags of a segment.
const (
	Bridge   Flags = 1 << iota // carried over another part of the road, with no ground beneath
	Tunnel                     // roofed, with ground above
	Hangar                     // inside a building that spans the walls
	WingZone                   // the drag-reducing wing may open
	PitLane                    // derived: between Pit.Fork and Pit.Merge
	PitWall                    // derived: between Pit.Entry and Pit.Exit

	storedFlags = Bridge | Tunnel | Hangar | WingZone
)

// Place is a marked position, facing along the track.
type Place struct {
	Progress, Offset fixed.Num

	Pos     fixed.Vec   // derived
	Height  fixed.Num   // derived
	Heading fixed.Angle // derived
}
