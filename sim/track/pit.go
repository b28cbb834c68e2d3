package track

import "github.com/retick/retick/core/fixed"

// PitWallHalfWidth is half the thickness of the wall between road and pit lane.
const PitWallHalfWidth = fixed.One / 4

// Pit is a pit lane. It lies beside the road, inside the outer wall of its
// side, and shares the road's progress. All of that side is asphalt from Fork to
// Merge. It usually spans the start line, so compare its values with [Track.Between].
type Pit struct {
	Side Side
	// The lane leaves the road at Fork. From Entry to Exit the pit wall parts the
	// two and the limiter holds. By Merge the lane has rejoined.
	Fork, Entry, Exit, Merge fixed.Num
	Wall                     fixed.Num // the offset of the middle of the pit wall
	Lane                     fixed.Num // the offset to drive along; the boxes lie beyond it
	Limit                    fixed.Num // the limiter's speed, in m/s
	Boxes                    []Place   // one for each grid place
}

// HasPit reports whether the track has a pit lane.
func (t *Track) HasPit() bool { return len(t.Pit.Boxes) > 0 }

// InPit reports whether a position on a station's segment is behind the pit
// wall, which is where the limiter holds.
func (t *Track) InPit(station int32, offset fixed.Num) bool {
	return t.Stations[station].Flags&PitWall != 0 && t.Pit.Side.Offset(offset-t.Pit.Wall) > 0
}

// PitLine returns the offset to follow through the pit lane. It eases from the
// pit's side of the road into the lane after Fork and back before Merge, and
// keeps to that side of the road elsewhere.
func (t *Track) PitLine(progress fixed.Num) fixed.Num {
	const (
		inset = 2 * fixed.One // from the edge of the road
		clear = 3 * fixed.One // driven straight, before and after the pit wall
	)
	pit := &t.Pit
	station := t.At(progress)
	roadside := pit.Side.Offset(station.Edges[pit.Side].Road - inset)
	var share fixed.Num
	switch {
	case station.Flags&PitLane == 0:
		return roadside
	case station.Flags&PitWall != 0:
		return pit.Lane
	case t.Between(progress, pit.Fork, pit.Entry):
		share = t.Wrap(progress - pit.Fork).Div(t.Wrap(pit.Entry-pit.Fork) - clear)
	default:
		share = t.Wrap(pit.Merge - progress).Div(t.Wrap(pit.Merge-pit.Exit) - clear)
	}
	share = min(share, fixed.One)
	return fixed.Lerp(roadside, pit.Lane, share.Mul(share).Mul(3*fixed.One-2*share))
}
