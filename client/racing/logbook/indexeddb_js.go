package logbook

import (
	"fmt"
	"syscall/js"

	"github.com/retick/retick/client/browser/dom"
)

// IndexedDB is the [Archive] of a browser.
type IndexedDB struct{}

const objectStore = "replays"

// Get implements [Archive].
func (IndexedDB) Get(ids []ReplayID) (map[ReplayID][]byte, error) {
	requests := map[ReplayID]js.Value{}
	err := transact("readonly", func(store js.Value) {
		for _, id := range ids {
			requests[id] = store.Call("get", string(id))
		}
	})
	if err != nil {
		return nil, err
	}
	files := map[ReplayID][]byte{}
	for id, request := range requests {
		if array := request.Get("result"); array.Truthy() {
			files[id] = make([]byte, array.Length())
			js.CopyBytesToGo(files[id], array)
		}
	}
	return files, nil
}

// Remove implements [Archive].
func (IndexedDB) Remove(ids []ReplayID) error {
	return transact("readwrite", func(store js.Value) {
		for _, id := range ids {
			store.Call("delete", string(id))
		}
	})
}

// Add implements [Archive].
func (IndexedDB) Add(files map[ReplayID][]byte) error {
	return transact("readwrite", func(store js.Value) {
		for id, file := range files {
			array := js.Global().Get("Uint8Array").New(len(file))
			js.CopyBytesToJS(array, file)
			store.Call("put", array, string(id))
		}
	})
}

// transact makes requests of the store, and waits until they have been committed. A blocked storage throws.
func transact(mode string, request func(store js.Value)) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser's database: %v", thrown)
		}
	}()
	opening := js.Global().Get("indexedDB").Call("open", "retick.career")
	create := js.FuncOf(func(js.Value, []js.Value) any { return opening.Get("result").Call("createObjectStore", objectStore) })
	defer create.Release()
	opening.Set("onupgradeneeded", create)
	if err := settle(opening, "onsuccess", "onerror"); err != nil {
		return err
	}
	database := opening.Get("result")
	defer database.Call("close")
	transaction := database.Call("transaction", objectStore, mode)
	request(transaction.Call("objectStore", objectStore))
	return settle(transaction, "oncomplete", "onabort")
}

// settle waits for the first of two events, of which the second is a failure.
func settle(target js.Value, success, failure string) error {
	listen := js.FuncOf(func(_ js.Value, settlers []js.Value) any {
		target.Set(success, settlers[0])
		target.Set(failure, settlers[1])
		return nil
	})
	defer listen.Release()
	if _, err := dom.Await(js.Global().Get("Promise").New(listen)); err != nil {
		return js.Error{Value: target.Get("error")}
	}
	return nil
}
