package controls

import (
	"time"

	"github.com/retick/retick/client/browser/gamepad"
)

// answerTime is how long a gamepad has to answer. Its buttons cannot also say "skip", so waiting does.
const answerTime = 10 * time.Second

// question is the rig's asking for the controls of some actions, one after another.
type question struct {
	device  Device
	actions []Action
	learner gamepad.Learner
	waited  time.Duration
	remark  string
}

func (q *question) asked() bool { return len(q.actions) > 0 }

// Ask has the player bind actions of a device, one after another. With none, it stops asking.
func (r *Rig) Ask(device Device, actions ...Action) {
	r.question = question{device: device, actions: actions}
	r.Keyboard.ReleaseAll()
}

// Question returns what the player is being asked to do, or "".
func (r *Rig) Question() string {
	switch q := &r.question; {
	case !q.asked():
		return ""
	case !q.device.Gamepad:
		return q.actions[0].Label() + ": press a key."
	case q.actions[0] == SteerLeft || q.actions[0] == SteerRight:
		return q.actions[0].Label() + ": turn as far as you want full lock to be, and come back to the middle."
	default:
		return q.actions[0].Label() + ": push a button, a stick or a pedal all the way, and let go. Wait to skip it."
	}
}

// Remark returns what the last answer did besides, or why it was not taken, or "".
func (r *Rig) Remark() string { return r.question.remark }

// Skip leaves the action that is asked for as it is.
func (r *Rig) Skip() { r.askNext("") }

// Unbind leaves the action that is asked for with no control.
func (r *Rig) Unbind() { r.answer("") }

// AnswerWithKey takes a key that has gone down, and reports whether a question has used it up.
func (r *Rig) AnswerWithKey(key Key) bool {
	switch q := &r.question; {
	case !q.asked():
		return false
	case key == "Escape":
		r.Ask(q.device)
	case key == "Enter":
		r.Skip()
	case key == "Backspace":
		r.Unbind()
	case q.device.Gamepad:
		return false
	case key.objection() != "":
		q.remark = key.objection() + " Press another."
	default:
		r.answer(key)
	}
	return true
}

func (r *Rig) watch(elapsed time.Duration) {
	q, state := &r.question, r.gamepad(r.question.device.Index)
	if state == nil {
		*q = question{remark: "The device has been unplugged."}
	} else if control, found := q.learner.Watch(state, elapsed); found {
		r.answer("", control)
	} else if q.waited += elapsed; q.waited > answerTime {
		r.Skip()
	}
}

// answer binds a key or a control, whichever suits the device.
func (r *Rig) answer(key Key, control ...gamepad.Control) {
	q, lost := &r.question, ""
	if !q.asked() {
		return
	}
	r.rebind(func(b *bindings) {
		if !q.device.Gamepad {
			lost = b.bindKey(q.device.Index, q.actions[0], key)
		} else if state := r.gamepad(q.device.Index); state != nil {
			lost = b.bindControl(state, q.actions[0], control...)
		}
	})
	if lost != "" {
		lost = "That was taken from “" + lost + "”, which now has no control."
	}
	r.askNext(lost)
}

func (r *Rig) askNext(remark string) {
	if q := &r.question; q.asked() {
		*q = question{device: q.device, actions: q.actions[1:], remark: remark}
	}
}
