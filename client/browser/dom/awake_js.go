package dom

// StayAwake keeps a device from locking while the page is on show. A browser lets go whenever the
// page is hidden, and Safari grants a lock only after a tap.
func StayAwake() {
	hold := lockHolder()
	if !Window().Get("navigator").Get("wakeLock").Truthy() {
		hold = videoHolder()
	}
	Document().On("visibilitychange", func(Event) { hold() })
	Root().On("pointerup", func(Event) { hold() })
	hold()
}

func lockHolder() func() {
	var lock Element
	return func() {
		if lock.Truthy() && !lock.Get("released").Bool() || Hidden() {
			return
		}
		request := Window().Get("navigator").Get("wakeLock").Call("request", "screen")
		Background(func() (Element, error) {
			granted, err := Await(request)
			return Element{Value: granted}, err
		}, func(granted Element, _ error) { lock = granted }) // A refusal is tried again at the next tap.
	}
}

// videoHolder is for plain HTTP, where there is no wake lock. A phone also stays on while it plays
// a video that fills the page, so one of a single frame plays behind it.
func videoHolder() func() {
	video, canvas := Body().Add("video", ""), Document().Call("createElement", "canvas")
	brush := canvas.Call("getContext", "2d")
	video.Set("srcObject", canvas.Call("captureStream"))
	video.Set("muted", true)
	for name, value := range map[string]string{"id": "awake", "playsinline": "", "disablepictureinpicture": "", "aria-hidden": "true"} {
		video.SetAttribute(name, value)
	}
	video.Get("style").Set("cssText", "position: fixed; z-index: -1; inset: 0; width: 100%; height: 100%; object-fit: fill")
	return func() {
		brush.Call("fillRect", 0, 0, 1, 1)
		Disregard(video.Call("play"))
	}
}
