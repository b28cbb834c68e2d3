package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// This file knows tables that are built on first use. A function that runs once in a process, and sees nothing of the
// match that happens to be first, is as good as an initializer.

var onceWrappers = []string{"sync.OnceFunc", "sync.OnceValue", "sync.OnceValues"}

// preparedBy returns f if call is once.Do(f) on a package variable, or a package variable's sync.OnceValue(f) or the
// like, and f captures nothing. Otherwise it returns nil.
func (s *scanner) preparedBy(call *ast.CallExpr) ast.Expr {
	switch name := s.calleeName(call); {
	case name == "sync.Once.Do":
		inPackageVar := func(t target) bool { return t.variable != nil && isPackageVar(t.variable) }
		if !slices.ContainsFunc(s.place(operand(call.Fun)), inPackageVar) || isIndexed(call.Fun) {
			return nil
		}
	case !slices.Contains(onceWrappers, name) || !s.initializers[call]:
		return nil
	}
	if f := call.Args[0]; s.staticKey(f) != "" && !s.captures(f) {
		return f
	}
	return nil
}

// isIndexed reports whether e picks an element on its way, so that the match may choose which.
func isIndexed(e ast.Expr) bool {
	_, indexed := e.(*ast.IndexExpr)
	return indexed || e != nil && isIndexed(operand(e))
}

// captures reports whether f uses a local variable from outside itself.
func (s *scanner) captures(f ast.Expr) bool {
	for n := range ast.Preorder(f) {
		id, _ := n.(*ast.Ident)
		if v, ok := s.info.Uses[id].(*types.Var); ok && !v.IsField() && !isPackageVar(v) && (v.Pos() < f.Pos() || v.Pos() >= f.End()) {
			return true
		}
	}
	return false
}

// givenToOnce reports whether a function literal or name, with the ancestors in stack, is what a call prepares.
func (s *scanner) givenToOnce(f ast.Expr, stack []ast.Node) bool {
	if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok {
		f, stack = selector, stack[:len(stack)-1]
	}
	call, ok := stack[len(stack)-1].(*ast.CallExpr)
	return ok && s.preparedBy(call) == f
}

// declareOnce makes v stand for what its function returns, and reports whether value is sync.OnceValue(f) or the like.
func (s *scanner) declareOnce(v *types.Var, value ast.Expr) bool {
	call, ok := value.(*ast.CallExpr)
	if !ok || s.preparedBy(call) == nil {
		return false
	}
	s.link(s.varNode(v), value.Pos(), edge{To: givenKey(s.varKey(v))})
	s.reach(escapeKey(s.varKey(v)), value.Pos(), edge{})
	s.link(s.varNode(v), value.Pos(), edge{To: resultKey(s.staticKey(call.Args[0]))})
	return true
}
