package awake

import (
	"sync"
	"syscall/js"

	"github.com/retick/retick/client/browser/dom"
)

var (
	wanted bool
	// apply brings the page's holder into line with wanted. A browser lets go whenever the page is hidden, and Safari
	// grants nothing before a tap, so both of those call it again.
	apply = sync.OnceValue(func() func() {
		hold := holdLock()
		if !dom.Window().Get("navigator").Get("wakeLock").Truthy() {
			hold = holdVideo()
		}
		dom.Document().On("visibilitychange", func(dom.Event) { hold() })
		dom.Root().On("pointerup", func(dom.Event) { hold() })
		dom.Root().On("keyup", func(dom.Event) { hold() })
		return hold
	})
)

// Keep says whether the screen is to stay on while the page is on show. It is cheap to call with no change.
func Keep(on bool) {
	if on != wanted {
		wanted = on
		apply()()
	}
}

func holdLock() (hold func()) {
	var (
		lock   js.Value
		asking bool
	)
	hold = func() {
		switch held := lock.Truthy() && !lock.Get("released").Bool(); {
		case held && !wanted:
			dom.Disregard(lock.Call("release"))
			lock = js.Undefined()
		case !held && wanted && !asking && !dom.Hidden():
			asking = true
			request := dom.Window().Get("navigator").Get("wakeLock").Call("request", "screen")
			dom.Background(func() (js.Value, error) { return dom.Await(request) }, func(granted js.Value, _ error) {
				// A refusal is tried again at the next tap.
				if lock, asking = granted, false; !wanted {
					hold()
				}
			})
		}
	}
	return hold
}

// holdVideo is for plain HTTP, where there is no wake lock. A phone also stays on while it plays a video that fills the
// page, so one of a single frame plays behind it. WebKit counts only a video that has sound and is not muted, so this
// one has a track of silence, and starts at a tap.
func holdVideo() func() {
	video, canvas := dom.Body().Add("video", ""), dom.Document().Call("createElement", "canvas")
	brush, stream := canvas.Call("getContext", "2d"), canvas.Call("captureStream")
	var sound js.Value
	if class := dom.Window().Get("AudioContext"); class.Truthy() {
		sound = class.New()
		stream.Call("addTrack", sound.Call("createMediaStreamDestination").Get("stream").Call("getAudioTracks").Index(0))
	}
	video.Set("srcObject", stream)
	for name, value := range map[string]string{"id": "awake", "playsinline": "", "disablepictureinpicture": "", "aria-hidden": "true"} {
		video.SetAttribute(name, value)
	}
	video.Get("style").Set("cssText", "position: fixed; z-index: -1; inset: 0; width: 100%; height: 100%; object-fit: fill")
	return func() {
		if video.Show(wanted); !wanted {
			video.Call("pause")
			return
		}
		if sound.Truthy() {
			dom.Disregard(sound.Call("resume"))
		}
		brush.Call("fillRect", 0, 0, 1, 1)
		dom.Disregard(video.Call("play"))
	}
}
