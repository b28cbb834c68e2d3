package trackbuild

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	unicodenorm "golang.org/x/text/unicode/norm"

	"github.com/retick/retick/sim/track"
)

// MaxSourceSize is the size in bytes of the largest source.
const MaxSourceSize = 16 << 20

// Options fill in what a source does not say. The zero value is good.
type Options struct {
	// Name is used when the source has none.
	Name string
	// Class and the rest are for a centreline, not a layout. Left nil, a lap under 1.6 km is a kart track.
	Class *track.Class
	// Width is that of the whole road in metres. Zero takes the source's widths, or else 12.
	Width float64
	// Length picks, where roads fork, the lap that is nearest to so many metres.
	Length float64
	// Line picks one of several lines instead, counting from 1.
	Line int
}

// Result is a track that has been built and has passed [Check].
type Result struct {
	File  []byte       // for track.Decode
	Track *track.Track // File, decoded
	// SourceLength is the length in metres of the line that the source drew, once closed.
	SourceLength float64
	// Notes tell of choices that the track's maker may not expect.
	Notes []string
}

// Build compiles a layout, or a centreline in GeoJSON, CSV, GPX or KML, telling them apart by
// their content. A fault in a layout is a [*LineError].
func Build(source []byte, options Options) (*Result, error) {
	p, err := readPlan(source, options)
	if err != nil {
		return nil, err
	}
	if p.info.Name = cleanName(cmp.Or(p.info.Name, options.Name)); p.info.Name == "" {
		p.info.Name = "Custom track"
	}
	p.info.ID = cmp.Or(p.info.ID, idFrom(p.info.Name), "custom")

	c := newCourse(p)
	for _, stage := range []func() error{
		c.raiseBridges, c.measureRoom, c.placeStart, c.placeEdges, c.placeObstacles,
		c.solveLine, c.placePickups, c.placeMarks, c.placeScenery,
	} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	file := track.Encode(c.compile())
	built, err := track.Decode(file)
	if at, ok := errors.AsType[*track.StationError](err); ok {
		return nil, c.node(at.Station).errorf("%s", at.Fault)
	} else if err != nil {
		return nil, err
	}
	if problems := Check(built); len(problems) > 0 {
		return nil, c.node(steps(problems[0].At)).errorf("%s", problems[0].Fault)
	}
	if length := built.Length.Float(); math.Abs(length/p.path.sourceLength-1) > 0.02 {
		p.notef("the source is %.0f m long, and became %.0f m once its corners were made drivable", p.path.sourceLength, length)
	}
	return &Result{File: file, Track: built, SourceLength: p.path.sourceLength, Notes: c.notes}, nil
}

func readPlan(source []byte, options Options) (*plan, error) {
	if len(source) > MaxSourceSize {
		return nil, fmt.Errorf("the source is over the limit of %d MB", MaxSourceSize>>20)
	}
	if track.IsCompiled(source) {
		return nil, errors.New("this is a compiled track already, not a layout or a centreline")
	}
	if bytes.HasPrefix(source, []byte("PK\x03\x04")) {
		return nil, errors.New("this is a zip file, such as KMZ or a spreadsheet's own format: save it as KML or CSV")
	}
	text, _, err := transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), source)
	if err != nil {
		return nil, fmt.Errorf("the source is not text: %w", err)
	}
	var lines []geoLine
	var notes []string
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[")):
		lines, err = readGeoJSON(text)
	case bytes.HasPrefix(start, []byte("<")):
		lines, err = readXML(text)
	case separatorOf(text) != 0:
		lines, notes, err = readCSV(text)
	case beginsWithHeadings(start):
		return nil, errors.New("the table has headings, but too few rows of numbers below them to be a centreline")
	case options != Options{Name: options.Name}:
		return nil, errors.New("the class, width, length and line options are for a centreline: a layout states its own")
	default:
		return readLayout(string(text))
	}
	if err != nil {
		return nil, err
	}
	return survey(lines, notes, options)
}

// cleanName makes one line of a name, and cuts it to fit.
func cleanName(name string) string {
	name = strings.Join(strings.FieldsFunc(unicodenorm.NFC.String(name), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
	return strings.TrimSpace(strings.ToValidUTF8(name[:min(len(name), track.MaxNameSize)], ""))
}

func checkNameEncoding(name string) error {
	if strings.ContainsRune(name, utf8.RuneError) {
		return fmt.Errorf("the name %q is not in UTF-8: save the file as UTF-8", name)
	}
	return nil
}

// idFrom spells a name in lower-case ASCII, without its accents.
func idFrom(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsMark(r):
			return -1
		case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			return unicode.ToLower(r)
		}
		return ' '
	}, unicodenorm.NFD.String(name))
	return strings.Join(strings.Fields(plain), "-")
}

func checkLength(length float64) error {
	if low, high := track.MinLength.Float(), track.MaxLength.Float(); !(length >= low && length <= high) {
		return fmt.Errorf("the lap is %.0f m long, and must be from %.0f to %.0f m", length, low, high)
	}
	return nil
}
