package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
)

// This file knows what floats can still do to a game. Core refuses a game with floats in a build that fuses, so its
// arithmetic is safe. Any other game may be built so.

// usesFloats reports whether core is sure to set Floats for the game that call defines.
func (s *scanner) usesFloats(call *ast.CallExpr, options []ast.Expr) bool {
	inOrder := slices.Collect(s.info.Instances[nameOf(call.Fun)].TypeArgs.Types())
	held := []types.Type{inOrder[len(inOrder)-2]} // the state
	declared := false
	s.eachPart(slices.Concat(call.Args[:1], options), func(n ast.Node) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			declared = declared || isCoreType(s.info.TypeOf(n), "Info") && slices.ContainsFunc(n.Elts, s.setsFloats)
		case *ast.CallExpr:
			if s.calleeName(n) == corePackage+".Holds" {
				for _, sample := range n.Args {
					held = append(held, s.info.TypeOf(sample))
				}
			}
		}
	})
	seen := map[types.Type]bool{}
	return declared || slices.ContainsFunc(held, func(t types.Type) bool { return holdsFloat(t, seen) })
}

func (s *scanner) setsFloats(element ast.Expr) bool {
	pair, ok := element.(*ast.KeyValueExpr)
	if !ok || nameOf(pair.Key).Name != "Floats" {
		return false
	}
	value := s.info.Types[pair.Value].Value
	return value != nil && constant.BoolVal(value)
}

// eachPart visits the nodes of some expressions, and of the declarations in this package that they lead to.
func (s *scanner) eachPart(roots []ast.Expr, visit func(ast.Node)) {
	declarations := map[types.Object]ast.Node{}
	for _, file := range s.pass.Files {
		for n := range ast.Preorder(file) {
			if fn, ok := n.(*ast.FuncDecl); ok {
				declarations[s.info.Defs[fn.Name]] = fn
			}
			eachAssignment(n, func(place, value ast.Expr) {
				if id, ok := place.(*ast.Ident); ok && s.info.Defs[id] != nil {
					declarations[s.info.Defs[id]] = value
				}
			})
		}
	}
	var walk func(ast.Node)
	walk = func(root ast.Node) {
		for n := range ast.Preorder(root) {
			visit(n)
			id, _ := n.(*ast.Ident)
			if declaration := declarations[s.info.Uses[id]]; declaration != nil {
				delete(declarations, s.info.Uses[id])
				walk(declaration)
			}
		}
	}
	for _, root := range roots {
		walk(root)
	}
}

// holdsFloat is core's function of that name, for a compiler's types.
func holdsFloat(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Map:
		return holdsFloat(t.Key(), seen) || holdsFloat(t.Elem(), seen)
	case *types.Chan:
		return false
	case interface{ Elem() types.Type }:
		return holdsFloat(t.Elem(), seen)
	case *types.Struct:
		for i := range t.NumFields() {
			if reflect.StructTag(t.Tag(i)).Get("retick") != "-" && holdsFloat(t.Field(i).Type(), seen) {
				return true
			}
		}
	}
	return isFloat(t)
}

// floatHazard says what is wrong with the operator or conversion n itself. Its kind is empty if nothing is.
func (s *scanner) floatHazard(n ast.Node, stack []ast.Node) hazard {
	if e, ok := n.(ast.Expr); ok && s.info.Types[e].Value != nil {
		return hazard{}
	}
	product := hazard{Kind: Float, What: "multiplies or divides floats", Only: otherGames}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if t := s.info.TypeOf(n); (n.Op == token.MUL || n.Op == token.QUO) && isFloat(t) && (isComplex(t) || !s.isRounded(stack)) {
			return product
		}
	case *ast.AssignStmt:
		if (n.Tok == token.MUL_ASSIGN || n.Tok == token.QUO_ASSIGN) && isFloat(s.info.TypeOf(n.Lhs[0])) {
			return product
		}
	case *ast.CallExpr:
		if from := converted(s.info, n); from != nil {
			return conversionHazard(s.info.TypeOf(from), s.info.TypeOf(n))
		}
	}
	return hazard{}
}

// isRounded reports whether the expression with the ancestors in stack is converted at once, as in float64(x*y), which
// the language forbids to fuse.
func (s *scanner) isRounded(stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		if _, parenthesis := n.(*ast.ParenExpr); !parenthesis {
			call, ok := n.(*ast.CallExpr)
			return ok && converted(s.info, call) != nil && !types.IsInterface(s.info.TypeOf(call))
		}
	}
	return false
}

func conversionHazard(from, to types.Type) hazard {
	h := hazard{Kind: Float}
	if types.IsInterface(from) || types.IsInterface(to) {
		// One is a type parameter. In other games, giving it a float is the finding.
		h.Only = floatGames
	}
	hasLongWord := func(t types.Type) bool { return basicOf(t).Kind() == types.Int64 || basicOf(t).Kind() == types.Uint64 }
	switch {
	case types.Identical(from, to):
		return hazard{}
	case mayBe(from, isFloat) && mayBe(to, isInteger):
		h.What, h.Advice = "converts a float to an integer", "one that does not fit, or NaN, gives another on each processor; use portable.Int"
	case mayBe(from, hasLongWord) && mayBe(to, func(t types.Type) bool { return basicOf(t).Kind() == types.Float32 }):
		h.What, h.Advice = "converts 64 bits to a float32", "32-bit builds round that otherwise; write float32(float64(n))"
	default:
		return hazard{}
	}
	return h
}

// mathHazard says in which games an inexact function is a hazard, and what to do if that is not the usual advice.
func mathHazard(fn types.Object) (only games, advice string) {
	switch inMath := fn.Pkg().Path() == "math"; {
	case inMath && slices.Contains(unfusedMath, fn.Name()):
		return otherGames, "it differs in builds that fuse; set Floats in core.Info so that those are refused, or use core/fixed"
	case inMath && slices.Contains(portableMath, fn.Name()):
		return allGames, "its result differs between processors; use portable." + fn.Name()
	}
	return allGames, ""
}
