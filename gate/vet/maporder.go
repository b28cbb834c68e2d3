package vet

import (
	"go/ast"
	"slices"
)

// This file knows the usual ways of going through a map in which its order cannot show.

// totalSorts leave no tie whose order could be seen.
var totalSorts = []string{"slices.Sort", "sort.Ints", "sort.Strings"}

// sortedAtOnce reports whether the innermost call is the argument of slices.Sorted.
func (s *scanner) sortedAtOnce(stack []ast.Node) bool {
	const selectorAndCall = 2
	if len(stack) <= selectorAndCall {
		return false
	}
	outer, ok := stack[len(stack)-1-selectorAndCall].(*ast.CallExpr)
	return ok && s.calleeName(outer) == "slices.Sorted"
}

// hidesOrder reports whether a loop over a map only counts, or only collects into a slice that the next statement sorts.
func (s *scanner) hidesOrder(loop *ast.RangeStmt, parent ast.Node) bool {
	if loop.Key == nil {
		return true
	}
	block, ok := parent.(*ast.BlockStmt)
	if !ok || len(loop.Body.List) != 1 || block.List[len(block.List)-1] == loop {
		return false
	}
	collect, ok := loop.Body.List[0].(*ast.AssignStmt)
	if !ok || len(collect.Rhs) != 1 {
		return false
	}
	grow, ok := collect.Rhs[0].(*ast.CallExpr)
	list := s.variable(collect.Lhs[0])
	if !ok || list == nil || builtinOf(s.info, grow) != "append" || len(grow.Args) != 2 ||
		s.variable(grow.Args[0]) != list || s.variable(grow.Args[1]) == nil {
		return false
	}
	next, ok := block.List[slices.Index(block.List, ast.Stmt(loop))+1].(*ast.ExprStmt)
	if !ok {
		return false
	}
	sorting, ok := next.X.(*ast.CallExpr)
	return ok && slices.Contains(totalSorts, s.calleeName(sorting)) && s.variable(sorting.Args[0]) == list
}

func (s *scanner) calleeName(call *ast.CallExpr) string {
	if fn := funcOf(s.info, call.Fun); fn != nil && fn.Pkg() != nil {
		return qualifiedName(fn)
	}
	return ""
}
