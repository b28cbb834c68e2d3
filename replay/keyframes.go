package replay

import (
	"bytes"

	"github.com/retick/retick/core"
)

// keyframes are snapshots at even intervals from tick 0. When they outgrow their budget every second one goes.
type keyframes struct {
	interval  core.Tick
	snapshots [][]byte
	size      int
	scratch   []byte
	// trail has what they leave of the budget, which is at least a quarter.
	trail trail
}

// offer keeps the match's state if it is the next keyframe.
func (k *keyframes) offer(match *core.Match) {
	if match.Tick() != k.interval*core.Tick(len(k.snapshots)) {
		return
	}
	k.scratch = match.AppendSnapshot(k.scratch[:0])
	k.add(bytes.Clone(k.scratch))
	for k.size > maxKeyframeBytes/4*3 && len(k.snapshots) > 1 {
		all := k.snapshots
		k.interval, k.snapshots, k.size = 2*k.interval, nil, 0
		for i := 0; i < len(all); i += 2 {
			k.add(all[i])
		}
	}
	k.trail.fit(k.spare())
}

func (k *keyframes) spare() int { return maxKeyframeBytes - k.size }

func (k *keyframes) add(snapshot []byte) {
	const sliceOverhead = 48 // its header, and room for the list to grow
	k.snapshots, k.size = append(k.snapshots, snapshot), k.size+cap(snapshot)+sliceOverhead
}

// floor returns the tick of the last keyframe that is not after tick.
func (k *keyframes) floor(tick core.Tick) core.Tick {
	return min(tick/k.interval, core.Tick(len(k.snapshots)-1)) * k.interval
}

// before returns the last keyframe, or mark of the trail, that is not after tick.
func (k *keyframes) before(tick core.Tick) keyframe {
	floor := k.floor(tick)
	if mark, ok := k.trail.before(floor, tick); ok {
		return mark
	}
	return keyframe{floor, k.snapshots[floor/k.interval]}
}
