package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

func isPackageVar(v *types.Var) bool {
	return v.Pkg() != nil && v.Parent() == v.Pkg().Scope()
}

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// is reports whether the underlying type of t is, or [mayBe], a T.
func is[T types.Type](t types.Type) bool {
	return mayBe(t, func(t types.Type) bool {
		_, ok := t.Underlying().(T)
		return ok
	})
}

// mayBe reports whether t passes a test, or for a type parameter whether any type of its constraint does.
func mayBe(t types.Type, test func(types.Type) bool) bool {
	if t == nil {
		return false
	}
	if test(t) {
		return true
	}
	if constraint, ok := t.Underlying().(*types.Interface); ok {
		for embedded := range constraint.EmbeddedTypes() {
			if union, ok := embedded.(*types.Union); ok {
				if slices.ContainsFunc(slices.Collect(union.Terms()), func(term *types.Term) bool { return mayBe(term.Type(), test) }) {
					return true
				}
			} else if mayBe(embedded, test) {
				return true
			}
		}
	}
	return false
}

// basicOf returns the basic type under t, or the invalid type.
func basicOf(t types.Type) *types.Basic {
	if t != nil {
		if basic, ok := t.Underlying().(*types.Basic); ok {
			return basic
		}
	}
	return types.Typ[types.Invalid]
}

func isFloat(t types.Type) bool {
	return basicOf(t).Info()&(types.IsFloat|types.IsComplex) != 0
}

func isComplex(t types.Type) bool { return basicOf(t).Info()&types.IsComplex != 0 }

func isInteger(t types.Type) bool { return basicOf(t).Info()&types.IsInteger != 0 }

// isWord reports whether t is as wide as the machine's word.
func isWord(t types.Type) bool {
	kind := basicOf(t).Kind()
	return kind == types.Int || kind == types.Uint || kind == types.Uintptr
}

func isReference(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Slice](t) || is[*types.Map](t)
}

// holdsReference reports whether a copy of a t can share memory with the original.
func holdsReference(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	case *types.Array:
		return holdsReference(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if holdsReference(field.Type()) {
				return true
			}
		}
	}
	return false
}

// holdsCode reports whether a t can lead to a function or an interface value.
func holdsCode(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] || t == types.Universe.Lookup("error").Type() {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Signature, *types.Interface:
		return true
	case interface{ Elem() types.Type }:
		return holdsCode(t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			if holdsCode(field.Type(), seen) {
				return true
			}
		}
	}
	return false
}

// nameOf returns the identifier that e ends in: f in f, p.f, x.f and f[T].
func nameOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return nameOf(e.X)
	case *ast.IndexListExpr:
		return nameOf(e.X)
	}
	return nil
}

// funcOf returns the declared function or method that e names, or nil.
func funcOf(info *types.Info, e ast.Expr) *types.Func {
	if fn, ok := info.Uses[nameOf(e)].(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// enclosingCall returns the call of the qualified name or method whose identifier has the ancestors in stack, or nil,
// and the call's own ancestors.
func enclosingCall(stack []ast.Node) (*ast.CallExpr, []ast.Node) {
	if at := len(stack) - 2; at > 0 {
		if call, ok := stack[at].(*ast.CallExpr); ok && call.Fun == stack[at+1] {
			return call, stack[:at]
		}
	}
	return nil, nil
}

// builtinOf returns the name of the built-in function that call calls, or "".
func builtinOf(info *types.Info, call *ast.CallExpr) string {
	if builtin, ok := info.Uses[nameOf(call.Fun)].(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// converted returns x if e is a conversion T(x), or nil.
func converted(info *types.Info, e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		return call.Args[0]
	}
	return nil
}

// displayName gives a name such as "sim.step" or "sim.Kart.drive".
func displayName(obj types.Object) string {
	return obj.Pkg().Name() + qualifiedName(obj)[len(obj.Pkg().Path()):]
}
