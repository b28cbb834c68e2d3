package trackbuild

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
)

type gpxFile struct {
	Name   string `xml:"metadata>name"`
	Tracks []struct {
		Name   string     `xml:"name"`
		Points []gpxPoint `xml:"trkseg>trkpt"`
	} `xml:"trk"`
	Routes []struct {
		Name   string     `xml:"name"`
		Points []gpxPoint `xml:"rtept"`
	} `xml:"rte"`
}

type gpxPoint struct {
	Latitude  string `xml:"lat,attr"`
	Longitude string `xml:"lon,attr"`
	Height    string `xml:"ele"`
}

// kmlElement is any element of KML, whose folders and geometries nest freely.
type kmlElement struct {
	XMLName     xml.Name
	Name        string       `xml:"name"`
	Coordinates string       `xml:"coordinates"`
	Coords      []string     `xml:"coord"`
	Children    []kmlElement `xml:",any"`
}

// readXML reads the tracks and routes of GPX, or the lines of KML.
func readXML(text []byte) ([]geoLine, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text has been decoded, whatever it declares.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, fmt.Errorf("the XML is broken: %w", err)
		}
		root, isElement := token.(xml.StartElement)
		if !isElement {
			continue
		}
		switch strings.ToLower(root.Name.Local) {
		case "gpx":
			var file gpxFile
			if err := decoder.DecodeElement(&file, &root); err != nil {
				return nil, fmt.Errorf("the GPX is broken: %w", err)
			}
			return file.lines()
		case "kml":
			var file kmlElement
			if err := decoder.DecodeElement(&file, &root); err != nil {
				return nil, fmt.Errorf("the KML is broken: %w", err)
			}
			return file.appendLines(nil, "")
		default:
			return nil, fmt.Errorf("the XML is %.30q, not GPX or KML: export it as one of those, or as GeoJSON", root.Name.Local)
		}
	}
}

func (f *gpxFile) lines() (lines []geoLine, err error) {
	add := func(name string, points []gpxPoint) {
		line := geoLine{name: cmp.Or(name, f.Name), positions: make([]position, len(points))}
		for i := 0; i < len(points) && err == nil; i++ {
			line.positions[i], err = parsePosition(i, points[i].Longitude, points[i].Latitude, points[i].Height)
		}
		// A lap timer writes a track for each lap, and each begins where the last ended.
		if last := len(lines) - 1; last >= 0 && len(points) > 0 && norm(lines[last].end(1).from(line.end(0))) < smallGap {
			lines[last].positions = append(lines[last].positions, line.positions...)
		} else if len(points) > 0 {
			lines = append(lines, line)
		}
	}
	for _, track := range f.Tracks {
		add(track.Name, track.Points)
	}
	// Beside a track, a route is only the few points by which it was planned.
	for i := 0; i < len(f.Routes) && len(f.Tracks) == 0; i++ {
		add(f.Routes[i].Name, f.Routes[i].Points)
	}
	return lines, err
}

func (e *kmlElement) appendLines(lines []geoLine, name string) (_ []geoLine, err error) {
	line := geoLine{name: cmp.Or(strings.TrimSpace(e.Name), name)}
	var tuples [][]string
	switch e.XMLName.Local {
	case "LineString", "LinearRing":
		// Tuples are parted by spaces, and some tools write one after each comma too.
		for tuple := range strings.FieldsSeq(strings.ReplaceAll(e.Coordinates, ", ", ",")) {
			tuples = append(tuples, strings.Split(tuple, ","))
		}
	case "Track":
		tuples = collect(e.Coords, func(coord *string) []string { return strings.Fields(*coord) })
	}
	for i, tuple := range tuples {
		tuple = append(tuple, "", "", "")
		at, err := parsePosition(i, tuple[0], tuple[1], tuple[2])
		if err != nil {
			return nil, err
		}
		line.positions = append(line.positions, at)
	}
	if len(tuples) > 0 {
		lines = append(lines, line)
	}
	for i := 0; i < len(e.Children) && err == nil; i++ {
		lines, err = e.Children[i].appendLines(lines, line.name)
	}
	return lines, err
}

func parsePosition(index int, longitude, latitude, height string) (position, error) {
	east, eastErr := strconv.ParseFloat(strings.TrimSpace(longitude), 64)
	north, northErr := strconv.ParseFloat(strings.TrimSpace(latitude), 64)
	if eastErr != nil || northErr != nil {
		return position{}, fmt.Errorf("point %d of a line lacks a longitude or a latitude: it has %.20q and %.20q", index+1, longitude, latitude)
	}
	up, err := strconv.ParseFloat(strings.TrimSpace(height), 64)
	at := position{longitude: east, latitude: north, height: up, hasHeight: err == nil}
	return at, at.checkDegrees()
}
