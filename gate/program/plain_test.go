package program

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"testing"
)

// shape spells a file's syntax without its positions, comments and empty statements.
func shape(code []byte) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", code, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.EmptyStmt:
		case *ast.Ident:
			out.WriteString(node.Name + " ")
		case *ast.BasicLit:
			out.WriteString(node.Value + " ")
		default:
			out.WriteString(reflect.TypeOf(node).String() + " ")
		}
	}
	return out.String(), nil
}

func FuzzThePlainFormIsTheSameProgram(f *testing.F) {
	f.Add("//go:build js\n\npackage a\nimport (\n_ \"embed\"\n)\nvar (\n//go:embed a\ns string //go:late\n)\n" +
		"type T[P *int,] struct{}\nfunc f(a,\nb int,\n) { for ; ; { if x := `a\nb`; x != \"\" { l:\n} }; switch { case true: } }")
	f.Fuzz(func(t *testing.T, code string) {
		before, err := shape([]byte(code))
		plain, ok := plainForm([]byte(code))
		if err != nil || !ok {
			return
		}
		if after, err := shape(plain); after != before {
			t.Errorf("%q became %q: %v", code, plain, err)
		}
	})
}
