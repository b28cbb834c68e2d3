package dom

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"
)

// Await blocks until a promise settles. Call it within [Background].
func Await(promise js.Value) (js.Value, error) {
	outcome := make(chan js.Value, 1)
	settled := js.FuncOf(func(_ js.Value, args []js.Value) any {
		outcome <- args[0].Index(0)
		return nil
	})
	defer settled.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settled)
	result := <-outcome
	if result.Get("status").String() == "rejected" {
		return js.Undefined(), errors.New(js.Global().Call("String", result.Get("reason")).String())
	}
	return result.Get("value"), nil
}

var errUnreachable = errors.New("the server could not be reached")

// Get blocks while it downloads a URL. If the server refuses, the error has its reason.
func Get(ctx context.Context, url string) ([]byte, error) { return fetch(ctx, url, map[string]any{}) }

// Post blocks while it sends bytes to a URL, and returns the answer. A credential goes as a bearer token.
func Post(ctx context.Context, url, credential string, body []byte) ([]byte, error) {
	headers := map[string]any{}
	if credential != "" {
		headers["Authorization"] = "Bearer " + credential
	}
	return fetch(ctx, url, map[string]any{"method": "POST", "headers": headers, "body": toArray(body)})
}

func fetch(ctx context.Context, url string, options map[string]any) ([]byte, error) {
	controller := js.Global().Get("AbortController").New()
	options["signal"] = controller.Get("signal")
	defer context.AfterFunc(ctx, func() { controller.Call("abort") })()
	response, err := Await(js.Global().Call("fetch", url, options))
	if err != nil {
		return nil, errUnreachable
	}
	body, err := readAll(response)
	if err != nil {
		return nil, errUnreachable
	}
	if response.Get("ok").Bool() {
		return body, nil
	}
	if reason := strings.TrimSpace(string(body)); reason != "" && !strings.HasPrefix(reason, "<") {
		return nil, errors.New(reason)
	}
	return nil, fmt.Errorf("the server answered with status %d", response.Get("status").Int())
}

// File is a file that the user picked or dropped.
type File struct{ value js.Value }

// FirstFile returns the first file of a file input, or of a drop's dataTransfer.
func FirstFile(holder js.Value) (File, bool) {
	files := holder.Get("files")
	if files.Length() == 0 {
		return File{}, false
	}
	return File{files.Index(0)}, true
}

// OnDrop calls handler with each file that is dropped on the page.
func OnDrop(handler func(File)) {
	// Whichever of these came last decides whether there is a drop, and what is under the pointer may change at any moment.
	Window().On("dragenter", Event.PreventDefault)
	Window().On("dragover", Event.PreventDefault)
	Window().On("drop", func(event Event) {
		if file, ok := FirstFile(event.Get("dataTransfer")); ok {
			event.PreventDefault()
			handler(file)
		}
	})
}

// Name returns the file's name.
func (f File) Name() string { return f.value.Get("name").String() }

// Read blocks while it reads up to limit bytes from the start of the file.
func (f File) Read(limit int) ([]byte, error) {
	data, err := readAll(f.value.Call("slice", 0, limit))
	if err != nil {
		return nil, errors.New("the browser would not read it, as happens with a folder or a file that has moved")
	}
	return data, nil
}

func readAll(source js.Value) ([]byte, error) {
	buffer, err := Await(source.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	array := js.Global().Get("Uint8Array").New(buffer)
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data, nil
}

func toArray(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// Download offers bytes to the user as a file.
func Download(name string, data []byte) {
	urls := js.Global().Get("URL")
	blob := js.Global().Get("Blob").New([]any{toArray(data)}, map[string]any{"type": "application/octet-stream"})
	url := urls.Call("createObjectURL", blob)
	link := Document().Call("createElement", "a")
	link.Set("href", url)
	link.Set("download", name)
	link.Call("click")
	time.AfterFunc(time.Minute, func() { urls.Call("revokeObjectURL", url) })
}

// Copy puts text on the clipboard, from a handler for a click, and reports whether it could.
// It copies a selection, because a page on plain HTTP has no navigator.clipboard.
func Copy(text string) bool {
	focused := Element{Document().Get("activeElement")}
	field := Body().Add("textarea", text)
	field.Get("style").Set("cssText", "position: fixed; top: 0; opacity: 0")
	field.Set("readOnly", true)
	field.Call("select")
	copied := Document().Call("execCommand", "copy").Bool()
	field.Call("remove")
	focused.Focus()
	return copied
}

// Disregard keeps the browser from logging a promise's rejection.
func Disregard(promise js.Value) { js.Global().Get("Promise").Call("allSettled", []any{promise}) }
