package track

import "github.com/retick/retick/core/fixed"

// Prop is a piece of scenery: a model that fits a box. The box stands outside
// the walls, except that an airship floats above the track and water may pass
// beneath it.
type Prop struct {
	Kind    PropKind
	Variant uint8     // picks among a kind's colours and shapes; for a garage, the number of its box
	Pos     fixed.Vec // the middle of the footprint
	// Base is the height of the nearest road. For an airship it is the height of
	// the underside, and for water and what floats on it, of the surface.
	Base fixed.Num
	// Heading is the direction of the prop's length. The road is on its left.
	Heading               fixed.Angle
	Length, Width, Height fixed.Num
}

// PropKind says what a prop is.
type PropKind uint8

// The kinds of prop.
const (
	Tree PropKind = iota
	Pine
	Palm
	Rock
	Stand
	Garage
	Building
	Chalet
	Billboard
	Floodlight
	FerrisWheel // its disc lies along its length
	Tent
	Airship
	ControlTower
	Jet
	Shed // a closed hangar; the one that is driven through is the Hangar flag
	Yacht
	Casino
	Lighthouse
	Turbine
	Peak  // a distant mountain
	Water // a level sheet that covers all lower ground in its footprint, whose bed lies below it away from the road
	propKindCount
)

func (k PropKind) String() string {
	return nameAt("tree pine palm rock stand garage building chalet billboard floodlight ferris-wheel tent "+
		"airship control-tower jet shed yacht casino lighthouse turbine peak water", uint8(k))
}
