package trackbuild

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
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

// geoPosition is a longitude, a latitude and perhaps a height. Converters write null for a reading that they lack.
type geoPosition []*float64

func readGeoJSON(text []byte) ([]geoLine, error) {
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
	return root.appendLines(nil, geoLine{}, false)
}

// appendLines adds the object's lines, each of them like a model that holds what the features around it say.
func (o *geoObject) appendLines(lines []geoLine, model geoLine, backwards bool) (_ []geoLine, err error) {
	var parts [][]geoPosition
	switch kind := strings.ToLower(o.Type); kind {
	case "featurecollection", "geometrycollection", "feature":
		children := slices.Concat(o.Features, o.Geometries)
		if o.Geometry != nil {
			children = append(children, *o.Geometry)
		}
		tags := o.tags()
		model.name = cmp.Or(tags["name"], model.name)
		direction := strings.ToLower(tags["oneway"])
		backwards = direction == "-1" || direction == "reverse"
		model.oneWay = backwards || slices.Contains([]string{"yes", "true", "1"}, direction)
		model.pitLane = slices.ContainsFunc([]string{model.name, tags["raceway"], tags["service"]}, pitLaneWords.MatchString)
		for i := 0; i < len(children) && err == nil; i++ {
			lines, err = children[i].appendLines(lines, model, backwards)
		}
		return lines, err
	case "point", "multipoint":
	case "linestring":
		parts = make([][]geoPosition, 1)
		err = json.Unmarshal(o.Coordinates, &parts[0])
	case "multilinestring", "polygon":
		err = json.Unmarshal(o.Coordinates, &parts)
	case "multipolygon":
		var polygons [][][]geoPosition
		err = json.Unmarshal(o.Coordinates, &polygons)
		parts = slices.Concat(polygons...)
	default:
		return nil, fmt.Errorf("this is not GeoJSON: it has an object of type %.30q", o.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("the coordinates of a %s are missing, or are not lists of numbers nested as that type needs", o.Type)
	}
	for _, part := range parts {
		if model.positions, err = positionsOf(part); err != nil {
			return nil, err
		}
		if backwards {
			slices.Reverse(model.positions)
		}
		lines = append(lines, model)
	}
	return lines, nil
}

// pitLaneWords are how mappers name the roads that a lap passes by.
var pitLaneWords = regexp.MustCompile(`(?i)pits?[ _-]*(lane|road|entry|exit|$)|boxen(gasse|stra)|voie des stands|corsia (dei )?box|penalty`)

// tags returns a feature's properties as text, by their names in lower case. OpenStreetMap's may be under "tags".
func (o *geoObject) tags() map[string]string {
	var properties, nested map[string]json.RawMessage
	// Properties are free-form, so ones of another shape just say nothing.
	_ = json.Unmarshal(o.Properties, &properties)
	_ = json.Unmarshal(properties["tags"], &nested)
	tags := map[string]string{}
	for _, source := range []map[string]json.RawMessage{nested, properties} {
		for _, key := range slices.Sorted(maps.Keys(source)) {
			var text string
			if json.Unmarshal(source[key], &text) != nil && strings.EqualFold(key, "oneway") {
				text = string(source[key])
			}
			tags[strings.ToLower(key)] = text
		}
	}
	return tags
}

func positionsOf(part []geoPosition) ([]position, error) {
	positions := make([]position, len(part))
	for i, p := range part {
		if len(p) < 2 || p[0] == nil || p[1] == nil {
			return nil, fmt.Errorf("point %d of a line lacks a longitude or a latitude", i+1)
		}
		positions[i] = position{longitude: *p[0], latitude: *p[1]}
		if len(p) > 2 && p[2] != nil {
			positions[i].height, positions[i].hasHeight = *p[2], true
		}
		if err := positions[i].checkDegrees(); err != nil {
			return nil, err
		}
	}
	return positions, nil
}
