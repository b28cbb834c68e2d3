package cockpit

import "github.com/retick/retick/sim/input"

// firmTurn is the steering that the lesson takes as meant.
const firmTurn = input.FullRight * 2 / 3

// Lesson follows a guest through two steps: steering both ways, and then both pedals.
type Lesson struct {
	Left, Right, Throttle, Brake bool
}

// LessonAt returns a lesson with so many steps done.
func LessonAt(steps int) Lesson {
	return Lesson{Left: steps > 0, Right: steps > 0, Throttle: steps > 1, Brake: steps > 1}
}

// Try counts an input towards the present step.
func (l *Lesson) Try(in input.Input) {
	if l.Steps() == 0 {
		l.Left, l.Right = l.Left || in.Steer <= -firmTurn, l.Right || in.Steer >= firmTurn
	} else {
		l.Throttle, l.Brake = l.Throttle || in.Throttle > 0, l.Brake || in.Brake > 0
	}
}

// Steps returns how many steps are done.
func (l *Lesson) Steps() int {
	switch {
	case !l.Left || !l.Right:
		return 0
	case !l.Throttle || !l.Brake:
		return 1
	}
	return 2
}
