package browser

import (
	"context"
	"errors"
	"syscall/js"
)

var (
	uint8Array = js.Global().Get("Uint8Array")
	// ignore handles a rejection that is expected, which the console would otherwise show.
	ignore = js.FuncOf(func(js.Value, []js.Value) any { return nil })
)

// settle calls done once, from a callback, with a promise's outcome.
func settle(promise js.Value, done func(js.Value, error)) {
	var resolved, rejected js.Func
	finish := func(value js.Value, err error) any {
		resolved.Release()
		rejected.Release()
		done(value, err)
		return nil
	}
	resolved = js.FuncOf(func(_ js.Value, args []js.Value) any { return finish(args[0], nil) })
	rejected = js.FuncOf(func(_ js.Value, args []js.Value) any { return finish(js.Undefined(), thrown(args[0])) })
	promise.Call("then", resolved, rejected)
}

// await blocks until a promise settles, so it must not be called from a callback.
func await(ctx context.Context, promise js.Value) (js.Value, error) {
	var value js.Value
	settled := make(chan error, 1)
	settle(promise, func(v js.Value, err error) {
		value = v
		settled <- err
	})
	select {
	case err := <-settled:
		return value, err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

func thrown(reason js.Value) error {
	return errors.New(js.Global().Call("String", reason).String())
}

// catch turns an exception from the browser into the surrounding function's error.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case js.Error:
		*err = thrown(caught.Value)
	default:
		panic(caught)
	}
}

func toArray(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
