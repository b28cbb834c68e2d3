package vet

import (
	"go/token"
	"strings"
)

// A key names a node in the same way from every package.
type key string

// A graph is what one package adds to the picture of the program. Its fields
// are exported for gob, which carries facts between the runs of go vet.
type graph struct {
	Package string
	Nodes   []*node
	Games   []game
	Waivers []packageWaiver
}

// A game is a call of core.NewGame or core.NewLoadedGame.
type game struct {
	Root   key
	Floats bool // core refuses it in a build that fuses
}

// A node is something that the rules can reach: a function, the values that a
// variable or a result may hold, a type's methods, or the memory behind a
// parameter. Several packages may each add a node with the same key.
type node struct {
	Key     key
	Name    string // shown in call chains, if set
	Code    bool   // a function's body
	Edges   []edge
	Hazards []hazard
	Methods []method
	Calls   []interfaceCall
	Waivers []site
}

type edge struct {
	To         key
	Site       site
	Prepare    bool // To runs once, before the match, so it may fill caches
	When       key  // followed only once this is reached
	Unless     key  // followed only if this is never reached
	IfWritten  key  // followed only if the memory behind this parameter is written
	IfReturned returns
	Waives     kindSet // not reported in what is reached this way
}

type hazard struct {
	Kind       Kind
	What       string
	Advice     string // in place of the kind's
	Only       games
	Site       site
	IfWritten  key // a hazard only if the memory behind this parameter is written
	IfEscapes  key // a hazard only if this function can return a pointer into a package variable
	IfReturned returns
	Unless     key // a hazard only if this function does not run during a tick
}

// games says in which a hazard is one.
type games uint8

const (
	allGames games = iota
	floatGames
	otherGames
)

func (only games) include(g game) bool { return only == allGames || g.Floats == (only == floatGames) }

// returns is a condition: that each of some functions can return the memory behind one of its parameters. It has a
// line for each, so that it can be compared.
type returns string

func (r returns) and(parameter key) returns {
	line := returns(parameter) + "\n"
	if strings.Contains(string(r), string(line)) {
		return r
	}
	return r + line
}

type method struct {
	Name string
	Body key
}

type interfaceCall struct {
	Method    string
	Interface []string // the names of all its methods
	Site      site
	Waives    kindSet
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

// write finds where a function, or one that it calls, writes through the parameter k, or for an escape or a return
// where it returns that memory. It returns nil if none does. A write through a field counts only in a function that
// is among those that run, and one that is waived for the kind does not count.
func (all index) write(k key, running map[state]bool, kind Kind) *site {
	return search{all, running, kind, map[key]*site{}}.from(k)
}

func (all index) holds(condition returns) bool {
	return condition == "" || search{all, nil, "", map[key]*site{}}.holds(condition)
}

type search struct {
	all     index
	running map[state]bool
	kind    Kind
	found   map[key]*site
}

func (s search) from(k key) *site {
	if at, seen := s.found[k]; seen {
		return at
	}
	s.found[k] = nil
	for _, n := range s.all[k] {
		for _, e := range n.Edges {
			if e.When != "" && !s.running[state{key: e.When}] || e.Waives.has(s.kind) || !s.holds(e.IfReturned) {
				continue
			}
			at := &e.Site
			if e.To != "" {
				at = s.from(e.To)
			}
			if at != nil {
				s.found[k] = at
				return at
			}
		}
	}
	return nil
}

func (s search) holds(condition returns) bool {
	for line := range strings.Lines(string(condition)) {
		if s.from(key(strings.TrimSuffix(line, "\n"))) == nil {
			return false
		}
	}
	return true
}
