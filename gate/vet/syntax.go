package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A constant factor or shift from these sizes up is taken for fixed-point or
// hash arithmetic, and a smaller one for index arithmetic.
const (
	largeFactor = 1 << 16
	largeShift  = 16
)

// syntaxHazard says what is wrong with the statement or operator n itself.
func (s *scanner) syntaxHazard(n ast.Node, stack []ast.Node) (what string, kind Kind) {
	if e, ok := n.(ast.Expr); ok && s.info.Types[e].Value != nil {
		return "", ""
	}
	switch n := n.(type) {
	case *ast.GoStmt:
		return "starts a goroutine", Concurrency
	case *ast.SelectStmt:
		return "uses select", Concurrency
	case *ast.SendStmt:
		return "sends on a channel", Concurrency
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return "receives from a channel", Concurrency
		}
	case *ast.RangeStmt:
		if is[*types.Map](s.info.TypeOf(n.X)) && !s.hidesOrder(n, stack[len(stack)-1]) {
			return "ranges over a map", MapOrder
		}
		if is[*types.Chan](s.info.TypeOf(n.X)) {
			return "receives from a channel", Concurrency
		}
	case *ast.BinaryExpr:
		return s.operatorHazard(n.X, n.Op, n.Y, stack)
	case *ast.AssignStmt:
		return s.operatorHazard(n.Lhs[0], n.Tok, n.Rhs[0], stack)
	case *ast.CallExpr:
		if s.takesAddress(n) {
			return "turns a pointer into a number", Address
		}
		if s.printsAddress(n, stack) {
			return "formats a pointer", Address
		}
		if name := builtinOf(s.info, n); name == "print" || name == "println" {
			return "uses " + name, IO
		}
	}
	return "", ""
}

func (s *scanner) operatorHazard(x ast.Expr, op token.Token, y ast.Expr, stack []ast.Node) (what string, kind Kind) {
	if !isWord(s.info.TypeOf(x)) {
		return "", ""
	}
	switch op {
	case token.MUL, token.MUL_ASSIGN:
		if s.atLeast(x, largeFactor) || s.atLeast(y, largeFactor) || s.wasWide(x) && s.wasWide(y) && s.leavesAsSized(stack) {
			return "multiplies large numbers as int", WordSize
		}
	case token.SHL, token.SHL_ASSIGN:
		if s.atLeast(y, largeShift) {
			return "shifts an int far to the left", WordSize
		}
	}
	return "", ""
}

func (s *scanner) atLeast(e ast.Expr, limit int64) bool {
	value := s.info.Types[e].Value
	return value != nil && constant.Compare(value, token.GEQ, constant.MakeInt64(limit))
}

// wasWide reports whether e converts a number of 32 bits or more.
func (s *scanner) wasWide(e ast.Expr) bool {
	from := converted(s.info, e)
	return from != nil && s.info.Types[from].Value == nil &&
		slices.Contains([]types.BasicKind{types.Int32, types.Uint32, types.Int64, types.Uint64}, basicOf(s.info.TypeOf(from)).Kind())
}

// leavesAsSized reports whether the enclosing arithmetic is converted to a sized
// integer, which is how a value gets into a state and an index does not.
func (s *scanner) leavesAsSized(stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		switch n := n.(type) {
		case *ast.BinaryExpr, *ast.ParenExpr, *ast.UnaryExpr:
		case *ast.CallExpr:
			return converted(s.info, n) != nil && !isWord(s.info.TypeOf(n))
		default:
			return false
		}
	}
	return false
}
