package ui

import (
	"iter"
	"slices"
	"strings"
)

// Node is an element and all within it. The zero value is nothing.
type Node struct {
	Tag, ID, Class string
	// Text comes in place of Children.
	Text       string
	Children   []Node
	Attributes []Attribute
	// Styles are CSS properties. Unlike a style attribute, a strict content security policy allows them.
	Styles []Attribute
	// Value is that of an input, and "true" or "false" for a checkbox. A text field keeps what is being typed in it.
	Value string

	// OnPress is called for a click, or for Enter in a text field. Once makes a double click count as one.
	OnPress func()
	Once    bool
	// OnInput is called with an input's new value.
	OnInput func(value string)
	// Copies is text that a click puts on the clipboard, which a browser allows only during the click itself.
	Copies string
}

// Attribute is one of an element's.
type Attribute struct{ Name, Value string }

// New returns an element. The selector is its tag, then perhaps #id, then any number of .class.
func New(selector string, children ...Node) Node {
	selector, classes, _ := strings.Cut(selector, ".")
	tag, id, _ := strings.Cut(selector, "#")
	return Node{Tag: tag, ID: id, Class: strings.ReplaceAll(classes, ".", " "), Children: children}
}

// Text returns an element that holds text, or nothing if the text is empty.
func Text(selector, text string) Node {
	n := New(selector)
	n.Text = text
	return If(text != "", n)
}

// Button returns a button. The selector is what follows the tag, such as "#start.primary".
func Button(selector, label string, press func()) Node {
	n := Text("button"+selector, label).With("type", "button")
	n.OnPress = press
	return n
}

// Input returns an input of a type, such as "text" or "range". The label names it to a screen reader.
func Input(selector, inputType, label, value string, input func(string)) Node {
	n := New("input"+selector).With("type", inputType).With("aria-label", label)
	n.Value, n.OnInput = value, input
	return n
}

// If returns the node if it is to be shown, and otherwise nothing.
func If(shown bool, n Node) Node {
	if !shown {
		return Node{}
	}
	return n
}

// With returns the node with one more attribute.
func (n Node) With(name, value string) Node {
	n.Attributes = append(slices.Clip(n.Attributes), Attribute{name, value})
	return n
}

// WithStyle returns the node with one more CSS property.
func (n Node) WithStyle(property, value string) Node {
	n.Styles = append(slices.Clip(n.Styles), Attribute{property, value})
	return n
}

// WithFlag returns the node with an attribute that has no value, such as "disabled", if on is set.
func (n Node) WithFlag(name string, on bool) Node {
	if on {
		return n.With(name, "")
	}
	return n
}

// Attribute returns an attribute's value, and whether the node has it.
func (n Node) Attribute(name string) (string, bool) {
	for _, a := range n.Attributes {
		if a.Name == name {
			return a.Value, true
		}
	}
	return "", false
}

// All yields the node and those within it, in the document's order. It passes over whatever is hidden.
func (n Node) All() iter.Seq[Node] { return func(yield func(Node) bool) { n.walk(yield) } }

func (n Node) walk(yield func(Node) bool) bool {
	if _, hidden := n.Attribute("hidden"); hidden || n.Tag == "" {
		return true
	}
	return yield(n) && !slices.ContainsFunc(n.Children, func(child Node) bool { return !child.walk(yield) })
}

// String returns the text on show, with " | " between that of one element and the next.
func (n Node) String() string {
	var texts []string
	for part := range n.All() {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, " | ")
}
