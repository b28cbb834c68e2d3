package vet

import (
	"go/ast"
	"go/types"
)

const (
	corePackage     = "github.com/retick/retick/core"
	portablePackage = corePackage + "/portable"
)

func isGameConstructor(fn *types.Func) bool {
	name := qualifiedName(fn)
	return name == corePackage+".NewGame" || name == corePackage+".NewLoadedGame"
}

// makesOption reports whether fn is core.SavedBy or the like. What it is given counts among the rules, and what it does
// with that is the framework's affair.
func makesOption(fn *types.Func) bool {
	results := fn.Signature().Results()
	return results.Len() == 1 && isCoreType(results.At(0).Type(), "Option") && fn.Pkg().Path() == corePackage
}

func isCoreType(t types.Type, name string) bool {
	named := namedOf(t)
	return named != nil && named.Obj().Pkg() != nil && qualifiedName(named.Obj()) == corePackage+"."+name
}

// declareGame makes a root from the arguments (info, [load,] start, step, over, options...).
func (s *scanner) declareGame(call *ast.CallExpr, constructor *types.Func) {
	first := 1
	if constructor.Name() == "NewLoadedGame" {
		first++
	}
	k := "game " + s.keyAt(call.Lparen)
	if len(call.Args) < first+3 || s.nodes[k] != nil {
		return
	}
	start, step, over, options := call.Args[first], call.Args[first+1], call.Args[first+2], call.Args[first+3:]
	s.graph.Games = append(s.graph.Games, game{k, s.usesFloats(call, options)})
	game := s.node(k)

	// The step goes first so that it heads the chains of what several share.
	for _, fn := range []ast.Expr{step, start, over} {
		s.flow(game, s.info.TypeOf(fn), fn, "")
		if selector, ok := ast.Unparen(fn).(*ast.SelectorExpr); ok && s.info.Selections[selector] != nil && !s.isMethodExpr(fn) {
			s.forbidWrite(game, fn, receiver, OutsideState, "writes to the receiver of ")
		}
	}
	s.forbidWrite(game, start, 0, DataWrite, "writes to the match's constant data from ")
	s.forbidWrite(game, step, 1, DataWrite, "writes to the match's constant data from ")
	s.forbidWrite(game, over, 0, OverWrite, "writes to the state from ")
	for _, option := range options {
		s.flow(game, s.info.TypeOf(option), option, "")
	}

	if first > 1 {
		load := call.Args[1]
		loader := s.node("load " + game.Key)
		s.flow(loader, s.info.TypeOf(load), load, "")
		s.link(game, load.Pos(), edge{To: loader.Key, Prepare: true})
		if k := s.staticKey(load); k != "" {
			s.link(game, load.Pos(), edge{To: resultKey(k)})
		}
	}
}

// isMethodExpr is true of (*State).step, whose first argument is its receiver.
func (s *scanner) isMethodExpr(fn ast.Expr) bool {
	selector, _ := ast.Unparen(fn).(*ast.SelectorExpr)
	selection := s.info.Selections[selector]
	return selection != nil && selection.Kind() == types.MethodExpr
}

func (s *scanner) forbidWrite(game *node, fn ast.Expr, parameter int, kind Kind, what string) {
	k := s.staticKey(fn)
	if k == "" {
		return
	}
	if s.isMethodExpr(fn) {
		parameter--
	}
	name := "a function literal"
	if declared := funcOf(s.info, fn); declared != nil {
		name = displayName(declared)
	}
	s.flag(game, fn.Pos(), hazard{Kind: kind, What: what + name, IfWritten: memoryKey(k, parameter)})
}

// staticKey returns the key of the function that e names or spells out, or "".
func (s *scanner) staticKey(e ast.Expr) key {
	if literal, ok := ast.Unparen(e).(*ast.FuncLit); ok {
		return s.keyAt(literal.Pos())
	}
	if fn := funcOf(s.info, e); fn != nil {
		return s.funcKey(fn)
	}
	return ""
}
