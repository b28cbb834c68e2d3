package track

import "github.com/retick/retick/core/fixed"

// Feature is something on the road that a racer can meet. Coins, boxes and tyre
// stacks are discs of radius HalfWidth. The others are rectangles in progress
// and offset.
type Feature struct {
	Kind  FeatureKind // derived
	Index uint8       // derived: its place in the track's list of that kind
	Place             // its middle

	HalfLength, HalfWidth fixed.Num
	// Rise is the height of a ramp's lip, which is at Progress+HalfLength.
	Rise fixed.Num
}

// FeatureKind says what a feature is.
type FeatureKind uint8

// The kinds of feature.
const (
	Coin FeatureKind = iota
	Box
	Pad
	Ramp
	Stack
	RaisedKerb
	WheelZone
	FeatureKinds // how many kinds there are
)

func (k FeatureKind) String() string {
	return nameAt("coin box pad ramp stack raised-kerb wheel", uint8(k))
}

// Limit returns how many features of the kind a track may have.
func (k FeatureKind) Limit() int {
	return [...]int{MaxCoins, MaxBoxes, MaxPads, MaxRamps, MaxStacks, MaxRaisedKerbs, 1}[k]
}

// Features returns the track's list of one kind of feature.
func (t *Track) Features(kind FeatureKind) *[]Feature {
	return [...]*[]Feature{&t.Coins, &t.Boxes, &t.Pads, &t.Ramps, &t.Stacks, &t.RaisedKerbs, &t.WheelZones}[kind]
}

// NearReach is how far along the track [Track.Near] looks beyond a feature's ends.
const NearReach = 3 * fixed.One

// Near returns the features that come within NearReach of a station's segment,
// by progress. It is empty for most stations, and never holds a feature of
// another road that passes over or under.
func (t *Track) Near(station int32) []Feature { return t.Stations[station].near }

// Covers reports whether a position lies in the feature's rectangle, grown by margin.
func (t *Track) Covers(f *Feature, progress, offset, margin fixed.Num) bool {
	return (offset-f.Offset).Abs() <= f.HalfWidth+margin && t.Gap(f.Progress, progress).Abs() <= f.HalfLength+margin
}
