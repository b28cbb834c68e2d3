package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// This file follows functions and interface values that are made before a match
// and kept: in package variables, tables, registries and closures.

func (s *scanner) holdsCode(t types.Type) bool {
	holds, known := s.code[t]
	if !known {
		holds = holdsCode(t, map[types.Type]bool{})
		s.code[t] = holds
	}
	return holds
}

// typeAs returns the type that value has as a parameter or a result. One with no code in it, such as an empty struct,
// brings its methods when it becomes an interface.
func (s *scanner) typeAs(v *types.Var, value ast.Expr) types.Type {
	declared := v.Type()
	if variadic, ok := declared.(*types.Slice); ok {
		declared = variadic.Elem()
	}
	if _, generic := declared.(*types.TypeParam); !generic && types.IsInterface(declared) && s.holdsCode(declared) {
		return declared
	}
	return s.info.TypeOf(value)
}

// store records that the variable under place may hold the code in value.
func (s *scanner) store(place ast.Expr, t types.Type, value ast.Expr, when key) {
	if !s.holdsCode(t) {
		return
	}
	for _, holder := range s.holdersUnder(place) {
		s.flow(holder, t, value, when)
	}
}

// holdersUnder returns the node of v for v, v.f, v[i] and *v, and those of the package variables
// that v, or a call in its place, may point into.
func (s *scanner) holdersUnder(e ast.Expr) (found []*node) {
	if v := s.variable(e); v != nil {
		found = append(found, s.varNode(v))
	} else if inner := operand(e); inner != nil {
		return s.holdersUnder(inner)
	}
	for _, t := range s.referent(e) {
		if holder := s.lastingHolder(t); holder != nil {
			found = append(found, holder)
		}
	}
	return found
}

// lastingHolder returns the node for code that is put in t, if t is a package variable or comes from a call.
func (s *scanner) lastingHolder(t target) *node {
	switch {
	case t.resultOf != nil:
		return s.nodeOf(t.resultOf, givenKey(s.calleeKey(t.resultOf)))
	case t.variable != nil && isPackageVar(t.variable):
		return s.varNode(t.variable)
	}
	return nil
}

// flow links into to every function and type that value, of type t, may hold.
func (s *scanner) flow(into *node, t types.Type, value ast.Expr, when key) {
	if !s.holdsCode(t) {
		return
	}
	ast.Inspect(value, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok {
			s.mentionType(into, e, when)
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			s.link(into, n.Pos(), edge{To: s.keyAt(n.Pos()), When: when})
			return false
		case *ast.KeyValueExpr:
			// A table's row may hold a rule beside a function that draws it, so a
			// function in a field counts only if the field is read.
			if field := funcField(s.info.Uses[nameOf(n.Key)]); field != "" {
				s.flow(into, t, n.Value, field)
				return false
			}
		case *ast.CallExpr:
			return s.flowFromCall(into, n, when)
		case *ast.Ident:
			switch obj := s.info.Uses[n].(type) {
			case *types.Func:
				s.mentionFunc(into, obj, n.Pos(), when)
			case *types.Var:
				if s.holdsCode(obj.Type()) {
					s.mentionVar(into, obj, n.Pos(), when)
				}
			}
		}
		return true
	})
}

// flowFromCall links what a call returns, and reports whether the call is one
// whose parts must be looked at instead.
func (s *scanner) flowFromCall(into *node, call *ast.CallExpr, when key) bool {
	if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		s.link(into, call.Pos(), edge{To: resultKey(s.keyAt(literal.Pos())), When: when})
	} else if fn := funcOf(s.info, call.Fun); fn != nil {
		s.link(into, call.Pos(), edge{To: resultKey(s.funcKey(fn)), When: when})
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && s.info.Selections[selector] != nil {
			s.flow(into, s.info.TypeOf(selector.X), selector.X, when)
		}
	} else {
		return true
	}
	for _, argument := range call.Args {
		s.mentionType(into, argument, when)
		s.flow(into, s.info.TypeOf(argument), argument, when)
	}
	return false
}

// funcField returns the key of obj if it is a field that holds a function.
func funcField(obj types.Object) key {
	if field, ok := obj.(*types.Var); ok && field.IsField() && is[*types.Signature](field.Type()) {
		return fieldKey(field)
	}
	return ""
}

func (s *scanner) mentionVar(from *node, v *types.Var, pos token.Pos, when key) {
	if field := funcField(v); field != "" {
		s.link(from, pos, edge{To: field})
	} else if !v.IsField() && s.follows(v) {
		s.link(from, pos, edge{To: s.varKey(v), When: when})
	}
}

func (s *scanner) mentionFunc(from *node, fn *types.Func, pos token.Pos, when key) {
	if self := fn.Signature().Recv(); self != nil {
		if contract, ok := self.Type().Underlying().(*types.Interface); ok {
			call := interfaceCall{Method: fn.Name(), Site: s.site(pos), Waives: s.waived(from, pos, allKinds)}
			if call.Waives == allKinds {
				return
			}
			for required := range contract.Methods() {
				call.Interface = append(call.Interface, required.Name())
			}
			from.Calls = append(from.Calls, call)
			return
		}
	}
	if s.follows(fn) {
		s.link(from, pos, edge{To: s.funcKey(fn), When: when})
	}
}

// mentionType makes the type of e a possible target of interface calls.
func (s *scanner) mentionType(from *node, e ast.Expr, when key) {
	named := namedOf(s.info.TypeOf(e))
	if named != nil && s.follows(named.Obj()) && (named.NumMethods() > 0 || is[*types.Struct](named)) {
		s.link(from, e.Pos(), edge{To: typeKey(named.Obj()), When: when})
	}
}
