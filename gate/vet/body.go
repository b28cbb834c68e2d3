package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (b body) scanFunc(signature *types.Signature, block *ast.BlockStmt) {
	for result := range signature.Results().Variables() {
		if result.Name() != "" && b.holdsCode(result.Type()) {
			b.link(b.node(resultKey(b.self.Key)), result.Pos(), edge{To: b.varKey(result)})
		}
	}
	b.results = signature.Results()
	b.scan(block)
}

// scan records what the code under root does and reaches. A function counts as
// called once it is named, which covers every function value made during a tick.
func (b body) scan(root ast.Node) {
	ast.PreorderStack(root, []ast.Node{nil}, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(ast.Expr); ok {
			b.mentionType(b.self, e, "")
		}
		if what, kind := b.syntaxHazard(n, stack); kind != "" {
			b.flag(b.self, n.Pos(), hazard{Kind: kind, What: what})
		}
		if h := b.floatHazard(n, stack); h.Kind != "" {
			b.flag(b.self, n.Pos(), h)
		}
		eachAssignment(n, b.assign)
		switch n := n.(type) {
		case *ast.FuncLit:
			b.scanClosure(n, stack)
			return false
		case *ast.Ident:
			b.use(n, stack)
		case *ast.IncDecStmt:
			b.write(b.place(n.X), n.Pos(), "")
		case *ast.CompositeLit:
			b.keepFields(n)
		case *ast.CallExpr:
			b.call(n)
		case *ast.SelectorExpr:
			b.bindReceiver(n)
		case *ast.ReturnStmt:
			for i, result := range n.Results {
				b.flow(b.node(resultKey(b.self.Key)), b.typeAs(b.results.At(i), result), result, "")
				b.handBack(result)
			}
		}
		return true
	})
}

func (b body) scanClosure(literal *ast.FuncLit, stack []ast.Node) {
	name := fmt.Sprintf("%s.func@%d", b.pass.Pkg.Name(), b.site(literal.Pos()).Line)
	closure := b.newBody(b.keyAt(literal.Pos()), name)
	b.link(b.self, literal.Pos(), edge{To: closure.self.Key, When: b.keptIn(stack), Prepare: b.givenToOnce(literal, stack)})
	closure.scanFunc(b.info.TypeOf(literal).(*types.Signature), literal.Body)
}

func (b body) use(id *ast.Ident, stack []ast.Node) {
	obj := b.info.Uses[id]
	if obj == nil || obj.Pkg() == nil {
		return
	}
	if slices.ContainsFunc(slices.Collect(b.typeArguments(id).Types()), isFloat) && b.follows(obj) {
		b.flag(b.self, id.Pos(), hazard{Kind: Float, What: "uses " + displayName(obj) + " with floats", Only: otherGames})
	}
	if !b.follows(obj) {
		if kind := stdlibHazard(obj); kind != "" && !b.isSafeUse(kind, stack) {
			h := hazard{Kind: kind, What: "uses " + displayName(obj)}
			if kind == Math {
				h.Only, h.Advice = mathHazard(obj)
			}
			b.flag(b.self, id.Pos(), h)
		}
	}
	switch obj := obj.(type) {
	case *types.Func:
		if b.follows(obj) && b.givenToOnce(id, stack) {
			b.link(b.self, id.Pos(), edge{To: b.funcKey(obj), Prepare: true})
		} else {
			b.mentionFunc(b.self, obj, id.Pos(), b.keptIn(stack))
		}
	case *types.Var:
		if pair, ok := stack[len(stack)-1].(*ast.KeyValueExpr); ok && pair.Key == id && obj.IsField() {
			return
		}
		if l, ok := b.locals[obj]; !ok {
			b.mentionVar(b.self, obj, id.Pos(), "")
		} else if l.owner != b.self.Key && b.holdsCode(obj.Type()) {
			// Where the enclosing function is reached, so is all that it put in the variable.
			b.link(b.self, id.Pos(), edge{To: b.varKey(obj), Unless: l.owner})
		}
	}
}

// isSafeUse reports whether the call that a name of the standard library stands in does away with its hazard.
func (b body) isSafeUse(kind Kind, stack []ast.Node) bool {
	call, outer := enclosingCall(stack)
	if call == nil {
		return false
	}
	switch kind {
	case MapOrder:
		return b.sortedAtOnce(outer)
	case UnstableSort:
		return b.sortsTotally(call)
	case Concurrency:
		return b.preparedBy(call) != nil
	case MemoryLayout:
		around, ok := outer[len(outer)-1].(*ast.CallExpr)
		return ok && b.takesAddress(around) // which is a finding of its own
	case TimeZone:
		next, ok := outer[len(outer)-1].(*ast.SelectorExpr)
		return ok && (next.Sel.Name == "UTC" || next.Sel.Name == "In")
	}
	return false
}

// typeArguments returns those of a generic function or type, or of a method's receiver.
func (b body) typeArguments(id *ast.Ident) *types.TypeList {
	if fn, ok := b.info.Uses[id].(*types.Func); ok && fn.Signature().Recv() != nil {
		if named := namedOf(fn.Signature().Recv().Type()); named != nil {
			return named.TypeArgs()
		}
	}
	return b.info.Instances[id].TypeArgs
}

// keptIn returns the field that a function is being put in, as in Row{Draw: draw}.
// Such a function counts only if the field is read.
func (b body) keptIn(stack []ast.Node) key {
	for _, n := range slices.Backward(stack) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			continue
		case *ast.KeyValueExpr:
			if field := b.info.Uses[nameOf(n.Key)]; field != nil && b.follows(field) {
				return funcField(field)
			}
		}
		break
	}
	return ""
}

func (b body) assign(place, value ast.Expr) {
	b.write(b.place(place), place.Pos(), "")
	var when key
	if selector, ok := place.(*ast.SelectorExpr); ok {
		when = funcField(b.info.Uses[selector.Sel])
		b.keep(b.selectedField(selector), value)
	}
	b.store(place, b.info.TypeOf(place), value, when)
}

func (b body) call(call *ast.CallExpr) {
	switch builtinOf(b.info, call) {
	case "copy", "clear", "delete":
		b.write(b.referent(call.Args[0]), call.Pos(), "")
	case "append":
		if full, ok := ast.Unparen(call.Args[0]).(*ast.SliceExpr); !ok || !full.Slice3 {
			b.write(b.referent(call.Args[0]), call.Pos(), "")
		}
	}
	fn := funcOf(b.info, call.Fun)
	if fn == nil || fn.Pkg() == nil {
		return
	}
	if isGameConstructor(fn) && b.graph.Package != corePackage {
		b.declareGame(call, fn)
		return
	}
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := b.info.Selections[selector]
	parameters := fn.Signature().Params()
	for i, argument := range call.Args {
		index := b.parameterOf(call, fn, i)
		b.handOver(fn, index, b.referent(argument), argument.Pos())
		passed := b.info.TypeOf(argument)
		if index != receiver {
			passed = b.typeAs(parameters.At(index), argument)
		}
		if b.follows(fn) {
			b.flow(b.nodeOf(fn, argumentKey(b.funcKey(fn), index)), passed, argument, "")
		} else if index != receiver {
			b.callEveryMethod(parameters.At(index).Type(), argument.Pos())
		}
		if selection != nil && selection.Kind() == types.MethodVal && b.follows(fn) {
			// The method may keep its argument, as registry.Add(rule) does.
			b.store(selector.X, passed, argument, "")
		}
	}
}

// parameterOf returns the parameter that takes a call's i-th argument.
func (s *scanner) parameterOf(call *ast.CallExpr, fn *types.Func, i int) int {
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if selection := s.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodExpr {
		i--
	}
	return min(i, fn.Signature().Params().Len()-1)
}

// bindReceiver passes x to the method in x.Method, whether or not it is called at once.
func (b body) bindReceiver(selector *ast.SelectorExpr) {
	if memory := b.receiverOf(selector); memory != nil {
		b.handOver(b.info.Selections[selector].Obj().(*types.Func), receiver, memory, selector.Sel.Pos())
	}
}

// receiverOf returns the memory that the method in x.Method is given, or nil if it is no method.
func (s *scanner) receiverOf(selector *ast.SelectorExpr) []target {
	selection := s.info.Selections[selector]
	if selection == nil || selection.Kind() != types.MethodVal || selection.Obj().Pkg() == nil {
		return nil
	}
	self := selection.Obj().(*types.Func).Signature().Recv()
	if is[*types.Pointer](self.Type()) && !is[*types.Pointer](s.info.TypeOf(selector.X)) && !selection.Indirect() {
		return s.place(selector.X)
	}
	return s.referent(selector.X)
}

// callEveryMethod assumes that the standard library calls the methods of an
// interface that it is given, as sort and container/heap do.
func (b body) callEveryMethod(parameter types.Type, pos token.Pos) {
	if contract, ok := parameter.Underlying().(*types.Interface); ok {
		for fn := range contract.Methods() {
			b.mentionFunc(b.self, fn, pos, "")
		}
	}
}
