package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// This file knows the usual ways of going through a map in which its order cannot show.

// sortsTotally reports whether call is a sort that leaves no tie whose order could be seen.
func (s *scanner) sortsTotally(call *ast.CallExpr) bool {
	switch s.calleeName(call) {
	case "slices.Sort", "slices.Sorted", "sort.Ints", "sort.Strings":
		return true
	case "slices.SortFunc", "slices.SortStableFunc", "slices.SortedFunc", "slices.SortedStableFunc":
		return s.isTotalOrder(call.Args[len(call.Args)-1])
	}
	return false
}

// isTotalOrder reports whether a comparison is zero only for equal elements.
func (s *scanner) isTotalOrder(comparison ast.Expr) bool {
	literal, ok := comparison.(*ast.FuncLit)
	if !ok {
		return s.isCompare(comparison)
	}
	only, ok := literal.Body.List[0].(*ast.ReturnStmt)
	return ok && len(only.Results) == 1 && s.comparesWhole(only.Results[0], s.info.TypeOf(literal).(*types.Signature).Params())
}

// comparesWhole reports whether e is cmp.Compare of the two parameters, alone or as a tie-break in cmp.Or.
func (s *scanner) comparesWhole(e ast.Expr, parameters *types.Tuple) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	if s.calleeName(call) == "cmp.Or" {
		return slices.ContainsFunc(call.Args, func(part ast.Expr) bool { return s.comparesWhole(part, parameters) })
	}
	isCompared := func(v *types.Var) bool {
		return slices.ContainsFunc(call.Args, func(argument ast.Expr) bool { return s.variable(argument) == v })
	}
	return s.isCompare(call.Fun) && isCompared(parameters.At(0)) && isCompared(parameters.At(1))
}

func (s *scanner) isCompare(e ast.Expr) bool {
	name := s.funcName(e)
	return name == "cmp.Compare" || name == "strings.Compare"
}

// sortedAtOnce reports whether the iterator with the ancestors in stack goes straight into a total sort, or is
// collected into a slice that the next statement sorts.
func (s *scanner) sortedAtOnce(stack []ast.Node) bool {
	taker, ok := stack[len(stack)-1].(*ast.CallExpr)
	if !ok || s.calleeName(taker) != "slices.Collect" {
		return ok && s.sortsTotally(taker)
	}
	collect, ok := stack[len(stack)-2].(*ast.AssignStmt)
	return ok && len(collect.Lhs) == 1 && s.sortedNext(s.variable(collect.Lhs[0]), collect, stack[len(stack)-3])
}

// sortedNext reports whether the statement after the given one is a total sort of list.
func (s *scanner) sortedNext(list *types.Var, statement ast.Stmt, parent ast.Node) bool {
	block, ok := parent.(*ast.BlockStmt)
	if !ok || list == nil || block.List[len(block.List)-1] == statement {
		return false
	}
	next, ok := block.List[slices.Index(block.List, statement)+1].(*ast.ExprStmt)
	if !ok {
		return false
	}
	sorting, ok := next.X.(*ast.CallExpr)
	return ok && s.sortsTotally(sorting) && s.variable(sorting.Args[0]) == list
}

// hidesOrder reports whether a loop over a map only counts, or only collects into a slice that the next statement sorts.
func (s *scanner) hidesOrder(loop *ast.RangeStmt, parent ast.Node) bool {
	if loop.Key == nil {
		return true
	}
	if len(loop.Body.List) != 1 {
		return false
	}
	collect, ok := loop.Body.List[0].(*ast.AssignStmt)
	if !ok || len(collect.Rhs) != 1 {
		return false
	}
	grow, ok := collect.Rhs[0].(*ast.CallExpr)
	list := s.variable(collect.Lhs[0])
	if !ok || builtinOf(s.info, grow) != "append" || len(grow.Args) != 2 ||
		s.variable(grow.Args[0]) != list || s.variable(grow.Args[1]) == nil {
		return false
	}
	return s.sortedNext(list, loop, parent)
}

func (s *scanner) calleeName(call *ast.CallExpr) string { return s.funcName(call.Fun) }

func (s *scanner) funcName(e ast.Expr) string {
	if fn := funcOf(s.info, e); fn != nil && fn.Pkg() != nil {
		return qualifiedName(fn)
	}
	return ""
}
