package touch

import "github.com/retick/retick/client/browser/dom"

// Zone is an element that one finger at a time holds. It has the class "held" meanwhile. Its style
// should set touch-action to none.
type Zone struct {
	Held bool
	// X and Y are where the finger is: from 0 at the left and the top to 1, and beyond once it has slid off.
	X, Y float64

	pointer int
}

// NewZone follows the fingers on an element, and calls changed whenever the zone changes.
func NewZone(element dom.Element, changed func()) *Zone {
	z := &Zone{}
	follow := func(event dom.Event) {
		box := element.Call("getBoundingClientRect")
		z.X = (event.Get("clientX").Float() - box.Get("left").Float()) / box.Get("width").Float()
		z.Y = (event.Get("clientY").Float() - box.Get("top").Float()) / box.Get("height").Float()
		changed()
	}
	holds := func(event dom.Event) bool { return z.Held && event.Get("pointerId").Int() == z.pointer }

	element.On("pointerdown", func(event dom.Event) {
		event.PreventDefault()
		z.Held, z.pointer = true, event.Get("pointerId").Int()
		element.SetClass("held", true)
		follow(event)
	})
	element.On("contextmenu", dom.Event.PreventDefault)
	dom.Window().On("pointermove", func(event dom.Event) {
		if holds(event) {
			follow(event)
		}
	})
	for _, end := range []string{"pointerup", "pointercancel", "blur"} {
		dom.Window().On(end, func(event dom.Event) {
			if end == "blur" && z.Held || holds(event) {
				z.Held = false
				element.SetClass("held", false)
				changed()
			}
		})
	}
	return z
}
