package ui

import (
	"slices"
	"strconv"
	"syscall/js"

	"github.com/retick/retick/client/browser/dom"
)

// Root is the place in the document where a node is shown.
type Root struct{ top *mounted }

// mounted is a node as the document has it. That of nothing is an empty comment, which holds its place.
type mounted struct {
	dom.Element
	node     Node
	children []*mounted
}

// Mount returns a root at the end of an element. run is given each of the nodes' handlers as it falls due, and calls it
// then or later.
func Mount(parent dom.Element, run func(handler func())) *Root {
	r := &Root{create(Node{})}
	parent.Adopt(r.top.Element)
	on := func(kind, selector string, handle func(Node, dom.Event)) {
		parent.On(kind, func(event dom.Event) {
			if target, found := event.Within(selector); found {
				if m := r.top.find(target); m != nil {
					handle(m.node, event)
				}
			}
		})
	}
	on("click", "button", func(n Node, event dom.Event) {
		if n.Copies != "" && !dom.Copy(n.Copies) {
			return
		}
		if n.OnPress != nil && (!n.Once || event.Get("detail").Int() < 2) {
			run(n.OnPress)
		}
	})
	on("keydown", "input", func(n Node, event dom.Event) {
		if n.OnPress != nil && event.Get("key").String() == "Enter" {
			run(n.OnPress)
		}
	})
	on("input", "input, select", func(n Node, event dom.Event) {
		control := dom.Element{Value: event.Get("target")}
		value := control.Text()
		if control.Is(`[type="checkbox"]`) {
			value = strconv.FormatBool(control.Checked())
		}
		if n.OnInput != nil {
			run(func() { n.OnInput(value) })
		}
	})
	return r
}

// Show makes the document show a node. It touches only what differs from the last, so the focus stays where it is.
func (r *Root) Show(n Node) { r.top = r.top.become(n) }

func create(n Node) *mounted {
	m := &mounted{node: Node{Tag: n.Tag, ID: n.ID}}
	switch n.Tag {
	case "":
		m.Value = dom.Document().Call("createComment", "")
		return m
	case "svg", "path", "circle", "rect", "line", "g", "text", "use":
		m.Value = dom.Document().Call("createElementNS", "http://www.w3.org/2000/svg", n.Tag)
	default:
		m.Value = dom.Document().Call("createElement", n.Tag)
	}
	if n.ID != "" {
		m.SetAttribute("id", n.ID)
	}
	return m.become(n)
}

func (m *mounted) become(n Node) *mounted {
	old := m.node
	if n.Tag != old.Tag || n.ID != old.ID {
		fresh := create(n)
		m.Call("replaceWith", fresh.Value)
		return fresh
	}
	if n.Tag == "" {
		return m
	}
	if m.node = n; n.Class != old.Class {
		m.SetAttribute("class", n.Class)
	}
	for _, a := range old.Attributes {
		if _, kept := n.Attribute(a.Name); !kept {
			m.Call("removeAttribute", a.Name)
		}
	}
	for _, a := range n.Attributes {
		if !slices.Contains(old.Attributes, a) {
			m.SetAttribute(a.Name, a.Value)
		}
	}
	if !slices.Equal(n.Styles, old.Styles) {
		m.Get("style").Set("cssText", "")
		for _, style := range n.Styles {
			m.SetStyle(style.Name, style.Value)
		}
	}
	if n.Text != old.Text {
		m.Set("textContent", n.Text)
		m.children = nil
	}
	m.setChildren(n.Children)
	if kind, _ := n.Attribute("type"); kind == "checkbox" {
		m.SetChecked(n.Value == "true")
	} else if n.Tag == "select" || n.Tag == "input" && (kind == "range" || !m.Is(":focus")) {
		m.SetValue(n.Value)
	}
	return m
}

func (m *mounted) setChildren(nodes []Node) {
	for _, extra := range m.children[min(len(nodes), len(m.children)):] {
		extra.Call("remove")
	}
	m.children = m.children[:min(len(nodes), len(m.children))]
	for i, n := range nodes {
		if i < len(m.children) {
			m.children[i] = m.children[i].become(n)
		} else {
			m.children = append(m.children, create(n))
			m.Adopt(m.children[i].Element)
		}
	}
}

func (m *mounted) find(target dom.Element) *mounted {
	if m.Equal(target.Value) {
		return m
	}
	for _, child := range m.children {
		if found := child.find(target); found != nil {
			return found
		}
	}
	return nil
}

// AddStyles adds a style sheet to the document, in the layer "retick". Any rule outside a layer overrides it.
func AddStyles(css string) {
	sheet := js.Global().Get("CSSStyleSheet").New()
	sheet.Call("replaceSync", "@layer retick {"+css+"}")
	dom.Document().Get("adoptedStyleSheets").Call("push", sheet)
}
