package vet

import "go/token"

// A key names a node in the same way from every package.
type key string

// A graph is what one package adds to the picture of the program. Its fields
// are exported for gob, which carries facts between the runs of go vet.
type graph struct {
	Package string
	Nodes   []*node
	Games   []key
}

// A node is something that the rules can reach: a function, the values that a
// variable or a result may hold, a type's methods, or the memory behind a
// parameter. Several packages may each add a node with the same key.
type node struct {
	Key     key
	Name    string // shown in call chains, if set
	Code    bool   // a function's body
	Written *site  // where a function writes to the memory behind this parameter, or returns a package variable's
	Edges   []edge
	Hazards []hazard
	Methods []method
	Calls   []interfaceCall
	Waivers []site
}

type edge struct {
	To        key
	Site      site
	Prepare   bool // To runs once, before the match, so it may fill caches
	When      key  // followed only once this is reached
	Unless    key  // followed only if this is never reached
	IfWritten key  // followed only if the memory behind this parameter is written
}

type hazard struct {
	Kind      Kind
	What      string
	Site      site
	IfWritten key // a hazard only if the memory behind this parameter is written
	IfEscapes key // a hazard only if this function can return a pointer into a package variable
	Unless    key // a hazard only if this function does not run during a tick
}

type method struct {
	Name string
	Body key
}

type interfaceCall struct {
	Method    string
	Interface []string // the names of all its methods
	Site      site
}

type site struct {
	Package      string
	File         string
	Line, Column int
	pos          token.Pos // valid only in the pass over Package
}

// program is the fact about a package: its graph and those of everything that
// it imports. Drivers pass package facts to direct importers only.
type program struct {
	Graphs []*graph
}

func (*program) AFact() {}

func (*program) String() string { return "call graph" }

// index gathers the nodes of a program by key.
type index map[key][]*node

func newIndex(graphs []*graph) index {
	all := index{}
	for _, g := range graphs {
		for _, n := range g.Nodes {
			all[n.Key] = append(all[n.Key], n)
		}
	}
	return all
}

func (all index) name(k key) string {
	for _, n := range all[k] {
		if n.Name != "" {
			return n.Name
		}
	}
	return ""
}

// write finds where a function, or one that it calls, writes through the
// parameter k. It returns nil if none does. A write through a field counts only in
// a function that is among those that run.
func (all index) write(k key, running map[state]bool) *site {
	return all.searchWrite(k, running, map[key]bool{})
}

func (all index) searchWrite(k key, running map[state]bool, seen map[key]bool) *site {
	if seen[k] {
		return nil
	}
	seen[k] = true
	for _, n := range all[k] {
		if n.Written != nil {
			return n.Written
		}
		for _, e := range n.Edges {
			if e.When != "" && !running[state{key: e.When}] {
				continue
			}
			if at := all.searchWrite(e.To, running, seen); at != nil {
				return at
			}
		}
	}
	return nil
}
