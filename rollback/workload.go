package rollback

// Rewinds feed on themselves: a long frame leaves more ticks to step in the next. A session reads no clock, but the
// time between two calls of Advance includes the steps of the first. So when frames run long it makes a trial: a few
// frames that rewind, then a few that step only what is new. If the second kind is shorter, its own steps are to
// blame, and it limits how far it predicts. If not, drawing or the display sets the pace, and nothing is given up.
// Spare time cannot be seen at all, so the limit is raised now and then, and put back if frames run long again.

import (
	"math"
	"time"

	"github.com/retick/retick/core"
)

const (
	// fullRateFrame is the frame time that is worth input delay. A faster display gets what is left.
	fullRateFrame = time.Second / 60
	// A trial times so many frames of each kind. One more of each is not timed, as a GPU may run a frame behind.
	rewindingFrames, lightFrames = 3, 4
	// rewindingTime cuts that short where frames are growing out of hand.
	rewindingTime = 150 * time.Millisecond
	// lightFrameReach is the most time that a light frame moves on by, so that it is short however long the last was.
	lightFrameReach = 50 * time.Millisecond
	// raiseEvery is the time that a raised limit has to prove itself. After a failure the wait doubles, up to
	// maxRaiseWait, until none has failed for forgiveAfter.
	raiseEvery, maxRaiseWait, forgiveAfter = time.Second, 5 * time.Second, 30 * time.Second
	// framesPerOverrun is how seldom a frame may do more than the machine can afford, to correct the prediction.
	framesPerOverrun = 12
	// goalDecay is the time in which a goal that was eased would fall by its own size, which repeats the trial.
	goalDecay = time.Minute

	unlimited core.Tick = math.MaxInt32 / 2
)

type trialPhase uint8

const (
	noTrial trialPhase = iota
	rewindingPhase
	lightPhase
)

// frameTally sums some frames.
type frameTally struct {
	frames      int
	steps       int64
	time, least span
}

func (t *frameTally) add(elapsed span, steps int64) {
	if t.frames == 0 || elapsed < t.least {
		t.least = elapsed
	}
	t.frames, t.steps, t.time = t.frames+1, t.steps+steps, t.time+elapsed
}

// workload learns how many steps a session's machine can afford in a frame.
type workload struct {
	watch *stopwatch
	// smooth is fullRateFrame, and goal the frame time to hold: longer, where the steps are not to blame.
	smooth, goal, average span
	// debt is the time by which recent frames have missed the goal, and slow tallies them.
	debt span
	slow frameTally

	phase       trialPhase
	phaseFrames int
	rewinding   frameTally

	// depth is how many ticks it can afford to predict. proven is that from before the last raise.
	depth, proven, stride       core.Tick
	raisedAt, raiseAt, failedAt span
	raiseWait                   span
	// sinceOverrun counts the frames since one was let do more than the machine can afford.
	sinceOverrun int
}

func newWorkload(watch *stopwatch) workload {
	smooth := watch.span(fullRateFrame)
	return workload{
		watch: watch, smooth: smooth, goal: smooth, average: smooth, depth: unlimited,
		raisedAt: longAgo, failedAt: longAgo, sinceOverrun: framesPerOverrun,
	}
}

func (w *workload) limited() bool { return w.depth != unlimited }

func (w *workload) onProbation() bool {
	return w.limited() && w.watch.now-w.raisedAt < w.watch.span(raiseEvery)
}

// mustRewind reports whether this frame should rewind even with no need, to show what that costs.
func (w *workload) mustRewind() bool { return w.phase == rewindingPhase || w.onProbation() }

// ticksPerFrame is what a frame steps with no prediction.
func (w *workload) ticksPerFrame() core.Tick {
	frame := w.smooth
	if w.goal > w.smooth {
		frame = w.average
	}
	return max((frame - oneTick/8).ceil(), 1)
}

// budget is how many steps a frame may take.
func (w *workload) budget() core.Tick {
	switch {
	case w.phase == lightPhase:
		return 0
	case w.limited():
		return w.depth + w.ticksPerFrame()
	}
	return unlimited
}

// lightTicks is how far the picture may move on in a light frame.
func (w *workload) lightTicks() core.Tick {
	if w.limited() {
		return w.ticksPerFrame()
	}
	return w.watch.ticks(lightFrameReach)
}

func (w *workload) mayOverrun() bool { return w.phase == noTrial && w.sinceOverrun >= framesPerOverrun }

// isLong allows for the unevenness of any display.
func isLong(frame, goal span) bool { return frame > goal+goal/25 }

// observe takes the time and the steps of the last frame. fullDepth is how far the session would predict with no limit.
func (w *workload) observe(elapsed span, steps int64, fullDepth core.Tick) {
	const overrunShows = 2 // frames
	w.sinceOverrun = min(w.sinceOverrun+1, framesPerOverrun)
	switch {
	case w.phase != noTrial:
		w.runTrial(elapsed, steps)
	case w.sinceOverrun > overrunShows:
		w.keepAccount(elapsed)
		if w.limited() && w.debt == 0 && w.watch.now >= w.raiseAt {
			w.raise(fullDepth)
		}
	}
}

func (w *workload) keepAccount(elapsed span) {
	w.average += (elapsed - w.average) / 16
	if w.goal > w.smooth {
		decay := w.goal / (w.watch.span(goalDecay) / max(elapsed, 1))
		w.goal = max(min(w.goal-decay, w.average+w.average/4), w.smooth)
	}
	// However long, one frame or two are a hitch.
	if w.debt += min(elapsed-w.goal-w.goal/25, w.smooth*5/4); w.debt <= 0 {
		w.debt, w.slow = 0, frameTally{}
		return
	}
	w.slow.add(elapsed, 0)
	if w.onProbation() && w.debt > w.smooth/2 {
		w.limit(w.proven)
	} else if w.debt > 3*w.smooth {
		w.phase, w.phaseFrames, w.rewinding = rewindingPhase, 0, frameTally{}
	}
}

func (w *workload) runTrial(elapsed span, steps int64) {
	if w.phaseFrames++; w.phaseFrames == 1 {
		return
	}
	if w.phase == rewindingPhase {
		if w.rewinding.add(elapsed, steps); !isLong(elapsed, w.smooth) {
			w.dismissTrial()
		} else if w.rewinding.frames == rewindingFrames || w.rewinding.time > w.watch.span(rewindingTime) {
			w.phase, w.phaseFrames = lightPhase, 0
		}
		return
	}
	switch {
	case !isLong(w.rewinding.least, elapsed), w.depth == 0 && isLong(elapsed, w.smooth):
		w.easeGoal()
	case w.phaseFrames > lightFrames:
		w.goal = w.smooth
		affordable := core.Tick(min(span(w.rewinding.steps)*w.smooth/w.rewinding.time, span(unlimited)))
		w.limit(min(affordable-w.ticksPerFrame(), w.depth-1))
	}
}

// dismissTrial ends a trial because long frames come and go, whatever is stepped.
func (w *workload) dismissTrial() {
	if w.limited() {
		w.endTrial(w.goal) // an easier one would let the limit creep up
	} else {
		w.endTrial(w.average + w.average/16)
	}
}

// easeGoal ends a trial that found the steps blameless.
func (w *workload) easeGoal() {
	w.average = w.slow.time / span(w.slow.frames)
	w.endTrial(w.average + w.average/4)
}

func (w *workload) endTrial(goal span) {
	w.phase, w.goal, w.debt, w.slow = noTrial, max(goal, w.smooth), 0, frameTally{}
}

func (w *workload) limit(depth core.Tick) {
	now := w.watch.now
	if w.raiseWait = min(2*w.raiseWait, w.watch.span(maxRaiseWait)); now-w.failedAt > w.watch.span(forgiveAfter) {
		w.raiseWait = w.watch.span(raiseEvery)
	}
	w.depth, w.stride = max(depth, 0), 1
	w.failedAt, w.raisedAt, w.raiseAt = now, longAgo, now+w.raiseWait
	w.endTrial(w.goal)
}

func (w *workload) raise(fullDepth core.Tick) {
	if w.depth >= fullDepth {
		w.depth = unlimited
		return
	}
	w.proven, w.depth, w.stride = w.depth, min(w.depth+w.stride, fullDepth), 2*w.stride
	w.raisedAt, w.raiseAt = w.watch.now, w.watch.now+w.watch.span(raiseEvery)
}
