package trackbuild

import (
	"strings"

	"github.com/retick/retick/sim/track"
)

// detailReader returns the reader for a statement that goes under a piece, or nil.
func (r *layoutReader) detailReader(keyword string) func(*words) {
	switch keyword {
	case "width":
		return func(w *words) { r.section.width = readWidth(w) }
	case "runoff":
		return r.readRunoff
	case "kerbs":
		return r.readKerbs
	case "height":
		return r.readHeight
	case "start":
		return r.readStart
	case "scenery":
		return r.readScenery
	}
	zones := map[string]track.Flags{"bridge": track.Bridge, "tunnel": track.Tunnel, "hangar": track.Hangar, "wing": track.WingZone}
	if flag, ok := zones[keyword]; ok {
		return func(w *words) { r.readZone(w, flag) }
	}
	features := map[string]track.FeatureKind{
		"coins": track.Coin, "boxes": track.Box, "pad": track.Pad, "ramp": track.Ramp,
		"stack": track.Stack, "raised-kerb": track.RaisedKerb, "wheel": track.WheelZone,
	}
	if kind, ok := features[keyword]; ok {
		return func(w *words) { r.readFeature(w, kind) }
	}
	return nil
}

func readWidth(w *words) float64 { return w.number("width", minWidth, maxWidth) }

// along returns the anchor at a share of the current piece.
func (r *layoutReader) along(w *words, share float64) anchor {
	if r.current == nil {
		w.failf("this belongs under a straight or a corner")
		return anchor{}
	}
	return anchor{at: r.current.from + share*r.current.length, line: w.line}
}

// placeReader returns a reader of a place on the current piece: metres from its beginning, or a percentage.
func (r *layoutReader) placeReader(w *words, into *anchor) func() {
	return func() {
		if percent, ok := strings.CutSuffix(w.peek(), "%"); ok || len(w.rest) > 1 && w.rest[1] == "%" {
			w.rest[0] = percent
			*into = r.along(w, w.number("percentage", 0, 100)/100)
			w.take("%")
		} else {
			*into = r.along(w, w.number("place on this piece", 0, float64(int(r.current.length+1)))/r.current.length)
		}
	}
}

func (r *layoutReader) readRunoff(w *words) {
	sides := []track.Side{track.Left, track.Right}
	if w.peek() == "left" || w.peek() == "right" {
		sides = []track.Side{readSide(w)}
	}
	chosen := runoff{width: w.number("run-off", leastVerge, 40)}
	if w.peek() != "" {
		chosen.surface = new(choose[track.Surface](w, "surface"))
	}
	for _, side := range sides {
		r.section.runoff[side] = chosen
	}
}

func (r *layoutReader) readKerbs(w *words) {
	choices := map[string]*[2]bool{"auto": nil, "none": {}, "left": {true, false}, "right": {false, true}, "both": {true, true}}
	kerbs, ok := choices[w.next()]
	if !ok {
		w.failf("kerbs are one of auto, none, left, right, both")
	}
	r.section.kerbs = kerbs
}

func (r *layoutReader) readHeight(w *words) {
	mark := heightMark{anchor: anchor{line: w.line}, height: w.number("height", -5000, 5000)}
	if r.current != nil {
		mark.anchor = r.along(w, 1)
		w.options(map[string]func(){"at": r.placeReader(w, &mark.anchor)})
	}
	r.heights = append(r.heights, mark)
}

func (r *layoutReader) readStart(w *words) {
	r.once(w, "start")
	r.start = new(r.along(w, 0.5))
	w.options(map[string]func(){"at": r.placeReader(w, r.start)})
}

func (r *layoutReader) readZone(w *words, flag track.Flags) {
	z := zone{from: r.along(w, 0), to: r.along(w, 1), flag: flag}
	w.options(map[string]func(){"from": r.placeReader(w, &z.from), "to": r.placeReader(w, &z.to)})
	if z.to.at <= z.from.at {
		w.failf("it must end after it begins")
	}
	r.zones = append(r.zones, z)
}

func (r *layoutReader) readFeature(w *words, kind track.FeatureKind) {
	f := featureRequest{anchor: r.along(w, 0.5), kind: kind, count: 1}
	readers := map[string]func(){"at": r.placeReader(w, &f.anchor)}
	switch kind {
	case track.Coin:
		f.count = w.count(track.MaxCoins)
	case track.Box:
		f.count = track.BoxesInRow
	case track.Pad, track.Ramp:
		readers["width"] = func() { f.width = w.number("width", 1, maxWidth) }
	default:
	}
	if kind != track.Box && kind != track.WheelZone {
		readers["left"] = func() { f.offset = new(w.number("offset", 0, track.MaxWall.Float())) }
		readers["right"] = func() { f.offset = new(-w.number("offset", 0, track.MaxWall.Float())) }
		readers["middle"] = func() { f.offset = new(0.0) }
	}
	w.options(readers)
	r.features = append(r.features, f)
}

func (r *layoutReader) readScenery(w *words) {
	p := propRequest{anchor: r.along(w, 0.5), kind: choose[track.PropKind](w, "scenery"), side: readSide(w), count: 1, gap: propGap}
	p.size = propSize(p.kind)
	w.options(map[string]func(){
		"at":     r.placeReader(w, &p.anchor),
		"gap":    func() { p.gap = w.number("gap", 0, 2000) },
		"count":  func() { p.count = w.count(100) },
		"length": func() { p.size.length = w.number("length", 1, 5000) },
		"width":  func() { p.size.width = w.number("width", 1, 5000) },
		"height": func() { p.size.height = w.number("height", 1, 2000) },
	})
	r.props = append(r.props, p)
}
