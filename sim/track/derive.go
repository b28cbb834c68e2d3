package track

import (
	"fmt"
	"slices"

	"github.com/retick/retick/core/fixed"
)

// prepare validates what was read and fills in the derived fields. Each step
// relies on the checks before it.
func (t *Track) prepare() error {
	t.Length = fixed.Num(len(t.Stations)) * Spacing
	if t.Length < MinLength {
		return fmt.Errorf("it is %d m long, and the least is %d m", t.Length.Round(), MinLength.Round())
	}
	if err := t.validateInfo(); err != nil {
		return err
	}
	t.deriveCentreline()
	if err := t.validateStations(); err != nil {
		return err
	}
	t.deriveCrossSections()
	t.deriveLine()
	for _, validate := range []func() error{t.validateMarks, t.validatePit, t.validateFeatures, t.validateScenery} {
		if err := validate(); err != nil {
			return err
		}
	}
	t.derivePit()
	t.derivePlaces(t.Grid)
	t.indexFeatures()
	return nil
}

// around returns the stations a number of steps before and after one.
func (t *Track) around(i, steps int) (before, after *Station) {
	n := len(t.Stations)
	return &t.Stations[(i+n-steps)%n], &t.Stations[(i+steps)%n]
}

func (t *Track) deriveCentreline() {
	for i := range t.Stations {
		s := &t.Stations[i]
		before, after := t.around(i, 1)
		s.Heading = after.Pos.Sub(before.Pos).Angle()
		s.Dir = s.Heading.Unit()
		s.Slope = (after.Height - s.Height).Div(Spacing)
	}
	for i := range t.Stations {
		before, after := t.around(i, 1)
		t.Stations[i].Curvature = (after.Heading - before.Heading).Radians().Div(2 * Spacing)
	}
}

func (t *Track) deriveCrossSections() {
	t.Min, t.Max = t.Stations[0].Pos, t.Stations[0].Pos
	for i := range t.Stations {
		s := &t.Stations[i]
		_, after := t.around(i, 1)
		chord := after.Pos.Sub(s.Pos).Unit()
		s.across = chord.Left().Scale((2 * fixed.One).Div(chord.Dot(s.Dir.Add(after.Dir))))
		for _, wall := range [...]fixed.Vec{s.Point(s.Edges[Left].Wall), s.Point(-s.Edges[Right].Wall)} {
			t.Min = fixed.Vec{X: min(t.Min.X, wall.X), Y: min(t.Min.Y, wall.Y)}
			t.Max = fixed.Vec{X: max(t.Max.X, wall.X), Y: max(t.Max.Y, wall.Y)}
		}
	}
}

// WithLine returns a copy of the track whose racing line has other offsets, one for each station.
func (t *Track) WithLine(offsets []fixed.Num) *Track {
	other := *t
	other.Stations = slices.Clone(t.Stations)
	for i := range other.Stations {
		other.Stations[i].Line = offsets[i]
	}
	other.deriveLine()
	return &other
}

func (t *Track) deriveLine() {
	for i := range t.Stations {
		s := &t.Stations[i]
		s.LinePos = s.Point(s.Line)
	}
	for i := range t.Stations {
		s := &t.Stations[i]
		before, after := t.around(i, 1)
		s.LineStep = after.LinePos.Sub(s.LinePos).Len()
		s.LineHeading = after.LinePos.Sub(before.LinePos).Angle()
	}
	for i := range t.Stations {
		s := &t.Stations[i]
		before, after := t.around(i, 1)
		turn := (after.LineHeading - before.LineHeading).Radians()
		s.LineCurvature = turn.Div(max(before.LineStep+s.LineStep, fixed.One))
	}
	profile := t.Solve(t.Class.Limits())
	t.LapTime = profile.LapTime
	for i, speed := range profile.Speed {
		t.Stations[i].Speed = speed
	}
}

func (t *Track) derivePit() {
	if !t.HasPit() {
		return
	}
	t.derivePlaces(t.Pit.Boxes)
	for i := range t.Stations {
		progress := fixed.Num(i) * Spacing
		if t.Between(progress, t.Pit.Fork, t.Pit.Merge) {
			t.Stations[i].Flags |= PitLane
		}
		if t.Between(progress, t.Pit.Entry, t.Pit.Exit) {
			t.Stations[i].Flags |= PitWall
		}
	}
}

func (t *Track) derivePlaces(places []Place) {
	for i, p := range places {
		places[i] = t.Place(p.Progress, p.Offset)
	}
}

func (t *Track) indexFeatures() {
	for kind := range FeatureKinds {
		features := *t.Features(kind)
		for i := range features {
			f := &features[i]
			f.Kind, f.Index, f.Place = kind, uint8(i), t.Place(f.Progress, f.Offset)
			reach := f.HalfLength + NearReach
			for station := (f.Progress - reach) >> spacingBits; station<<spacingBits <= f.Progress+reach; station++ {
				s := t.At(station << spacingBits)
				s.near = append(s.near, *f)
			}
		}
	}
}
