package storage

import (
	"sync"
	"syscall/js"
)

// Lasting returns a store that every tab shares and that outlives them.
func Lasting() *Store { return &Store{Backend: area("localStorage")} }

// ForTab returns a store that lasts through reloads of this tab.
func ForTab() *Store { return &Store{Backend: area("sessionStorage")} }

// area names one of the window's Storage objects.
type area string

// keyPrefix has the game's name in a page that is hosted elsewhere, since other games may share its origin.
var keyPrefix = sync.OnceValue(func() string {
	if document := js.Global().Get("document"); document.Truthy() {
		if tag := document.Call("querySelector", `meta[name="retick-game"]`); tag.Truthy() {
			return "retick/" + tag.Get("content").String() + "/"
		}
	}
	return "retick."
})

func (a area) Get(key string) (string, bool) {
	value, ok := a.call("getItem", keyPrefix()+key)
	if !ok || value.IsNull() {
		return "", false
	}
	return value.String(), true
}

func (a area) Set(key, text string) bool {
	_, ok := a.call("setItem", keyPrefix()+key, text)
	return ok
}

func (a area) Remove(key string) { a.call("removeItem", keyPrefix()+key) }

// call goes through Reflect.get because a blocked storage throws when it is merely named, and Go
// can recover from an exception only in a call.
func (a area) call(method string, args ...any) (result js.Value, ok bool) {
	defer func() { ok = recover() == nil }()
	return js.Global().Get("Reflect").Call("get", js.Global(), string(a)).Call(method, args...), true
}
