package trackbuild

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	maxGeoLines  = 2000
	maxGeoPoints = 200_000
	joinDistance = 5.0 // ends nearer than this are one place
	samePoint    = 0.01
)

// geoObject is any GeoJSON object.
type geoObject struct {
	Type        string
	Features    []geoObject
	Geometry    *geoObject
	Geometries  []geoObject
	Coordinates json.RawMessage
	Properties  json.RawMessage
}

// position is a longitude, a latitude and perhaps a height.
type position []float64

// UnmarshalJSON ends a position at a null, which converters write for a reading that they lack, and which would
// otherwise be read as zero.
func (p *position) UnmarshalJSON(text []byte) error {
	if known, _, found := bytes.Cut(text, []byte("null")); found && text[0] == '[' {
		text = slices.Concat(bytes.TrimRight(known, ", \t\r\n"), []byte("]"))
	}
	return json.Unmarshal(text, (*[]float64)(p))
}

// geoLine is a line or a ring, and the name of its feature.
type geoLine struct {
	name      string
	positions []position
}

func readGeoJSON(text []byte, options Options) (*plan, error) {
	var root geoObject
	if err := json.Unmarshal(text, &root); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("the JSON is broken on line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("this is not GeoJSON: %s is a JSON %s", cmp.Or(mismatch.Field, "the whole file"), mismatch.Value)
		}
		return nil, err
	}
	lines, err := root.appendLines(nil, "")
	if err != nil {
		return nil, err
	}
	// Ends that coincide go first, or both ends of a short piece would meet its neighbours and look like a fork.
	line, err := pickLine(joinLines(joinLines(lines, samePoint), joinDistance), options.Line)
	if err != nil {
		return nil, err
	}
	if err := checkNameEncoding(line.name); err != nil {
		return nil, err
	}
	return survey(line, options)
}

func (o *geoObject) appendLines(lines []geoLine, name string) (_ []geoLine, err error) {
	var parts [][]position
	switch kind := strings.ToLower(o.Type); kind {
	case "featurecollection", "geometrycollection", "feature":
		children := slices.Concat(o.Features, o.Geometries)
		if o.Geometry != nil {
			children = append(children, *o.Geometry)
		}
		name = cmp.Or(o.name(), name)
		for i := 0; i < len(children) && err == nil; i++ {
			lines, err = children[i].appendLines(lines, name)
		}
		return lines, err
	case "point", "multipoint":
	case "linestring":
		parts = make([][]position, 1)
		err = json.Unmarshal(o.Coordinates, &parts[0])
	case "multilinestring", "polygon":
		err = json.Unmarshal(o.Coordinates, &parts)
	case "multipolygon":
		var polygons [][][]position
		err = json.Unmarshal(o.Coordinates, &polygons)
		parts = slices.Concat(polygons...)
	default:
		return nil, fmt.Errorf("this is not GeoJSON: it has an object of type %.30q", o.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("the coordinates of a %s are missing, or are not lists of numbers nested as that type needs", o.Type)
	}
	for _, positions := range parts {
		if err := checkDegrees(positions); err != nil {
			return nil, err
		}
		if len(positions) > 1 {
			lines = append(lines, geoLine{name: name, positions: positions})
		}
	}
	if len(lines) > maxGeoLines {
		return nil, fmt.Errorf("the file has over %d lines: keep only the circuit", maxGeoLines)
	}
	return lines, nil
}

func (o *geoObject) name() (name string) {
	var properties map[string]json.RawMessage
	// Properties are free-form, so ones of another shape just give no name.
	_ = json.Unmarshal(o.Properties, &properties)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if strings.EqualFold(key, "name") {
			_ = json.Unmarshal(properties[key], &name)
		}
	}
	return name
}

func checkDegrees(positions []position) error {
	for i, p := range positions {
		switch {
		case len(p) < 2:
			return fmt.Errorf("point %d of a line lacks a longitude or a latitude", i+1)
		case math.Abs(p[0]) <= 90 && math.Abs(p[1]) > 90 && math.Abs(p[1]) <= 180:
			return fmt.Errorf("the coordinates (%g, %g) are not degrees of longitude and latitude: are the two swapped?", p[0], p[1])
		case math.Abs(p[0]) > 360 || math.Abs(p[1]) > 90:
			return fmt.Errorf("the coordinates (%.10g, %.10g) are not degrees: export the file in WGS 84 (EPSG:4326)", p[0], p[1])
		}
	}
	return nil
}

// from returns the metres east and north of an origin, on the WGS 84 ellipsoid.
func (p position) from(origin position) point {
	const equator, eccentricitySquared, radians = 6378137, 0.00669438, math.Pi / 180
	sin, cos := math.Sincos((origin[1] + p[1]) / 2 * radians)
	w := 1 - eccentricitySquared*sin*sin
	east := math.Remainder(p[0]-origin[0], 360) * cos
	north := (p[1] - origin[1]) * (1 - eccentricitySquared) / w
	return scale(complex(east, north), radians*equator/math.Sqrt(w))
}

func (l *geoLine) length() (length float64) {
	for i, p := range l.positions[1:] {
		length += norm(p.from(l.positions[i]))
	}
	return length
}

func (l *geoLine) end(last int) position { return l.positions[last*(len(l.positions)-1)] }

// joinLines chains lines whose ends are within reach, in any order and direction.
// It stops at a fork, where the way on is not known.
func joinLines(lines []geoLine, reach float64) (chains []geoLine) {
	type tip struct{ line, last int }
	meeting := make(map[tip][]tip)
	for i := range 2 * len(lines) {
		a := tip{i / 2, i % 2}
		for j := range i {
			b := tip{j / 2, j % 2}
			p, q := lines[a.line].end(a.last), lines[b.line].end(b.last)
			// A third meeting changes nothing, and the latitudes alone rule out most pairs.
			if len(meeting[a]) < 2 && math.Abs(p[1]-q[1]) < 1e-3 && norm(p.from(q)) < reach && (a.line != b.line || lines[a.line].length() > 2*reach) {
				meeting[a], meeting[b] = append(meeting[a], b), append(meeting[b], a)
			}
		}
	}
	used := make([]bool, len(lines))
	// follow returns the positions that lead on from a tip.
	follow := func(at tip) (positions []position) {
		for len(meeting[at]) == 1 && len(meeting[meeting[at][0]]) == 1 && !used[meeting[at][0].line] {
			next := meeting[at][0]
			part := slices.Clone(lines[next.line].positions)
			if next.last == 1 {
				slices.Reverse(part)
			}
			positions, used[next.line], at = append(positions, part...), true, tip{next.line, 1 - next.last}
		}
		return positions
	}
	for i, line := range lines {
		if !used[i] {
			used[i] = true
			after, before := follow(tip{i, 1}), follow(tip{i, 0})
			slices.Reverse(before)
			chains = append(chains, geoLine{name: line.name, positions: slices.Concat(before, line.positions, after)})
		}
	}
	return chains
}

func pickLine(lines []geoLine, number int) (geoLine, error) {
	const listed = 12
	switch {
	case len(lines) == 0:
		return geoLine{}, errors.New("the GeoJSON has no line: it needs a LineString, MultiLineString or Polygon")
	case number < 0 || number > len(lines):
		return geoLine{}, fmt.Errorf("there is no line %d: the file has %d", number, len(lines))
	case number > 0 || len(lines) == 1:
		return lines[max(number, 1)-1], nil
	}
	var list strings.Builder
	for i, line := range lines[:min(len(lines), listed)] {
		fmt.Fprintf(&list, "; %d is %.40q, %.0f m", i+1, cmp.Or(line.name, "unnamed"), line.length())
	}
	if len(lines) > listed {
		fmt.Fprintf(&list, "; and %d more", len(lines)-listed)
	}
	return geoLine{}, fmt.Errorf("the GeoJSON has several candidate lines (%d): keep one, or pick it with --line N%s", len(lines), list.String())
}
