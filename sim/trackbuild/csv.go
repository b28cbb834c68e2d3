package trackbuild

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// column is what a table's column holds.
type column int

const (
	eastColumn column = iota
	northColumn
	longitudeColumn
	latitudeColumn
	heightColumn
	widthColumn
	rightColumn
	leftColumn
	columnKinds
)

// columnNames are headings, reduced by columnOf to their sorted words.
var columnNames = [columnKinds][]string{
	eastColumn:      {"x", "east", "easting"},
	northColumn:     {"y", "north", "northing"},
	longitudeColumn: {"lon", "lng", "long", "longitude"},
	latitudeColumn:  {"lat", "latitude"},
	heightColumn:    {"z", "height", "ele", "elevation", "alt", "altitude"},
	widthColumn:     {"w", "width"},
	rightColumn:     {"right", "right w", "right width"},
	leftColumn:      {"left", "left w", "left width"},
}

func columnOf(heading string) (column, bool) {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"m", "metres", "meters", "deg", "degrees", "tr", "track", "road", "gps"}, word)
	})
	slices.Sort(words)
	index := slices.IndexFunc(columnNames[:], func(names []string) bool { return slices.Contains(names, strings.Join(words, " ")) })
	return column(index), index >= 0
}

// tidyNumber takes out what a spreadsheet puts in and around a number, but for its commas and points.
var tidyNumber = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "−", "-", "m", "")

var numberShape = regexp.MustCompile(`^[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?$`)

func isNumber(cell string) bool {
	return numberShape.MatchString(tidyNumber.Replace(strings.TrimSpace(cell)))
}

func holdsNumbers(cells []string) bool {
	first := slices.IndexFunc(cells, isNumber)
	return first >= 0 && slices.ContainsFunc(cells[first+1:], isNumber)
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	// A reader takes no lone CR for the end of a line, which is how a spreadsheet saves "CSV (Macintosh)".
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return reader
}

const separators = "\t;|,"

// separatorOf returns what parts the numbers in a table's rows, or zero if the text is no table. The comma comes last,
// since beside another separator it is part of the numbers.
func separatorOf(text []byte) rune {
	for _, separator := range separators {
		reader, rows, numeric := newCSVReader(text[:min(len(text), 16<<10)], separator), 0, 0
		for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
			if rows++; holdsNumbers(cells) && (!strings.HasPrefix(cells[0], "#")) {
				numeric++
			}
		}
		if numeric >= 3 && numeric > rows/3 {
			return separator
		}
	}
	return 0
}

// beginsWithHeadings reports whether the first line names the columns of a centreline, and is no remark.
func beginsWithHeadings(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	cells := strings.FieldsFunc(string(first), func(r rune) bool { return strings.ContainsRune(separators, r) })
	return !bytes.HasPrefix(first, []byte("#")) && new(table).takeHeadings(cells)
}

type tableRow struct {
	line  int
	cells []string
}

// table is the rows of a CSV file that hold points.
type table struct {
	// columns has the index of each kind of column that there is.
	columns map[column]int
	rows    []tableRow
	// decimalComma says that 1,5 is one and a half.
	decimalComma bool
	notes        []string
}

// readCSV reads a centreline with a point in each row.
func readCSV(text []byte) (_ []geoLine, notes []string, err error) {
	var t table
	if err := t.read(newCSVReader(text, separatorOf(text))); err != nil {
		return nil, nil, err
	}
	t.findDecimalMark()
	positions, offCentre := make([]position, len(t.rows)), make([]float64, len(t.rows))
	var origin point
	widthless := 0
	for i, row := range t.rows {
		values, given, err := t.values(row)
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", row.line, err)
		}
		at := position{longitude: values[longitudeColumn], latitude: values[latitudeColumn]}
		if metres := complex(values[eastColumn], values[northColumn]); t.has(eastColumn, northColumn) {
			if i == 0 {
				origin = metres
			}
			if at = positionAt(metres - origin); norm(metres-origin) > 1e6 {
				return nil, nil, fmt.Errorf("line %d: the point is %.0f km from the first: x and y must be metres", row.line, norm(metres-origin)/1000)
			}
		} else if err := at.checkDegrees(); err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", row.line, err)
		}
		at.height, at.hasHeight, at.width = values[heightColumn], given[heightColumn], values[widthColumn]
		if given[leftColumn] && given[rightColumn] {
			at.width, offCentre[i] = values[leftColumn]+values[rightColumn], (values[leftColumn]-values[rightColumn])/2
		}
		if at.width == 0 && (t.has(widthColumn) || t.has(leftColumn, rightColumn)) {
			widthless++
		}
		positions[i] = at
	}
	if widthless > 0 {
		t.notes = append(t.notes, fmt.Sprintf("%d of the %d rows lack a width, or one side of it, so theirs was not used", widthless, len(t.rows)))
	}
	// A road lies evenly about its centreline, so the line moves to the middle of the two edges.
	line := geoLine{positions: slices.Clone(positions)}
	for i, at := range positions {
		along := unit(positions[min(i+1, len(positions)-1)].from(positions[max(i-1, 0)]))
		line.positions[i] = at.moved(scale(along*1i, clamp(offCentre[i], -maxWidth, maxWidth)))
	}
	return []geoLine{line}, t.notes, nil
}

func (t *table) has(kinds ...column) bool {
	return !slices.ContainsFunc(kinds, func(kind column) bool { _, found := t.columns[kind]; return !found })
}

// read takes the headings, and every row below them that is not empty, a remark or a repeat of them.
func (t *table) read(reader *csv.Reader) error {
	var headings, title []string
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("the CSV is broken: %w", err)
		}
		line, _ := reader.FieldPos(0)
		switch {
		case strings.TrimSpace(strings.Join(cells, "")) == "" || slices.Equal(cells, headings):
		case headings == nil && t.takeHeadings(cells):
			headings, t.rows = cells, nil
		case strings.HasPrefix(cells[0], "#") && !holdsNumbers(cells[1:]):
		case holdsNumbers(cells) || slices.ContainsFunc(cells, isNumber) && len(t.rows) > 0:
			t.rows = append(t.rows, tableRow{line, cells})
		case len(t.rows) == 0 && len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })) > 1:
			title = cells
		}
	}
	switch {
	case headings != nil:
		return nil
	case title != nil:
		return fmt.Errorf("the table needs columns named x and y, in metres, or lon and lat; it has %.80q", strings.Join(title, ", "))
	}
	t.columns = map[column]int{eastColumn: 0, northColumn: 1}
	count := 0
	for _, row := range t.rows {
		count = max(count, len(strings.Fields(strings.Join(collect(row.cells, func(cell *string) string { return tidyNumber.Replace(*cell) }), " "))))
	}
	if count == 4 {
		t.columns[rightColumn], t.columns[leftColumn] = 2, 3
	} else if count != 2 {
		return fmt.Errorf("the table has %d columns and no headings: name them, as in x,y,width or x,y,z", count)
	}
	return nil
}

func (t *table) takeHeadings(cells []string) bool {
	t.columns, t.notes = map[column]int{}, nil
	for i, heading := range cells {
		if kind, known := columnOf(heading); known && !t.has(kind) {
			t.columns[kind] = i
		} else if strings.TrimSpace(heading) != "" {
			t.notes = append(t.notes, fmt.Sprintf("the column %.40q was not used", heading))
		}
	}
	if t.has(leftColumn) != t.has(rightColumn) {
		t.notes = append(t.notes, "the table has the width on only one side, so it was not used")
	}
	return t.has(eastColumn, northColumn) || t.has(longitudeColumn, latitudeColumn)
}

// findDecimalMark goes by whichever of the two comes last in more of the numbers.
func (t *table) findDecimalMark() {
	commas := 0
	for _, row := range t.rows {
		for _, index := range t.columns {
			if index < len(row.cells) {
				cell := row.cells[index]
				commas += max(min(strings.LastIndexByte(cell, ',')-strings.LastIndexByte(cell, '.'), 1), -1)
			}
		}
	}
	t.decimalComma = commas > 0
}

var (
	swapMarks = strings.NewReplacer(",", ".", ".", ",")
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
)

func (t *table) values(row tableRow) (values [columnKinds]float64, given [columnKinds]bool, err error) {
	place := []column{eastColumn, northColumn}
	if !t.has(place...) {
		place = []column{longitudeColumn, latitudeColumn}
	}
	for kind := range columnKinds {
		var cell string
		if index, found := t.columns[kind]; found && index < len(row.cells) {
			cell = strings.TrimSpace(row.cells[index])
		}
		if cell == "" && !slices.Contains(place, kind) {
			continue
		}
		text := tidyNumber.Replace(cell)
		if t.decimalComma {
			text = swapMarks.Replace(text)
		}
		if strings.Contains(text, ",") && thousands.MatchString(text) {
			text = strings.ReplaceAll(text, ",", "")
		}
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
			return values, given, fmt.Errorf("%s is %.40q, which is not a number as the other rows write them", columnNames[kind][0], cell)
		}
		if kind >= widthColumn && value < 0 {
			return values, given, fmt.Errorf("a width is %g, and cannot be below zero", value)
		}
		values[kind], given[kind] = value, true
	}
	return values, given, nil
}
