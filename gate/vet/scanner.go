package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// receiver stands in a parameter's index for a method's receiver.
const receiver = -1

// A scanner builds the graph of one package.
type scanner struct {
	pass         *analysis.Pass
	info         *types.Info
	followed     map[string]bool // the packages that have graphs: all but the standard library
	graph        *graph
	nodes        map[key]*node
	edges        map[edgeID]bool
	locals       map[*types.Var]local
	aliases      map[*types.Var][]alias
	referents    map[*types.Var][]target
	code         map[types.Type]bool
	initializers map[ast.Expr]bool // of package variables
	foreign      map[*node]bool    // the nodes of other packages' variables and parameters
	waivers      []waiver
	badWaivers   []hazard
}

type edgeID struct {
	from, to, when, unless, ifWritten key
	ifReturned                        returns
	prepare                           bool
	waives                            kindSet
}

// local describes a variable that a function declares.
type local struct {
	owner       key
	isParameter bool
	index       int
}

// A body is a function, or a package variable's initializer, being scanned.
type body struct {
	*scanner
	self    *node
	results *types.Tuple
}

func scan(pass *analysis.Pass, imported []*graph) *scanner {
	s := &scanner{
		pass:         pass,
		info:         pass.TypesInfo,
		followed:     map[string]bool{pass.Pkg.Path(): true},
		graph:        &graph{Package: pass.Pkg.Path()},
		foreign:      map[*node]bool{},
		nodes:        map[key]*node{},
		edges:        map[edgeID]bool{},
		locals:       map[*types.Var]local{},
		aliases:      map[*types.Var][]alias{},
		referents:    map[*types.Var][]target{},
		code:         map[types.Type]bool{},
		initializers: map[ast.Expr]bool{},
	}
	for _, g := range imported {
		s.followed[g.Package] = true
	}
	for _, file := range pass.Files {
		// Tests plant faults on purpose, and are no part of a game.
		if strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go") {
			continue
		}
		s.waivers = nil
		s.readWaivers(file)
		s.declare(file)
		for _, decl := range file.Decls {
			s.scanDecl(decl)
		}
	}
	return s
}

// declare notes each local variable's function and what it may point into, and
// each type's methods.
func (s *scanner) declare(file *ast.File) {
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		eachAssignment(n, func(place, value ast.Expr) { s.noteAlias(place, value, n, stack[len(stack)-1]) })
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		switch obj := s.info.Defs[id].(type) {
		case *types.TypeName:
			s.declareMethods(obj)
		case *types.Var:
			if !obj.IsField() {
				s.declareLocal(obj, stack)
			}
		}
		return true
	})
}

func (s *scanner) declareLocal(v *types.Var, stack []ast.Node) {
	for i := len(stack) - 1; i >= 0; i-- {
		var owner key
		var signature *types.Signature
		switch fn := stack[i].(type) {
		case *ast.FuncLit:
			owner, signature = s.keyAt(fn.Pos()), s.info.TypeOf(fn).(*types.Signature)
		case *ast.FuncDecl:
			obj := s.info.Defs[fn.Name].(*types.Func)
			owner, signature = s.funcKey(obj), obj.Signature()
		default:
			continue
		}
		found := local{owner: owner, isParameter: signature.Recv() == v, index: receiver}
		for index := range signature.Params().Len() {
			if signature.Params().At(index) == v {
				found.isParameter, found.index = true, index
			}
		}
		s.locals[v] = found
		return
	}
}

func (s *scanner) declareMethods(name *types.TypeName) {
	if name.IsAlias() || types.IsInterface(name.Type()) {
		return
	}
	for selection := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
		n := s.node(typeKey(name))
		n.Methods = append(n.Methods, method{selection.Obj().Name(), s.funcKey(selection.Obj().(*types.Func))})
	}
}

func (s *scanner) scanDecl(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if fn, ok := s.info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil && !makesOption(fn) {
			s.newBody(s.funcKey(fn), displayName(fn)).scanFunc(fn.Signature(), decl.Body)
		}
	case *ast.GenDecl:
		if decl.Tok != token.VAR {
			return
		}
		for _, spec := range decl.Specs {
			eachAssignment(spec, func(name, value ast.Expr) {
				v, ok := s.info.Defs[nameOf(name)].(*types.Var)
				if !ok {
					return
				}
				initializer := body{scanner: s, self: s.node(s.keyAt(v.Pos()))}
				s.initializers[value] = true
				initializer.scan(value)
				initializer.prepares(v, name.Pos(), edge{})
				if !s.declareOnce(v, value) {
					s.flow(s.varNode(v), v.Type(), value, "")
				}
			})
		}
	}
}

// eachAssignment calls visit for each place that n assigns to, with the
// expression that its value comes from.
func eachAssignment(n ast.Node, visit func(place, value ast.Expr)) {
	var places, values []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		places, values = n.Lhs, n.Rhs
	case *ast.ValueSpec:
		for _, name := range n.Names {
			places = append(places, name)
		}
		values = n.Values
	case *ast.RangeStmt:
		places, values = []ast.Expr{n.Key, n.Value}, []ast.Expr{n.X}
	}
	for i, place := range places {
		if place != nil && len(values) > 0 {
			visit(place, values[min(i, len(values)-1)])
		}
	}
}

func (s *scanner) newBody(k key, name string) body {
	n := s.node(k)
	n.Name, n.Code = name, true
	return body{scanner: s, self: n}
}

func (s *scanner) node(k key) *node {
	n := s.nodes[k]
	if n == nil {
		n = &node{Key: k}
		s.nodes[k] = n
		s.graph.Nodes = append(s.graph.Nodes, n)
	}
	return n
}

// nodeOf is node for something that belongs to obj, which may be another package's.
func (s *scanner) nodeOf(obj types.Object, k key) *node {
	n := s.node(k)
	if obj.Pkg() != s.pass.Pkg {
		s.foreign[n] = true
	}
	return n
}

// extendsImports reports whether the package gives code or values to another, the only way for it to change what a
// game that it imports can reach.
func (s *scanner) extendsImports() bool {
	for n := range s.foreign {
		if len(n.Edges)+len(n.Calls) > 0 {
			return true
		}
	}
	return false
}

func (s *scanner) varNode(v *types.Var) *node {
	n := s.nodeOf(v, s.varKey(v))
	if isPackageVar(v) {
		n.Name = displayName(v)
	}
	return n
}

func (s *scanner) link(from *node, pos token.Pos, e edge) {
	e.Waives = s.waived(from, pos, allKinds)
	id := edgeID{from.Key, e.To, e.When, e.Unless, e.IfWritten, e.IfReturned, e.Prepare, e.Waives}
	if s.edges[id] || e.Waives == allKinds {
		return
	}
	s.edges[id] = true
	e.Site = s.site(pos)
	from.Edges = append(from.Edges, e)
}

func (s *scanner) flag(in *node, pos token.Pos, h hazard) {
	if s.waived(in, pos, h.Kind.set()) == 0 {
		h.Site = s.site(pos)
		in.Hazards = append(in.Hazards, h)
	}
}

func (s *scanner) site(pos token.Pos) site {
	at := s.pass.Fset.Position(pos)
	return site{s.graph.Package, at.Filename, at.Line, at.Column, pos}
}

func (s *scanner) follows(obj types.Object) bool {
	return obj.Pkg() != nil && s.followed[obj.Pkg().Path()]
}

func (s *scanner) keyAt(pos token.Pos) key {
	at := s.pass.Fset.PositionFor(pos, false)
	return key(fmt.Sprintf("%s/%s:%d", s.graph.Package, filepath.Base(at.Filename), at.Offset))
}

func (s *scanner) funcKey(fn *types.Func) key {
	if fn.Name() == "init" && fn.Signature().Recv() == nil {
		return s.keyAt(fn.Pos())
	}
	return key(fn.Origin().FullName())
}

func (s *scanner) varKey(v *types.Var) key {
	if isPackageVar(v) {
		return key("var " + qualifiedName(v))
	}
	if l := s.locals[v]; l.isParameter {
		return argumentKey(l.owner, l.index)
	}
	return "var " + s.keyAt(v.Pos())
}

func typeKey(name *types.TypeName) key  { return key("type " + qualifiedName(name)) }
func fieldKey(field *types.Var) key     { return key("field " + field.Name()) }
func resultKey(fn key) key              { return "result " + fn }
func escapeKey(fn key) key              { return "escape " + fn }
func givenKey(fn key) key               { return "given " + fn }
func argumentKey(fn key, index int) key { return key(fmt.Sprintf("argument %d %s", index, fn)) }
func returnKey(fn key, index int) key   { return key(fmt.Sprintf("return %d %s", index, fn)) }
func memoryKey(fn key, index int) key   { return key(fmt.Sprintf("memory %d %s", index, fn)) }
