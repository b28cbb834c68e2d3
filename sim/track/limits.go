package track

import "github.com/retick/retick/core/fixed"

// The limits of a compiled track. [Decode] refuses a track beyond them, so the
// rules may size their state by them and multiply any of its numbers safely.
const (
	MaxFileSize = 512 << 10 // bytes; a track of 20 km takes about 20 KB
	MaxNameSize = 64        // bytes in an id or a name

	MinLength = 200 * fixed.One
	MaxLength = 40_000 * fixed.One
	// MaxCoordinate bounds X and Y, which keeps a squared distance within a Num.
	MaxCoordinate = 16_000 * fixed.One
	MaxHeight     = 10_000 * fixed.One
	MaxSlope      = fixed.One * 30 / 100
	MinRadius     = 5 * fixed.One // of the centreline

	MinRoad     = 3 * fixed.One  // from the centreline to the edge of the asphalt
	MaxWall     = 60 * fixed.One // from the centreline
	MinCorridor = 4 * fixed.One  // between two walls, the pit wall included

	MinCheckpoints = 12
	MaxCheckpoints = 15
	KartGrid       = 8  // the fewest grid places
	CircuitGrid    = 20 // the most, and what every circuit track has

	MaxCoins       = 15
	BoxesInRow     = 4
	MaxBoxes       = 4 * BoxesInRow
	MaxPads        = 16
	MaxRamps       = 8
	MaxStacks      = 32
	MaxRaisedKerbs = 32
	MaxProps       = 8000
)

const (
	maxBodySize    = 4 << 20 // bytes, once inflated
	maxFeatureSize = 30 * fixed.One
	maxRise        = 3 * fixed.One
	maxPropSize    = 2 * MaxCoordinate
	minPitTaper    = 10 * fixed.One
)
