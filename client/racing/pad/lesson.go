package pad

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/transport/room/message"
)

// firmTurn is the steering that the lesson takes as meant.
const firmTurn = input.FullRight * 2 / 3

// lesson follows a guest through two steps: steering both ways, and then both pedals.
type lesson struct {
	left, right, throttle, brake bool
}

// lessonAt returns a lesson with so many steps done.
func lessonAt(steps int) lesson {
	return lesson{left: steps > 0, right: steps > 0, throttle: steps > 1, brake: steps > 1}
}

// try counts an input towards the present step.
func (l *lesson) try(in input.Input) {
	if l.steps() == 0 {
		l.left, l.right = l.left || in.Steer <= -firmTurn, l.right || in.Steer >= firmTurn
	} else {
		l.throttle, l.brake = l.throttle || in.Throttle > 0, l.brake || in.Brake > 0
	}
}

// steps returns how many steps are done.
func (l *lesson) steps() int {
	switch {
	case !l.left || !l.right:
		return 0
	case !l.throttle || !l.brake:
		return 1
	}
	return 2
}

func (a *app) learning() bool { return a.InRoom() && a.View().Phase == message.PhaseLesson }

// learn follows the lesson while there is one. The room keeps the steps, so a reload goes on from there.
func (a *app) learn(in input.Input) {
	if !a.learning() {
		a.lesson = lesson{}
		return
	}
	me, _ := a.Player()
	if me.Lesson > a.lesson.steps() {
		a.lesson = lessonAt(me.Lesson)
	}
	before := a.lesson.steps()
	if a.page() == drivePage {
		a.lesson.try(in)
	}
	if a.lesson.steps() > before {
		a.Lesson(a.lesson.steps())
	}
}

func (a *app) lessonNode() ui.Node {
	try := func(id, label string, done bool) ui.Node {
		return ui.Text("span#"+id, label).WithFlag("data-done", done)
	}
	step := func(heading string, parts ...ui.Node) ui.Node {
		return ui.New("div", ui.Text("h2", heading), ui.New("p.tries", parts...))
	}
	var shown ui.Node
	switch l := a.lesson; l.steps() {
	case 0:
		shown = step(either(a.tilting(), "1. Turn the phone", "1. Slide to steer"), try("try-left", "Left", l.left), try("try-right", "Right", l.right))
	case 1:
		shown = step("2. Press the pedals", try("try-brake", "Brake", l.brake), try("try-throttle", "Go", l.throttle))
	default:
		learners := ui.New("ul#learners.drivers")
		for _, player := range a.View().Players {
			if member, _ := a.View().Member(player.Member); member.Role == message.RolePad {
				learners.Children = append(learners.Children, a.row(player.Name, driverOf(player).Livery, either(player.Taught, "✓", "…"), false))
			}
		}
		shown = ui.New("div", ui.Text("h2", "Ready!"), learners)
	}
	skip := ui.If(a.lesson.steps() < message.LessonSteps, ui.Button("#skip-lesson.quiet", "Skip", func() {
		a.lesson = lessonAt(message.LessonSteps)
		a.Lesson(message.LessonSteps)
	}))
	if a.Leads() {
		skip = once(ui.Button("#skip-lesson.quiet", "Skip for everyone", a.Start))
	}
	return ui.New("div#lesson", shown, skip)
}
