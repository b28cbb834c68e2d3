package page

import (
	"syscall/js"
	"time"
)

const reloadsKey = "retick-reloads"

func meta(name string) string {
	document := js.Global().Get("document")
	if !document.Truthy() {
		return ""
	}
	if tag := document.Call("querySelector", `meta[name="`+name+`"]`); tag.Truthy() {
		return tag.Get("content").String()
	}
	return ""
}

// Build names the build that this program is, or is empty if that is not known.
func Build() string { return meta("retick-build") }

// Server names the server that a page which is hosted elsewhere was written for.
func Server() string { return meta("retick-server") }

// Watching reports whether the page comes from the author's loop, which changes the rules under it.
func Watching() bool { return meta("retick-watch") != "" }

// Reload loads the page again, if its server may have another build for it, and reports whether it will.
func Reload() (reloading bool) {
	// Only a Retick server writes this tag. A page that is hosted elsewhere would come back the same.
	if Build() == "" || meta("public-url") == "" {
		return false
	}
	// A browser that refuses storage throws, and a reload would lose the seat's token too.
	defer func() { _ = recover() }()
	tab := js.Global().Get("Reflect").Call("get", js.Global(), "sessionStorage")
	reloads, allowed := noteReload(tab.Call("getItem", reloadsKey).String(), Build(), time.Now())
	if !allowed {
		return false
	}
	tab.Call("setItem", reloadsKey, reloads)
	js.Global().Get("location").Call("reload")
	return true
}
