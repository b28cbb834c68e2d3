package vet

import (
	"go/ast"
	"go/types"
)

const corePackage = "github.com/retick/retick/core"

func isGameConstructor(fn *types.Func) bool {
	name := qualifiedName(fn)
	return name == corePackage+".NewGame" || name == corePackage+".NewLoadedGame"
}

// declareGame makes a root from the arguments (info, [load,] start, step, over).
func (s *scanner) declareGame(call *ast.CallExpr) {
	const fewestArguments = 4
	k := "game " + s.keyAt(call.Lparen)
	if len(call.Args) < fewestArguments || s.nodes[k] != nil {
		return
	}
	game := s.node(k)
	s.graph.Games = append(s.graph.Games, game.Key)

	functions := call.Args[len(call.Args)-3:]
	start, step, over := functions[0], functions[1], functions[2]
	// The step goes first so that it heads the chains of what several share.
	for _, fn := range []ast.Expr{step, start, over} {
		s.flow(game, s.info.TypeOf(fn), fn, "")
		if selector, ok := ast.Unparen(fn).(*ast.SelectorExpr); ok && s.info.Selections[selector] != nil {
			s.forbidWrite(game, fn, receiver, OutsideState, "writes to the receiver of ")
		}
	}
	s.forbidWrite(game, start, 0, DataWrite, "writes to the match's constant data from ")
	s.forbidWrite(game, step, 1, DataWrite, "writes to the match's constant data from ")
	s.forbidWrite(game, over, 0, OverWrite, "writes to the state from ")

	if len(call.Args) > fewestArguments {
		load := call.Args[1]
		loader := s.node("load " + game.Key)
		s.flow(loader, s.info.TypeOf(load), load, "")
		s.link(game, load.Pos(), edge{To: loader.Key, Prepare: true})
		if k := s.staticKey(load); k != "" {
			s.link(game, load.Pos(), edge{To: resultKey(k)})
		}
	}
}

func (s *scanner) forbidWrite(game *node, fn ast.Expr, parameter int, kind Kind, what string) {
	k := s.staticKey(fn)
	if k == "" {
		return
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
