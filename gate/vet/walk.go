package vet

import "slices"

// A visit is a node as it was first reached.
type visit struct {
	state
	waived kindSet
	from   *visit
	site   site // where from refers to it
}

type state struct {
	key       key
	preparing bool
}

type pendingEdge struct {
	from *visit
	edge edge
}

type pendingCall struct {
	from *visit
	call interfaceCall
}

// A walk goes breadth first from one game, so that each chain is a shortest one.
// An interface call leads to the methods of the types that the walk has met.
type walk struct {
	all      index
	game     game
	visits   []*visit
	seen     map[state]bool
	waived   map[state][]kindSet // on each of the ways there
	waiting  map[key][]pendingEdge
	deferred []pendingEdge
	calls    []pendingCall
	types    []*node
}

func walkFrom(all index, g game) *walk {
	w := &walk{all: all, game: g, seen: map[state]bool{}, waived: map[state][]kindSet{}, waiting: map[key][]pendingEdge{}}
	w.add(&visit{state: state{key: g.Root}})
	for next := 0; next < len(w.visits); next++ {
		w.expand(w.visits[next])
		if next == len(w.visits)-1 {
			w.followDeferred()
		}
	}
	return w
}

// add visits a node again only if the new way there can report a kind that each earlier one waives.
func (w *walk) add(v *visit) {
	if !slices.ContainsFunc(w.waived[v.state], func(earlier kindSet) bool { return earlier&^v.waived == 0 }) {
		w.seen[v.state] = true
		w.waived[v.state] = append(w.waived[v.state], v.waived)
		w.visits = append(w.visits, v)
	}
}

func (w *walk) reached(k key) bool {
	return w.seen[state{k, false}] || w.seen[state{k, true}]
}

func (w *walk) expand(v *visit) {
	for _, pending := range w.waiting[v.key] {
		w.follow(pending.from, pending.edge)
	}
	delete(w.waiting, v.key)
	for _, n := range w.all[v.key] {
		for _, e := range n.Edges {
			switch {
			case !w.all.holds(e.IfReturned):
			case e.Unless != "":
				w.deferred = append(w.deferred, pendingEdge{v, e})
			case e.When != "" && !w.reached(e.When):
				w.waiting[e.When] = append(w.waiting[e.When], pendingEdge{v, e})
			case e.IfWritten == "" || w.all.write(e.IfWritten, nil, "") != nil:
				w.follow(v, e)
			}
		}
		if len(n.Methods) > 0 {
			w.types = append(w.types, n)
			for _, pending := range w.calls {
				w.dispatch(pending, n)
			}
		}
		for _, call := range n.Calls {
			w.calls = append(w.calls, pendingCall{v, call})
			for _, t := range w.types {
				w.dispatch(pendingCall{v, call}, t)
			}
		}
	}
}

func (w *walk) follow(from *visit, e edge) {
	w.add(&visit{state{e.To, from.preparing || e.Prepare}, from.waived | e.Waives, from, e.Site})
}

func (w *walk) followDeferred() {
	for _, pending := range w.deferred {
		if !w.seen[state{pending.edge.Unless, pending.from.preparing}] {
			w.follow(pending.from, pending.edge)
		}
	}
	w.deferred = nil
}

func (w *walk) dispatch(pending pendingCall, t *node) {
	find := func(name string) int {
		return slices.IndexFunc(t.Methods, func(m method) bool { return m.Name == name })
	}
	if !slices.ContainsFunc(pending.call.Interface, func(name string) bool { return find(name) < 0 }) {
		w.follow(pending.from, edge{To: t.Methods[find(pending.call.Method)].Body, Site: pending.call.Site, Waives: pending.call.Waives})
	}
}

// A problem is a hazard that a game reaches.
type problem struct {
	hazard
	in *visit
}

// problemID allows one report of each kind on a line.
type problemID struct {
	file string
	line int
	kind Kind
}

func (p problem) id() problemID { return problemID{p.Site.File, p.Site.Line, p.Kind} }

func (w *walk) problems() []problem {
	var found []problem
	for _, v := range w.visits {
		for _, n := range w.all[v.key] {
			for _, h := range n.Hazards {
				if w.excuses(v, h) {
					continue
				}
				if h.IfWritten != "" {
					at := w.written(h)
					if at == nil {
						continue
					}
					if v.from == nil {
						// The game's constructor call is no place to look: point at the write.
						found = append(found, problem{hazard{Kind: h.Kind, What: h.What, Site: *at}, &visit{from: v, site: h.Site}})
						continue
					}
				}
				found = append(found, problem{h, v})
			}
		}
	}
	return found
}

// excuses reports whether h is no hazard in this game, or on this way to it.
func (w *walk) excuses(v *visit, h hazard) bool {
	return v.waived.has(h.Kind) || !h.Only.include(w.game) ||
		v.preparing && h.Kind.harmlessBeforeMatch() ||
		h.Unless != "" && w.seen[state{key: h.Unless}] ||
		!w.all.holds(h.IfReturned) ||
		h.IfEscapes != "" && w.all.write(escapeKey(h.IfEscapes), nil, h.Kind) == nil
}

// written finds the write that makes h a hazard, or nil.
func (w *walk) written(h hazard) *site {
	if h.Kind == OverWrite {
		// The step writes through the same fields that over keeps the state in, and has every right to.
		return w.all.write(h.IfWritten, nil, h.Kind)
	}
	return w.all.write(h.IfWritten, w.seen, h.Kind)
}

// chain names the functions and package variables from the game to v.
func (w *walk) chain(v *visit) []string {
	var names []string
	for ; v != nil; v = v.from {
		if name := w.all.name(v.key); name != "" {
			names = append(names, name)
		}
	}
	slices.Reverse(names)
	return names
}
