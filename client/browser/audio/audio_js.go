package audio

import (
	"sync"
	"syscall/js"

	"github.com/retick/retick/client/browser/dom"
)

// context is one of the page's AudioContexts.
type context struct {
	js.Value
	// started is set once a resume has succeeded, and asked from the first try at that.
	started, asked bool
	// owed is set while it has stopped through no wish of the game's.
	owed bool
}

var (
	contexts []*context
	once     sync.Once
)

// Unlock looks after every AudioContext that the page makes from now on, so call it before the first sound. A
// library keeps its own to itself, so this wraps the constructor.
func Unlock() {
	once.Do(func() {
		window := js.Global()
		if !window.Get("AudioContext").Truthy() {
			return
		}
		construct := js.FuncOf(func(_ js.Value, args []js.Value) any {
			made := window.Get("Reflect").Call("construct", args[0], args[1], args[2])
			adopt(made)
			return made
		})
		window.Set("AudioContext", window.Get("Proxy").New(window.Get("AudioContext"), map[string]any{"construct": construct}))
		for _, gesture := range []string{"touchend", "mouseup", "keyup"} {
			listen(dom.Root().Value, gesture, startAll)
		}
		listen(dom.Document().Value, "visibilitychange", func(js.Value) {
			for _, c := range contexts {
				c.owed = c.owed || dom.Hidden() && c.state() == "running"
				c.restore()
			}
		})
	})
}

// Wake starts the sound after a gesture for which the page gets no event, such as a gamepad's button.
func Wake() {
	for _, c := range contexts {
		if !c.started || c.owed {
			dom.Root().Fire("mouseup")
			return
		}
	}
}

// listen does without the turns of package dom, since an event can only be stopped while it is under way.
func listen(target js.Value, event string, handler func(js.Value)) {
	target.Call("addEventListener", event, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handler(args[0])
		return nil
	}))
}

func adopt(made js.Value) {
	c := &context{Value: made}
	contexts = append(contexts, c)
	if session := js.Global().Get("navigator").Get("audioSession"); session.Truthy() {
		session.Set("type", "playback")
	}
	listen(made, "statechange", func(js.Value) {
		c.owed = c.state() == "interrupted" || c.owed && (c.state() == "suspended" || dom.Hidden())
	})
}

func (c *context) state() string { return c.Get("state").String() }

func (c *context) restore() {
	if c.owed = c.owed && c.state() != "closed" && (dom.Hidden() || c.state() != "running"); c.owed && !dom.Hidden() {
		dom.Disregard(c.Call("resume"))
	}
}

// startAll keeps a gesture from the document while a context is starting. oto, which Ebitengine plays through, listens
// there, and logs an error if it hears a second before the first has worked, as with a tap's touchend and mouseup.
func startAll(gesture js.Value) {
	for _, c := range contexts {
		if c.restore(); c.started || c.state() == "closed" {
			continue
		}
		if c.asked {
			gesture.Call("stopPropagation")
		}
		c.asked = true
		resumed := c.Call("resume")
		go func() {
			_, _ = dom.Await(resumed) // One that cannot start is its owner's to deal with.
			c.started = true
		}()
	}
}
