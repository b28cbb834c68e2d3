package dom

import (
	"sync"
	"syscall/js"
	"time"
)

var turn sync.Mutex

// Exclusive waits for its turn and runs f. It is for goroutines, never for handlers.
func Exclusive(f func()) {
	turn.Lock()
	defer turn.Unlock()
	f()
}

// handle runs f now if it can. The browser also fires events from within a handler's own calls,
// as when it moves the focus, and those must wait for it without blocking.
func handle(f func()) {
	if !turn.TryLock() {
		go Exclusive(f)
		return
	}
	defer turn.Unlock()
	f()
}

// Background runs work on a goroutine, where it may block, and then done as a handler.
func Background[T any](work func() (T, error), done func(T, error)) {
	go func() {
		value, err := work()
		Exclusive(func() { done(value, err) })
	}()
}

// Every calls handler for the life of the page. A hidden tab slows it to once a second or less.
func Every(interval time.Duration, handler func()) {
	js.Global().Call("setInterval", js.FuncOf(func(js.Value, []js.Value) any {
		handle(handler)
		return nil
	}), interval.Milliseconds())
}

// On calls handler for each event of a type, for the life of the page.
func (e Element) On(event string, handler func(Event)) {
	e.Call("addEventListener", event, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(func() { handler(Event{args[0]}) })
		return nil
	}))
}

// OnClick calls handler when the element is clicked, or pressed from the keyboard.
func (e Element) OnClick(handler func()) { e.On("click", func(Event) { handler() }) }

// Fire sends the element events that bubble, as a user's change to it would.
func (e Element) Fire(events ...string) {
	for _, event := range events {
		e.Call("dispatchEvent", js.Global().Get("Event").New(event, map[string]any{"bubbles": true}))
	}
}

// Event is a browser event.
type Event struct{ js.Value }

// PreventDefault keeps the browser from acting on the event itself.
func (e Event) PreventDefault() { e.Call("preventDefault") }

// Within returns the event's target or its nearest ancestor that matches a selector.
func (e Event) Within(selector string) (Element, bool) {
	target := e.Get("target")
	if !target.Get("closest").Truthy() {
		return Element{}, false
	}
	found := target.Call("closest", selector)
	return Element{found}, found.Truthy()
}

// IgnoreSecondClicks makes a double click on a button, or a held Enter, count as one press, since that may well have put
// another button in its place. Buttons that match the selector are meant to be pressed again and again.
func IgnoreSecondClicks(except string) {
	ignore := js.FuncOf(func(_ js.Value, args []js.Value) any {
		event := Event{args[0]}
		again := event.Get("detail").Truthy() && event.Get("detail").Int() > 1 || event.Get("repeat").Truthy() && event.Get("key").String() == "Enter"
		if button, found := event.Within("button"); found && again && !button.Is(except) {
			event.Call("stopPropagation")
			event.PreventDefault()
		}
		return nil
	})
	Root().Call("addEventListener", "click", ignore, true)
	Root().Call("addEventListener", "keydown", ignore, true)
}
