package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file finds writes to memory that outlives a tick. It follows pointers
// and slices through local variables, fields and calls, and out of a function that
// returns a package variable's.

// A target is a variable's own memory, or the memory that it points to, or else
// the memory behind what a function returns, or behind a field.
type target struct {
	variable *types.Var
	behind   bool
	resultOf types.Object // a function, or a package variable that holds one
	field    string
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
		// After list = slices.Clone(list), what the variable held before is out of reach.
		if given := s.aliases[v]; len(given) > 0 {
			if last := given[len(given)-1]; last.from <= e.Pos() && e.Pos() < last.to {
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
		if is[*types.Array](s.info.TypeOf(e.X)) {
			return s.place(e.X)
		}
	case *ast.CallExpr:
		if converted(s.info, e) != nil || builtinOf(s.info, e) == "append" {
			return s.referent(e.Args[0])
		}
		if fn := funcOf(s.info, e.Fun); fn != nil && s.follows(fn) && isReference(s.info.TypeOf(e)) {
			return []target{{resultOf: fn}}
		}
		if v := s.variable(e.Fun); v != nil && isPackageVar(v) && isReference(s.info.TypeOf(e)) {
			return []target{{resultOf: v}}
		}
	}
	return s.referent(operand(e))
}

// handOver records that fn gets memory as one of its parameters.
func (b body) handOver(fn *types.Func, parameter int, memory []target, pos token.Pos) {
	if b.follows(fn) {
		b.write(memory, pos, memoryKey(b.funcKey(fn), parameter))
	} else if stdlibWrites(fn, parameter) {
		b.write(memory, pos, "")
	}
}

// handBack records that the function returns memory of a package variable's, as the getter of a singleton does.
func (b body) handBack(result ast.Expr) {
	for _, t := range b.referent(result) {
		if t.resultOf != nil {
			b.link(b.node(escapeKey(b.self.Key)), result.Pos(), edge{To: escapeKey(b.calleeKey(t.resultOf))})
		} else if t.variable != nil && isPackageVar(t.variable) {
			at := b.site(result.Pos())
			b.node(escapeKey(b.self.Key)).Written = &at
		}
	}
}

// write records a write to memory. With through set, it is one only if that
// parameter of another function is written.
func (b body) write(memory []target, pos token.Pos, through key) {
	for _, t := range memory {
		if fn := t.resultOf; fn != nil {
			what := "writes to a package variable that it has from " + displayName(fn)
			b.flag(b.self, pos, hazard{Kind: OutsideState, What: what, IfWritten: through, IfEscapes: b.calleeKey(fn)})
			continue
		}
		if t.field != "" {
			b.writeThrough(t.field, pos, through)
			continue
		}
		v := t.variable
		if isPackageVar(v) {
			if !b.follows(v) {
				continue // such as os.Stderr, whose use is a finding already
			}
			b.flag(b.self, pos, hazard{Kind: OutsideState, What: "writes to the package variable " + displayName(v), IfWritten: through})
			b.prepares(v, pos, through)
			continue
		}
		l, ok := b.locals[v]
		if !ok {
			continue
		}
		if l.owner != b.self.Key {
			b.flag(b.self, pos, hazard{Kind: OutsideState, What: "writes to the captured variable " + v.Name(), IfWritten: through, Unless: l.owner})
		}
		if l.isParameter && t.behind {
			behind := b.node(memoryKey(l.owner, l.index))
			if through != "" {
				b.link(behind, pos, edge{To: through})
			} else {
				b.markWritten(behind, pos)
			}
		}
	}
}

func (b body) markWritten(memory *node, pos token.Pos) {
	if memory.Written == nil && !b.waived(b.self, pos) {
		at := b.site(pos)
		memory.Written = &at
	}
}

func (s *scanner) calleeKey(callee types.Object) key {
	if v, ok := callee.(*types.Var); ok {
		return s.varKey(v)
	}
	return s.funcKey(callee.(*types.Func))
}

// prepares records that whoever reads the package variable v depends on this
// code, as a step does on the function that filled its sine table.
func (b body) prepares(v *types.Var, pos token.Pos, through key) {
	if b.follows(v) && b.self.Name != "main.main" {
		b.link(b.varNode(v), pos, edge{To: b.self.Key, Prepare: true, IfWritten: through})
	}
}
