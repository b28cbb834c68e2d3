package trackbuild

import (
	"fmt"

	"github.com/retick/retick/sim/track"
)

// plan is what a source asks for. Its places are distances along the source's
// line; whatever it leaves out, the builder chooses.
type plan struct {
	info  track.Info
	theme track.Theme
	path  path

	sections   []section
	heights    []heightMark
	heightBlur float64
	zones      []zone
	start      *anchor
	pit        *pitRequest
	features   []featureRequest
	props      []propRequest
	sea        bool

	notes []string
}

func (p *plan) notef(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// anchor is a distance along the source, and the line of a layout that gave it.
type anchor struct {
	at   float64
	line int
}

// section is the road's cross-section, from its anchor to the next section.
type section struct {
	anchor
	width  float64
	runoff [2]runoff
	kerbs  *[2]bool // nil leaves them to the builder
}

type runoff struct {
	width   float64
	surface *track.Surface // nil is grass, with sand outside corners
}

type heightMark struct {
	anchor
	height float64
}

type zone struct {
	from, to anchor
	flag     track.Flags
}

type pitRequest struct {
	line     int
	sides    []track.Side
	optional bool
}

type featureRequest struct {
	anchor
	kind   track.FeatureKind
	count  int
	offset *float64 // nil is the kind's usual place
	width  float64  // zero is the kind's usual width
}

type propRequest struct {
	anchor
	kind  track.PropKind
	side  track.Side
	count int
	gap   float64 // from the wall
	size  size
}

// style holds the sizes that differ between the classes, in metres.
type style struct {
	width, runoff float64
	easement      float64 // how gradually a layout's corners begin
	kerbRadius    float64 // corners tighter than this get kerbs
	lineRadius    float64 // the bend that costs the racing line as much as its length does
	checkpoints   int
	gridPlaces    int
	gridStep      float64
	pitTaper      float64
	boxStep       float64
	pitLimit      float64 // in m/s
}

func styleOf(class track.Class) style {
	if class == track.Kart {
		return style{
			width: 14, runoff: 6, easement: 3, kerbRadius: 70, lineRadius: 40, checkpoints: track.MinCheckpoints,
			gridPlaces: track.KartGrid, gridStep: 3.5, pitTaper: 26, boxStep: 7, pitLimit: 14,
		}
	}
	return style{
		width: 13, runoff: 14, easement: 6, kerbRadius: 220, lineRadius: 200, checkpoints: track.MaxCheckpoints,
		gridPlaces: track.CircuitGrid, gridStep: 8, pitTaper: 60, boxStep: 10, pitLimit: 80 / 3.6,
	}
}

// LineError is a fault in a layout.
type LineError struct {
	Line  int // from 1
	Fault string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Fault) }

// errorf blames the anchor's line, or for a centreline its distance.
func (a anchor) errorf(format string, args ...any) error {
	if a.line == 0 {
		return fmt.Errorf("%.0f m along the line: %s", a.at, fmt.Sprintf(format, args...))
	}
	return &LineError{Line: a.line, Fault: fmt.Sprintf(format, args...)}
}

func (a anchor) String() string {
	if a.line == 0 {
		return fmt.Sprintf("the road at %.0f m", a.at)
	}
	return fmt.Sprintf("the road of line %d", a.line)
}
