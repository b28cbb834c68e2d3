package touch

import "github.com/retick/retick/client/browser/dom"

// NewZone follows the fingers on an element, and calls changed whenever the zone changes. The element has the class
// "held" while it is held. Its style should set touch-action to none.
func NewZone(element dom.Element, changed func()) *Zone {
	z := &Zone{}
	z.place = func(x, y float64) (float64, float64) {
		box := element.Call("getBoundingClientRect")
		return (x - box.Get("left").Float()) / box.Get("width").Float(), (y - box.Get("top").Float()) / box.Get("height").Float()
	}
	z.changed = func() {
		element.SetClass("held", z.Held)
		changed()
	}
	at := func(event dom.Event) (finger int, x, y float64) {
		return event.Get("pointerId").Int(), event.Get("clientX").Float(), event.Get("clientY").Float()
	}
	element.On("pointerdown", func(event dom.Event) {
		event.PreventDefault()
		z.press(at(event))
	})
	element.On("contextmenu", dom.Event.PreventDefault)
	// Safari zooms on two fingers, whatever the page's viewport and styles say.
	element.On("gesturestart", dom.Event.PreventDefault)
	dom.Window().On("pointermove", func(event dom.Event) {
		if z.Held {
			z.move(at(event))
		}
	})
	for _, end := range []string{"pointerup", "pointercancel"} {
		dom.Window().On(end, func(event dom.Event) { z.lift(event.Get("pointerId").Int()) })
	}
	dom.Window().On("blur", func(dom.Event) { z.lift(z.finger) })
	return z
}
