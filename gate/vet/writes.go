package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// This file finds writes to memory that outlives a tick. It follows pointers
// and slices through local variables, fields and calls, and out of a function that
// returns a package variable's or a parameter's.

// A target is a variable's own memory, or the memory that it points to, or else
// the memory behind what a function returns, or behind a field.
type target struct {
	variable   *types.Var
	behind     bool
	resultOf   types.Object // a function, or a package variable that holds one
	field      string
	ifReturned returns
}

// An alias is a value that a local variable is given. From one position to
// another, the assignment is sure to have run.
type alias struct {
	value    ast.Expr
	from, to token.Pos
}

// variable returns the variable that e names, as v or as pkg.V, or nil.
func (s *scanner) variable(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	if selector, ok := e.(*ast.SelectorExpr); ok && s.info.Selections[selector] == nil {
		id = selector.Sel
	}
	v, _ := s.info.ObjectOf(id).(*types.Var)
	return v
}

// operand returns x for (x), x.f, x[i], x[i:j], *x and x.(T), or nil.
func operand(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	case *ast.TypeAssertExpr:
		return e.X
	}
	return nil
}

func (s *scanner) noteAlias(place, value ast.Expr, assignment, parent ast.Node) {
	if v := s.variable(place); v != nil && !isPackageVar(v) && holdsReference(v.Type()) {
		given := alias{value: value}
		if block, ok := parent.(*ast.BlockStmt); ok && !v.IsField() {
			given.from, given.to = assignment.End(), block.End()
		}
		s.aliases[v] = append(s.aliases[v], given)
		if list, ok := value.(*ast.CompositeLit); ok && isRange(assignment) {
			for _, element := range list.Elts {
				s.aliases[v] = append(s.aliases[v], alias{value: element})
			}
		}
	}
}

func isRange(n ast.Node) bool {
	_, ok := n.(*ast.RangeStmt)
	return ok
}

// place returns the memory that an assignment to e changes.
func (s *scanner) place(e ast.Expr) []target {
	if v := s.variable(e); v != nil {
		return []target{{variable: v}}
	}
	inner := operand(e)
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.place(inner)
	case *ast.SelectorExpr:
		if selection := s.info.Selections[e]; selection != nil && !selection.Indirect() {
			return s.place(inner)
		}
	case *ast.IndexExpr:
		if is[*types.Array](s.info.TypeOf(inner)) {
			return s.place(inner)
		}
	}
	return s.referent(inner)
}

// referent returns the memory that the value of e may point into.
func (s *scanner) referent(e ast.Expr) []target {
	if e == nil || !holdsReference(s.info.TypeOf(e)) {
		return nil
	}
	if v := s.variable(e); v != nil {
		return s.heldBy(v, e.Pos())
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return s.place(e.X)
		}
	case *ast.SelectorExpr:
		if field := s.selectedField(e); field != "" {
			return append([]target{{field: field}}, s.referent(e.X)...)
		}
	case *ast.SliceExpr:
		if limit := s.info.Types[e.Max].Value; limit != nil && constant.Sign(limit) == 0 {
			return nil // list[:0:0] has no room to write in
		}
		if is[*types.Array](s.info.TypeOf(e.X)) {
			return s.place(e.X)
		}
	case *ast.CallExpr:
		return s.resultOf(e)
	}
	return s.referent(operand(e))
}

// heldBy returns the memory that a variable may point into at pos.
func (s *scanner) heldBy(v *types.Var, pos token.Pos) []target {
	// After list = slices.Clone(list), what the variable held before is out of reach.
	if given := s.aliases[v]; len(given) > 0 {
		if last := given[len(given)-1]; last.from <= pos && pos < last.to {
			return append([]target{{variable: v}}, s.referent(last.value)...)
		}
	}
	if found, known := s.referents[v]; known {
		return found
	}
	// Noting it first ends cycles such as p = p[1:].
	found := []target{{variable: v, behind: true}}
	s.referents[v] = found
	for _, given := range s.aliases[v] {
		for _, t := range s.referent(given.value) {
			if !slices.Contains(found, t) {
				found = append(found, t)
			}
		}
	}
	s.referents[v] = found
	return found
}

// resultOf returns the memory that a call's result may point into.
func (s *scanner) resultOf(call *ast.CallExpr) []target {
	if converted(s.info, call) != nil || builtinOf(s.info, call) == "append" {
		return s.referent(call.Args[0])
	}
	if !isReference(s.info.TypeOf(call)) {
		return nil
	}
	if v := s.variable(call.Fun); v != nil && isPackageVar(v) {
		return []target{{resultOf: v}}
	}
	fn := funcOf(s.info, call.Fun)
	if fn == nil || !s.follows(fn) {
		return nil
	}
	found := []target{{resultOf: fn}}
	add := func(parameter int, memory []target) {
		for _, t := range memory {
			t.ifReturned = t.ifReturned.and(returnKey(s.funcKey(fn), parameter))
			found = append(found, t)
		}
	}
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		add(receiver, s.receiverOf(selector))
	}
	for i, argument := range call.Args {
		add(s.parameterOf(call, fn, i), s.referent(argument))
	}
	return found
}

// handOver records that fn gets memory as one of its parameters.
func (b body) handOver(fn *types.Func, parameter int, memory []target, pos token.Pos) {
	if b.follows(fn) {
		b.write(memory, pos, memoryKey(b.funcKey(fn), parameter))
	} else if stdlibWrites(fn, parameter) {
		b.write(memory, pos, "")
	}
}

// handBack records that the function returns memory of a package variable's, as the getter of a singleton does, or
// of a parameter's, as grid.At(x, y) does.
func (b body) handBack(result ast.Expr) {
	for _, t := range b.referent(result) {
		// Code that callers put in the result, as in Default().Add(rule), is then in what it came from.
		if b.holdsCode(b.info.TypeOf(result)) {
			if holder := b.lastingHolder(t); holder != nil {
				b.link(holder, result.Pos(), edge{To: givenKey(b.self.Key)})
			}
		}
		switch l := b.locals[t.variable]; {
		case t.resultOf != nil:
			b.reach(escapeKey(b.self.Key), result.Pos(), edge{To: escapeKey(b.calleeKey(t.resultOf)), IfReturned: t.ifReturned})
		case t.variable != nil && isPackageVar(t.variable):
			b.reach(escapeKey(b.self.Key), result.Pos(), edge{IfReturned: t.ifReturned})
		case l.isParameter && t.behind && l.owner == b.self.Key:
			b.reach(returnKey(l.owner, l.index), result.Pos(), edge{IfReturned: t.ifReturned})
		}
	}
}

// write records a write to memory. With through set, it is one only if that
// parameter of another function is written.
func (b body) write(memory []target, pos token.Pos, through key) {
	for _, t := range memory {
		outside := hazard{Kind: OutsideState, IfWritten: through, IfReturned: t.ifReturned}
		switch v := t.variable; {
		case t.resultOf != nil:
			outside.What = "writes to a package variable that it has from " + displayName(t.resultOf)
			outside.IfEscapes = b.calleeKey(t.resultOf)
			b.flag(b.self, pos, outside)
		case t.field != "":
			b.reach(keptKey(t.field), pos, edge{To: through, When: b.self.Key, IfReturned: t.ifReturned})
		case isPackageVar(v):
			if b.follows(v) { // The use of one such as os.Stderr is a finding already.
				outside.What = "writes to the package variable " + displayName(v)
				b.flag(b.self, pos, outside)
				b.prepares(v, pos, edge{IfWritten: through, IfReturned: t.ifReturned})
			}
		default:
			l, ok := b.locals[v]
			if ok && l.owner != b.self.Key {
				outside.What, outside.Unless = "writes to the captured variable "+v.Name(), l.owner
				b.flag(b.self, pos, outside)
			}
			if l.isParameter && t.behind {
				b.reach(memoryKey(l.owner, l.index), pos, edge{To: through, IfReturned: t.ifReturned})
			}
		}
	}
}

// reach adds an edge for [index.write] to search. One that leads nowhere is what it searches for.
func (s *scanner) reach(from key, pos token.Pos, e edge) { s.link(s.node(from), pos, e) }

func (s *scanner) calleeKey(callee types.Object) key {
	if v, ok := callee.(*types.Var); ok {
		return s.varKey(v)
	}
	return s.funcKey(callee.(*types.Func))
}

// prepares records that whoever reads the package variable v depends on this
// code, as a step does on the function that filled its sine table.
func (b body) prepares(v *types.Var, pos token.Pos, conditions edge) {
	if b.follows(v) && b.self.Name != "main.main" {
		conditions.To, conditions.Prepare = b.self.Key, true
		b.link(b.varNode(v), pos, conditions)
	}
}
