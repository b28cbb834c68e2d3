package track

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retick/retick/core/fixed"
)

// StationError is a fault at one place on a track.
type StationError struct {
	Station int
	Fault   string
}

func (e *StationError) Error() string {
	return fmt.Sprintf("at %d m: %s", (fixed.Num(e.Station) * Spacing).Round(), e.Fault)
}

func (t *Track) validateInfo() error {
	if t.ID == "" || strings.Trim(t.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return fmt.Errorf("its id %q is not made of lower-case letters, digits and hyphens", t.ID)
	}
	// The Unicode tables grow between Go releases, and the control characters do not.
	if t.Name == "" || !utf8.ValidString(t.Name) || strings.ContainsFunc(t.Name, unicode.IsControl) {
		return fmt.Errorf("its name %q is not one line of text", t.Name)
	}
	return nil
}

func (t *Track) validateStations() error {
	for i := range t.Stations {
		_, next := t.around(i, 1)
		if fault := segmentFault(&t.Stations[i], next); fault != "" {
			return &StationError{Station: i, Fault: fault}
		}
	}
	return nil
}

func segmentFault(s, next *Station) string {
	chord := next.Pos.Sub(s.Pos)
	switch {
	case (chord.Len() - Spacing).Abs() > Spacing/20:
		return "the stations are not 2 m apart"
	case (next.Heading - s.Heading).Radians().Abs() > Spacing.Div(MinRadius),
		min(chord.Dot(s.Dir), chord.Dot(next.Dir)) < Spacing*9/10:
		return fmt.Sprintf("the corner's radius is under %d m", MinRadius.Round())
	case s.Slope.Abs() > MaxSlope:
		return fmt.Sprintf("the slope is over %d%%", (MaxSlope * 100).Round())
	case s.Line > s.Edges[Left].Kerb || -s.Line > s.Edges[Right].Kerb:
		return "the racing line leaves the road"
	}
	for side := Left; side <= Right; side++ {
		edge, nextWall := s.Edges[side], next.Edges[side].Wall
		outermost := side.Offset(max(edge.Wall, nextWall))
		wall := next.Point(outermost).Sub(s.Point(outermost))
		switch {
		case edge.Road < MinRoad:
			return fmt.Sprintf("the road is under %d m wide", 2*MinRoad.Round())
		case edge.Kerb < edge.Road || edge.Wall < edge.Kerb:
			return "the road, kerb and wall are out of order"
		case (nextWall - edge.Wall).Abs() > Spacing:
			return "a wall steps sideways"
		case min(wall.Dot(s.Dir), wall.Dot(next.Dir)) < Spacing/20:
			// Cross-sections that met inside the walls would give one point two places.
			return "the inside wall reaches the centre of the corner"
		}
	}
	return ""
}

func (t *Track) validateMarks() error {
	if len(t.Checkpoints) < MinCheckpoints || t.Checkpoints[0] != 0 {
		return fmt.Errorf("it needs %d to %d checkpoints, the first on the start line", MinCheckpoints, MaxCheckpoints)
	}
	for i, from := range t.Checkpoints {
		to := t.Length
		if i+1 < len(t.Checkpoints) {
			to = t.Checkpoints[i+1]
		}
		if to-from < 2*Spacing || to-from > t.Length/3 {
			return fmt.Errorf("checkpoint %d is not between 4 m and a third of a lap before the next", i+1)
		}
	}
	if t.Sectors[0] <= 0 || t.Sectors[1] <= t.Sectors[0] || t.Sectors[1] >= t.Length {
		return errors.New("its sectors are out of order")
	}
	if len(t.Grid) < KartGrid || t.Class == Circuit && len(t.Grid) < CircuitGrid {
		return fmt.Errorf("%d grid places are too few for a %v track", len(t.Grid), t.Class)
	}
	for i, p := range t.Grid {
		if !t.holds(p) || p.Progress <= t.Checkpoints[len(t.Checkpoints)-1] {
			return fmt.Errorf("grid place %d is not inside the walls between the last checkpoint and the start line", i+1)
		}
	}
	return nil
}

// holds reports whether a place is on the lap and inside the outer walls.
func (t *Track) holds(p Place) bool {
	return p.Progress >= 0 && p.Progress < t.Length && p.Offset.Abs() <= t.At(p.Progress).Edges[SideOf(p.Offset)].Wall
}

func (t *Track) validatePit() error {
	if !t.HasPit() {
		return nil
	}
	pit := &t.Pit
	marks := [...]fixed.Num{pit.Fork, pit.Entry, pit.Exit, pit.Merge}
	var length fixed.Num
	for i, mark := range marks {
		if mark < 0 || mark >= t.Length || mark%Spacing != 0 {
			return errors.New("the pit lane's marks are not at stations")
		}
		if i > 0 {
			part := t.Wrap(mark - marks[i-1])
			if length += part; part < minPitTaper || length > t.Length/2 {
				return errors.New("the pit lane's parts must be in order, 10 m or more each, and half a lap at most in all")
			}
		}
	}
	wall, lane := pit.Side.Offset(pit.Wall), pit.Side.Offset(pit.Lane)
	if pit.Limit < 5*fixed.One || lane < wall+fixed.One || len(pit.Boxes) < len(t.Grid) {
		return errors.New("the pit lane needs a limit of 5 m/s or more, a lane behind its wall, and a box for each grid place")
	}
	for along := fixed.Num(0); along <= t.Wrap(pit.Exit-pit.Entry); along += Spacing {
		spot := t.Spot(pit.Entry+along, 0)
		edge := t.Stations[spot.Station].Edges[pit.Side]
		if wall-PitWallHalfWidth < edge.Kerb || edge.Wall < max(wall+PitWallHalfWidth+MinCorridor, lane+fixed.One) {
			return &StationError{Station: int(spot.Station), Fault: "the pit lane does not fit between the road and the wall"}
		}
	}
	for i, box := range pit.Boxes {
		if !t.holds(box) || !t.Between(box.Progress, pit.Entry, pit.Exit) || pit.Side.Offset(box.Offset) < lane {
			return fmt.Errorf("pit box %d is not in the pit lane", i+1)
		}
	}
	return nil
}

func (t *Track) validateFeatures() error {
	if len(t.Boxes)%BoxesInRow != 0 {
		return errors.New("its item boxes are not in rows of four")
	}
	for kind := range FeatureKinds {
		for i, f := range *t.Features(kind) {
			if !t.holds(f.Place) || min(f.HalfLength, f.HalfWidth) < fixed.One/8 || f.Rise < 0 {
				return fmt.Errorf("%v %d is outside the walls or has no size", kind, i+1)
			}
		}
	}
	return nil
}

func (t *Track) validateScenery() error {
	for i, p := range t.Scenery {
		if min(p.Length, p.Width) <= 0 || p.Height < 0 {
			return fmt.Errorf("prop %d has no size", i+1)
		}
	}
	return nil
}
