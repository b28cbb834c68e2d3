package trackbuild

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"regexp"
	"strings"
	"testing"
)

// centreline is a ring of 1,200 m radius, whose road is 10 m wide for half of it and then 16, and lies mostly to the right.
func centreline(format string) string {
	var rows strings.Builder
	for i, p := range curve(200, func(a float64) point { return cmplx.Rect(1200, a) }) {
		fmt.Fprintf(&rows, format, real(p), imag(p), 7.5+float64(i/100*6), 2.5)
	}
	return rows.String()
}

const plainRow = "%.2f,%.2f,%.2f,%.2f\n"

func TestACSVKeepsItsWidths(t *testing.T) {
	built := build(t, []byte("# x_m,y_m,w_tr_right_m,w_tr_left_m\n"+centreline(plainRow)), Options{})
	stations := built.Track.Stations
	for quarter, want := range map[int]float64{1: 10, 3: 16} {
		edges := stations[len(stations)*quarter/4].Edges
		if got := (edges[0].Road + edges[1].Road).Float(); math.Abs(got-want) > 0.1 {
			t.Errorf("the road is %.1f m wide, want %.0f", got, want)
		}
	}
	// The middle of the road is 2.5 and 5.5 m outside the line.
	wantLength(t, "off centre", built, 2*math.Pi*1204, 0.001)

	edges := build(t, []byte(centreline(plainRow)), Options{Width: 20}).Track.Stations[0].Edges
	if got := (edges[0].Road + edges[1].Road).Float(); got != 20 {
		t.Errorf("--width 20 gave %v", got)
	}
}

func TestHowASpreadsheetSavedACSVMakesNoDifference(t *testing.T) {
	read := func(text string) string {
		p, err := readPlan([]byte(text), Options{})
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(p.path.points, len(p.sections))
	}
	plain := "x,y,width right,width left\n" + centreline(plainRow)
	european := strings.NewReplacer(",", ";", ".", ",").Replace
	grouped := regexp.MustCompile(`(-?\d)(\d{3}\.\d+)`).ReplaceAllString(plain, `"$1,$2"`)
	want := read(plain)
	for name, text := range map[string]string{
		"no headings":          centreline(plainRow),
		"semicolons":           "sep=;\n" + european(plain),
		"tabs":                 strings.ReplaceAll(plain, ",", "\t"),
		"quoted decimal comma": "X,Y,Right,Left\n" + strings.ReplaceAll(centreline(`"%.2f","%.2f","%.2f","%.2f"`+"\n"), ".", ","),
		"thousands":            grouped,
		"title and empty rows": "\ufeffMy circuit,,,\r\nSurveyed,2026,5,\r\n,,,\r\n" + strings.ReplaceAll(plain, "\n", ",\r\n") + ",,,\r\n",
		"old Macintosh":        strings.ReplaceAll(plain, "\n", "\r"),
		"other order":          "Note,Left (m),Y (m),X (m),Right (m)\n" + centreline("bend, %.2[4]f, %.2[2]f, %.2[1]f, %.2[3]f\n"),
	} {
		if got := read(text); got != want {
			t.Errorf("%s: %.100s", name, got)
		}
	}
}

func TestCSVFaultsNameTheirLine(t *testing.T) {
	plain := []byte("x,y,right,left\n" + centreline(plainRow))
	wantFault(t, bytes.Replace(plain, []byte("1199.41"), []byte("#REF!"), 1), "line 3", `x is "#REF!"`)
	wantFault(t, bytes.Replace(plain, []byte("1199.41"), nil, 1), "line 3", `x is ""`)
	wantFault(t, bytes.Replace(plain, []byte(",7.50"), []byte(",-7.50"), 1), "line 2", "below zero")
	wantFault(t, bytes.Replace(plain, []byte("x,y"), []byte("x_ft,y_ft"), 1), "named x and y, in metres", "x_ft")
	wantFault(t, []byte(centreline("%.2[1]f,%.2[2]f,%.2[3]f\n")), "3 columns and no headings")
	wantFault(t, []byte("x_m,y_m,w_tr_right_m,w_tr_left_m\r\n0,0,5,5\r\n"), "too few rows")
	wantFault(t, []byte("\ufeff\r\n"), "the file is empty")
}

func TestWidthsThatCannotBeUsedAreReported(t *testing.T) {
	_, notes, err := readCSV([]byte("x,y,right,left\n" + centreline("%.2[1]f,%.2[2]f,%.2[3]f,\n")))
	if err != nil || len(notes) != 1 || !strings.Contains(notes[0], "lack a width") {
		t.Errorf("an empty column gave %q and %v", notes, err)
	}
}
