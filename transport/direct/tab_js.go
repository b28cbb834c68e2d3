package direct

import "syscall/js"

// ticker is a worker's script. A hidden tab's own timers fire once a second at best, and a worker's keep their time.
const ticker = `let timer; onmessage = (e) => { clearInterval(timer); if (e.data) timer = setInterval(() => postMessage(0), 5); };`

// mindTab calls wake every few milliseconds while the tab is hidden, and leave when its page goes for good.
func mindTab(wake, leave func()) (stop func()) {
	global := js.Global()
	document := global.Get("document")
	if !document.Truthy() {
		return func() {}
	}
	script := global.Get("URL").Call("createObjectURL", global.Get("Blob").New([]any{ticker}, map[string]any{"type": "text/javascript"}))
	worker := global.Get("Worker").New(script)
	onTick := js.FuncOf(func(js.Value, []js.Value) any {
		wake()
		return nil
	})
	onChange := js.FuncOf(func(js.Value, []js.Value) any {
		worker.Call("postMessage", document.Get("hidden"))
		return nil
	})
	onHide := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if !args[0].Get("persisted").Truthy() {
			leave()
		}
		return nil
	})
	global.Call("addEventListener", "pagehide", onHide)
	worker.Set("onmessage", onTick)
	document.Call("addEventListener", "visibilitychange", onChange)
	onChange.Invoke()
	return func() {
		document.Call("removeEventListener", "visibilitychange", onChange)
		global.Call("removeEventListener", "pagehide", onHide)
		worker.Set("onmessage", nil)
		worker.Call("terminate")
		global.Get("URL").Call("revokeObjectURL", script)
		onHide.Release()
		onTick.Release()
		onChange.Release()
	}
}
