package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// This file finds the ways in which an address becomes a number or a text, which can then be sorted by or hashed. Go
// has no other way to put pointers in order.

// takesAddress reports whether call is uintptr(p) of an unsafe.Pointer.
func (s *scanner) takesAddress(call *ast.CallExpr) bool {
	from := converted(s.info, call)
	return from != nil && basicOf(s.info.TypeOf(from)).Kind() == types.UnsafePointer && isInteger(s.info.TypeOf(call))
}

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// printsAddress reports whether call has package fmt put an address in a text, other than for a panic or an error.
func (s *scanner) printsAddress(call *ast.CallExpr, stack []ast.Node) bool {
	name := s.calleeName(call)
	formats := strings.HasPrefix(name, "fmt.Sprint") || strings.HasPrefix(name, "fmt.Append") || strings.HasPrefix(name, "fmt.Fprint")
	if outer, ok := stack[len(stack)-1].(*ast.CallExpr); !formats || ok && builtinOf(s.info, outer) == "panic" {
		return false
	}
	first := min(funcOf(s.info, call.Fun).Signature().Params().Len()-1, len(call.Args))
	var verbs []string
	if strings.HasSuffix(name, "f") {
		if format := s.info.Types[call.Args[first-1]].Value; format != nil {
			verbs = slices.DeleteFunc(formatVerb.FindAllString(constant.StringVal(format), -1), func(verb string) bool { return verb == "%%" })
		}
	}
	if slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasSuffix(verb, "p") }) {
		return true
	}
	for i, argument := range call.Args[first:] {
		if (i >= len(verbs) || verbs[i] != "%T") && showsAddress(s.info.TypeOf(argument), map[types.Type]bool{}) {
			return true
		}
	}
	return false
}

// showsAddress reports whether %v prints an address for a t. It follows only the outermost pointer.
func showsAddress(t types.Type, seen map[types.Type]bool) bool {
	methods := types.NewMethodSet(t)
	if seen[t] || slices.ContainsFunc([]string{"String", "Error", "Format"}, func(name string) bool { return methods.Lookup(nil, name) != nil }) {
		return false
	}
	outermost := len(seen) == 0
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		to := t.Elem()
		opens := is[*types.Struct](to) || is[*types.Array](to) || is[*types.Slice](to) || is[*types.Map](to)
		return !outermost || !opens || showsAddress(to, seen)
	case *types.Signature, *types.Chan:
		return true
	case *types.Map:
		return showsAddress(t.Key(), seen) || showsAddress(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		return showsAddress(t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			if showsAddress(field.Type(), seen) {
				return true
			}
		}
	}
	return false
}
