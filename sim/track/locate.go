package track

import "github.com/retick/retick/core/fixed"

// maxWalk is how many stations Locate may move from its hint. Near the centre
// of a tight corner one tick can pass several.
const maxWalk = 16

// Spot is a position in the track's own terms. It may be kept in a game's state.
type Spot struct {
	Station  int32     // whose segment it is on
	Progress fixed.Num // in [0, Length)
	Offset   fixed.Num
}

// along returns how far the spot is through its segment, from zero to One.
func (s Spot) along() fixed.Num {
	return s.Progress & (Spacing - 1) >> (spacingBits - fixed.FractionBits)
}

// Locate finds pos on the stretch of road around the station near, which should
// be last tick's. It moves 32 m from there at most, so it never jumps to another
// road at a bridge or a hairpin. Any value of near is safe.
func (t *Track) Locate(pos fixed.Vec, near int32) Spot {
	if uint32(near) >= uint32(len(t.Stations)) {
		near = 0
	}
	from, to := &t.Stations[near], &t.Stations[t.Next(near)]
	past, beyond := from.ahead(pos), to.ahead(pos)
	for steps := 0; beyond >= 0 && steps < maxWalk; steps++ {
		near = t.Next(near)
		from, to = to, &t.Stations[t.Next(near)]
		past, beyond = beyond, to.ahead(pos)
	}
	for steps := 0; past < 0 && steps < maxWalk; steps++ {
		near = t.Previous(near)
		from = &t.Stations[near]
		past, beyond = from.ahead(pos), past
	}
	spot := Spot{Station: near, Progress: fixed.Num(near) << spacingBits, Offset: pos.Sub(from.Pos).Dot(from.across)}
	if past > 0 && beyond < 0 {
		spot.Progress += past << spacingBits / (past - beyond) & (Spacing - 1)
	}
	return spot
}

// ahead returns how far pos lies in front of the station's cross-section.
func (s *Station) ahead(pos fixed.Vec) fixed.Num { return pos.Sub(s.Pos).Dot(s.Dir) }

// Spot returns the spot at any progress, which it wraps, and an offset.
func (t *Track) Spot(progress, offset fixed.Num) Spot {
	progress = t.Wrap(progress)
	return Spot{Station: int32(progress >> spacingBits), Progress: progress, Offset: offset}
}

// At returns the station whose segment holds any progress, which it wraps.
func (t *Track) At(progress fixed.Num) *Station { return &t.Stations[t.Wrap(progress)>>spacingBits] }

// Next returns the station after one.
func (t *Track) Next(station int32) int32 {
	if int(station)+1 == len(t.Stations) {
		return 0
	}
	return station + 1
}

// Previous returns the station before one.
func (t *Track) Previous(station int32) int32 {
	if station == 0 {
		return int32(len(t.Stations)) - 1
	}
	return station - 1
}

// Wrap brings any progress into [0, Length).
func (t *Track) Wrap(progress fixed.Num) fixed.Num {
	if uint64(progress) < uint64(t.Length) {
		return progress
	}
	return progress.Mod(t.Length)
}

// Gap returns the distance from one progress to another the short way round:
// positive when to is ahead. Both must lie in [0, Length).
func (t *Track) Gap(from, to fixed.Num) fixed.Num {
	gap := to - from
	if gap >= t.Length>>1 {
		return gap - t.Length
	}
	if gap < -(t.Length >> 1) {
		return gap + t.Length
	}
	return gap
}

// Between reports whether progress lies on the stretch that begins at from and
// ends just before to. All three must lie in [0, Length).
func (t *Track) Between(progress, from, to fixed.Num) bool {
	if from <= to {
		return progress >= from && progress < to
	}
	return progress >= from || progress < to
}

// World returns where a spot is in the world. It undoes Locate.
func (t *Track) World(s Spot) fixed.Vec {
	return t.Stations[s.Station].Point(s.Offset).Lerp(t.Stations[t.Next(s.Station)].Point(s.Offset), s.along())
}

// Place returns the position, height and heading at any progress and offset.
func (t *Track) Place(progress, offset fixed.Num) Place {
	s := t.Spot(progress, offset)
	return Place{Progress: s.Progress, Offset: offset, Pos: t.World(s), Height: t.Height(s), Heading: t.Heading(s)}
}

// Height returns the height of the road at a spot, leaving ramps aside.
func (t *Track) Height(s Spot) fixed.Num {
	station := &t.Stations[s.Station]
	return station.Height + station.Slope.Mul(s.Progress&(Spacing-1))
}

// Heading returns the racing direction at a spot.
func (t *Track) Heading(s Spot) fixed.Angle {
	from := t.Stations[s.Station].Heading
	return from + (t.Stations[t.Next(s.Station)].Heading - from).Scale(s.along())
}

// Line returns the racing line's offset beside a spot.
func (t *Track) Line(s Spot) fixed.Num {
	return fixed.Lerp(t.Stations[s.Station].Line, t.Stations[t.Next(s.Station)].Line, s.along())
}

// Surface returns what lies at a spot.
func (t *Track) Surface(s Spot) Surface {
	edge := &t.Stations[s.Station].Edges[SideOf(s.Offset)]
	switch distance := s.Offset.Abs(); {
	case distance <= edge.Road:
		return Asphalt
	case distance <= edge.Kerb:
		return Kerb
	}
	return edge.Runoff
}

// Walls returns the offsets of the walls to the right (low) and left (high) of
// a spot. lastOffset is the racer's offset a tick ago, and says which side of
// the pit wall it is on. The walls are always MinCorridor apart or more, and an
// outer wall closes in by no more than a metre for each metre of progress.
func (t *Track) Walls(s Spot, lastOffset fixed.Num) (low, high fixed.Num) {
	from, to := &t.Stations[s.Station], &t.Stations[t.Next(s.Station)]
	along := s.along()
	low = -fixed.Lerp(from.Edges[Right].Wall, to.Edges[Right].Wall, along)
	high = fixed.Lerp(from.Edges[Left].Wall, to.Edges[Left].Wall, along)
	switch {
	case from.Flags&PitWall == 0:
		return low, high
	case lastOffset > t.Pit.Wall || lastOffset == t.Pit.Wall && t.Pit.Side == Right:
		return t.Pit.Wall + PitWallHalfWidth, high
	}
	return low, t.Pit.Wall - PitWallHalfWidth
}
