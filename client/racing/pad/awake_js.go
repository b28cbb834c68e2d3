package pad

import "github.com/retick/retick/client/internal/dom"

// stayAwake keeps the phone from locking while the page is on show. A browser lets go whenever the
// page is hidden, and Safari grants a lock only after a tap.
func stayAwake() {
	hold := lockHolder()
	if !navigator().Get("wakeLock").Truthy() {
		hold = videoHolder()
	}
	dom.Document().On("visibilitychange", func(dom.Event) { hold() })
	dom.Root().On("pointerup", func(dom.Event) { hold() })
	hold()
}

func lockHolder() func() {
	var lock dom.Element
	return func() {
		if lock.Truthy() && !lock.Get("released").Bool() || isHidden() {
			return
		}
		request := navigator().Get("wakeLock").Call("request", "screen")
		dom.Background(func() (dom.Element, error) {
			granted, err := dom.Await(request)
			return dom.Element{Value: granted}, err
		}, func(granted dom.Element, _ error) { lock = granted }) // A refusal is tried again at the next tap.
	}
}

// videoHolder is for plain HTTP, where there is no wake lock. A phone also stays on while it plays
// a video that fills the page, so one of a single frame plays behind it.
func videoHolder() func() {
	video, canvas := dom.ID("awake"), dom.Document().Call("createElement", "canvas")
	brush := canvas.Call("getContext", "2d")
	video.Set("srcObject", canvas.Call("captureStream"))
	video.Show(true)
	return func() {
		brush.Call("fillRect", 0, 0, 1, 1)
		disregard(video.Call("play"))
	}
}
