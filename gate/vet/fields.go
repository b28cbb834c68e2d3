package vet

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
)

// This file follows pointers, slices and maps that are kept in structs. It tells fields apart, and not the values of
// one struct type: memory put in a field counts as written if the rules write through that field of any value.

// referenceField returns a field's name, such as "example.com/rules.State.Bodies", if it is a pointer, slice or map.
func referenceField(owner types.Type, field *types.Var) string {
	named := namedOf(owner)
	if named == nil || named.Obj().Pkg() == nil || !isReference(field.Type()) {
		return ""
	}
	return qualifiedName(named.Obj()) + "." + field.Name()
}

// selectedField is [referenceField] for x.f.
func (s *scanner) selectedField(selector *ast.SelectorExpr) string {
	selection := s.info.Selections[selector]
	if selection == nil || selection.Kind() != types.FieldVal {
		return ""
	}
	owner, embeddings := selection.Recv(), selection.Index()
	for _, index := range embeddings[:len(embeddings)-1] {
		owner = structOf(owner).Field(index).Type()
	}
	return referenceField(owner, selection.Obj().(*types.Var))
}

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

func (b body) keepFields(literal *ast.CompositeLit) {
	owner := b.info.TypeOf(literal)
	fields := structOf(owner)
	if fields == nil {
		return
	}
	for i, value := range literal.Elts {
		field := fields.Field(i)
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			field, value = b.variable(pair.Key), pair.Value
		}
		b.keep(referenceField(owner, field), value)
	}
}

// keep records that value is put in a field. One that came from that field adds nothing to it.
func (b body) keep(field string, value ast.Expr) {
	memory := b.referent(value)
	if field == "" || slices.Contains(memory, target{field: field}) {
		return
	}
	for _, t := range memory {
		if v := t.variable; v != nil && isPackageVar(v) && b.follows(v) {
			what := "keeps the package variable " + displayName(v) + " in " + path.Base(field) + ", and the rules write through that field"
			b.flag(b.self, value.Pos(), hazard{Kind: OutsideState, What: what, IfWritten: keptKey(field), IfReturned: t.ifReturned})
		} else {
			b.write([]target{t}, value.Pos(), keptKey(field))
		}
	}
}

// keptKey names the memory behind a field. A write to it counts only if its function runs in a match.
func keptKey(field string) key { return key("kept " + field) }
