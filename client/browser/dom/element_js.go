package dom

import (
	"strconv"
	"syscall/js"
)

// Element is an element of the page, or another target of events.
type Element struct{ js.Value }

// Window returns the window.
func Window() Element { return Element{js.Global()} }

// Document returns the document.
func Document() Element { return Element{js.Global().Get("document")} }

// Root returns the html element.
func Root() Element { return Element{Document().Get("documentElement")} }

// Body returns the document's body.
func Body() Element { return Element{Document().Get("body")} }

// Hidden reports whether the page is out of sight, as in a tab behind another or on a locked phone.
func Hidden() bool { return Document().Get("hidden").Bool() }

var byID = map[string]Element{}

// ID returns an element that the page's HTML declares.
func ID(id string) Element {
	element, known := byID[id]
	if !known {
		element = Document().Find("#" + id)
		byID[id] = element
	}
	return element
}

// Meta returns the content of a meta tag, or "" if there is none.
func Meta(name string) string {
	tag := Document().Call("querySelector", `meta[name="`+name+`"]`)
	if tag.IsNull() {
		return ""
	}
	return tag.Get("content").String()
}

// Matches reports whether a media query holds.
func Matches(query string) bool { return js.Global().Call("matchMedia", query).Get("matches").Bool() }

// Find returns the first descendant that matches a selector. It panics if there is none, which
// means that the program and its HTML disagree.
func (e Element) Find(selector string) Element {
	found := e.Call("querySelector", selector)
	if found.IsNull() {
		panic("the page has no " + selector)
	}
	return Element{found}
}

// FindAll returns every descendant that matches a selector.
func (e Element) FindAll(selector string) []Element {
	found := e.Call("querySelectorAll", selector)
	elements := make([]Element, found.Length())
	for i := range elements {
		elements[i] = Element{found.Index(i)}
	}
	return elements
}

// Is reports whether the element matches a selector.
func (e Element) Is(selector string) bool { return e.Call("matches", selector).Bool() }

// Add appends a new HTML element that holds text.
func (e Element) Add(tag, text string) Element {
	child := Element{e.Call("appendChild", Document().Call("createElement", tag))}
	child.SetText(text)
	return child
}

// AddSVG appends a new SVG element. Its attributes come as names and values in turn.
func (e Element) AddSVG(tag string, attributes ...string) Element {
	child := Element{Document().Call("createElementNS", "http://www.w3.org/2000/svg", tag)}
	for i := 0; i+1 < len(attributes); i += 2 {
		child.SetAttribute(attributes[i], attributes[i+1])
	}
	e.Adopt(child)
	return child
}

// AddFrom appends a copy of the element in the template with the given id.
func (e Element) AddFrom(template string) Element {
	child := Element{ID(template).Get("content").Get("firstElementChild").Call("cloneNode", true)}
	e.Adopt(child)
	return child
}

// Rows makes the element hold so many copies of a template, and returns them. It keeps those that
// it has, so a list can be refilled without losing the keyboard's focus.
func (e Element) Rows(template string, count int) []Element {
	children := e.Get("children")
	for children.Length() > count {
		children.Index(count).Call("remove")
	}
	rows := make([]Element, count)
	for i := range rows {
		if i == children.Length() {
			e.AddFrom(template)
		}
		rows[i] = Element{children.Index(i)}
	}
	return rows
}

// AddOption appends a choice to a select element.
func (e Element) AddOption(value, label string) { e.Add("option", label).SetAttribute("value", value) }

// Adopt moves child to the end of the element.
func (e Element) Adopt(child Element) { e.Call("appendChild", child.Value) }

// Clear removes the element's children.
func (e Element) Clear() { e.Call("replaceChildren") }

// SetText replaces the element's content. Setting the same text again does nothing, so a screen
// reader does not repeat it.
func (e Element) SetText(text string) {
	if e.Get("textContent").String() != text {
		e.Set("textContent", text)
	}
}

// Show shows or hides the element.
func (e Element) Show(shown bool) { e.Call("toggleAttribute", "hidden", !shown) }

// Enable enables or disables a control.
func (e Element) Enable(enabled bool) { e.Call("toggleAttribute", "disabled", !enabled) }

// SetClass adds or removes a class.
func (e Element) SetClass(class string, on bool) { e.Get("classList").Call("toggle", class, on) }

// SetAttribute sets an attribute.
func (e Element) SetAttribute(name, value string) { e.Call("setAttribute", name, value) }

// SetStyle sets a style property. Unlike a style attribute, a strict content security policy allows it.
func (e Element) SetStyle(property, value string) {
	e.Get("style").Call("setProperty", property, value)
}

// Data returns a data attribute, or "" if there is none.
func (e Element) Data(name string) string {
	if value := e.Get("dataset").Get(name); value.Truthy() {
		return value.String()
	}
	return ""
}

// SetData sets a data attribute.
func (e Element) SetData(name, value string) { e.Get("dataset").Set(name, value) }

// Field returns a form's control, or its group of radio buttons, by name.
func (e Element) Field(name string) Element {
	return Element{e.Get("elements").Call("namedItem", name)}
}

// Text returns the value of a control.
func (e Element) Text() string { return e.Get("value").String() }

// SetValue sets the value of a control. Setting the same value again does nothing, so a selection
// in it, or its open list, is left alone.
func (e Element) SetValue(value string) {
	if e.Text() != value {
		e.Set("value", value)
	}
}

// Number returns the value of a control that holds a number, or else zero.
func (e Element) Number() float64 {
	number, _ := strconv.ParseFloat(e.Text(), 64)
	return number
}

// Checked reports whether a checkbox is ticked.
func (e Element) Checked() bool { return e.Get("checked").Bool() }

// SetChecked ticks or clears a checkbox.
func (e Element) SetChecked(checked bool) { e.Set("checked", checked) }

// Focus moves the keyboard's focus to the element, without scrolling.
func (e Element) Focus() { e.Call("focus", map[string]any{"preventScroll": true}) }

// IsOpen reports whether a dialog is showing.
func (e Element) IsOpen() bool { return e.Get("open").Bool() }

// Open shows a dialog over everything else.
func (e Element) Open() {
	if !e.IsOpen() {
		e.Call("showModal")
	}
}

// Close closes a dialog.
func (e Element) Close() { e.Call("close") }
