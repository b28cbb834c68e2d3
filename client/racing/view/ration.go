package view

import (
	"slices"
	"time"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

const (
	// fullWork is the models and faces that a frame of one view may have. Four views may have twice as many.
	fullWork = 3500
	// A device whose frames take the processor longer than longestDraw gets a smaller share of that, down to leastShare.
	longestDraw = 4500 * time.Microsecond
	leastShare  = 0.25
	// These are the least of the full detail and of the eye's full reach.
	leastDetail, leastSight = 0.1, 0.33
)

// ration bounds the processor's work in a frame. Detail follows the work from frame to frame, so that a crowded
// moment costs no more than a quiet one. On a slow device the allowance itself shrinks, and the haze closes in.
type ration struct {
	share, detail, sight float32

	times [6]time.Duration
	seen  int
}

func newRation() ration { return ration{share: 1, detail: 1, sight: 1} }

// short reports whether the device gets less than the full allowance.
func (r *ration) short() bool { return r.share < 1 }

// worked takes a frame's work. Detail falls at once and climbs slowly, with a gap between in which it rests.
func (r *ration) worked(work, views int) {
	switch over := float32(work) / (fullWork * r.share * geom.Sqrt(float32(views))); {
	case over > 1:
		r.detail = max(r.detail/min(over*over, 2), leastDetail)
	case over < 0.85:
		r.detail = min(r.detail*1.015, 1)
	}
	sight := geom.Lerp(leastSight, 1, geom.Ramp(r.share, leastShare, 0.9))
	r.sight = geom.Clamp(sight, r.sight-0.02, r.sight+0.002)
}

// spent takes the time that a frame took to draw.
func (r *ration) spent(took time.Duration, views int) {
	// Four views may take half as long again.
	r.times[r.seen] = took * 6 / time.Duration(5+views)
	if r.seen++; r.seen < len(r.times) {
		return
	}
	r.seen = 0
	slices.Sort(r.times[:])
	// Some frames are interrupted, or collect garbage.
	switch typical := r.times[len(r.times)/3]; {
	case typical > longestDraw:
		r.share = max(r.share*max(0.9*float32(longestDraw)/float32(typical), 0.5), leastShare)
	case typical < longestDraw*7/10:
		r.share = min(r.share*1.05, 1)
	}
}
