package program

// A main package cannot be imported, and holds the whole server. So a preview function that is written there is kept by
// copying it, with the declarations that it needs, into a package of their own.

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	extractedDir, extractedPreview = "retick_preview", "RetickPreview"
	previewPackage                 = "github.com/retick/retick/replay/preview"
)

// mainPackage is the source of a server's main package.
type mainPackage struct {
	Dir, ImportPath     string
	GoFiles, EmbedFiles []string
	Imports             []string

	positions *token.FileSet
	files     []*ast.File
	code      map[*ast.File][]byte
	// names gives each import's own name.
	names map[string]string
}

// extractPreview adds the package to an overlay, and returns its import path.
func extractPreview(ctx context.Context, k Kept, o *overlay) (string, error) {
	p, err := loadMain(ctx, k)
	if err != nil {
		return "", err
	}
	file, preview, err := p.findPreview()
	if err != nil {
		return "", err
	}
	needed, err := p.neededBy(preview)
	if err != nil {
		return "", err
	}
	for i, f := range p.files {
		var nodes []ast.Node
		var body strings.Builder
		for _, decl := range f.Decls {
			if needed[decl] {
				nodes = append(nodes, decl)
				fmt.Fprintf(&body, "%s\n", p.text(f, decl))
			}
		}
		head := "package preview\n"
		if f == file {
			nodes, head = append(nodes, preview), head+fmt.Sprintf("import retickpreview %q\n", previewPackage)
			fmt.Fprintf(&body, "func %s() retickpreview.Func { return %s }\n", extractedPreview, p.text(f, preview))
		}
		if nodes != nil {
			o.add(filepath.Join(p.Dir, extractedDir, p.GoFiles[i]), []byte(head+p.importsOf(f, nodes)+body.String()))
		}
	}
	for _, name := range p.EmbedFiles {
		o.replace[filepath.Join(p.Dir, extractedDir, name)] = filepath.Join(p.Dir, name)
	}
	return p.ImportPath + "/" + extractedDir, nil
}

func loadMain(ctx context.Context, k Kept) (*mainPackage, error) {
	p := &mainPackage{positions: token.NewFileSet(), code: map[*ast.File][]byte{}, names: map[string]string{}}
	listing, err := Go(ctx, k.Dir, nil, "list", "-json=Dir,ImportPath,GoFiles,EmbedFiles,Imports", ".")
	if err == nil {
		err = json.Unmarshal([]byte(listing), p)
	}
	if err == nil {
		listing, err = Go(ctx, k.Dir, nil, append([]string{"list", "-e", "-find", "-f", "{{.ImportPath}} {{.Name}}", "--"}, p.Imports...)...)
	}
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(listing) {
		path, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		p.names[path] = name
	}
	for _, name := range p.GoFiles {
		code, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(p.positions, name, code, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		p.files, p.code[file] = append(p.files, file), code
	}
	return p, nil
}

// findPreview returns what the package gives to a field named Preview.
func (p *mainPackage) findPreview() (in *ast.File, preview ast.Expr, err error) {
	count := 0
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			var field, value ast.Expr
			switch node := node.(type) {
			case *ast.KeyValueExpr:
				field, value = node.Key, node.Value
			case *ast.AssignStmt:
				if selector, ok := node.Lhs[0].(*ast.SelectorExpr); ok && len(node.Lhs) == 1 {
					field, value = selector.Sel, node.Rhs[0]
				}
			}
			if name, ok := field.(*ast.Ident); ok && name.Name == "Preview" {
				in, preview, count = file, value, count+1
			}
		}
	}
	if count != 1 {
		return nil, nil, fmt.Errorf("package main sets Preview in %d places, so export the function from another package", count)
	}
	return in, preview, nil
}

// neededBy returns the declarations that an expression leads to. It goes by names alone, so there may be a few too many.
func (p *mainPackage) neededBy(preview ast.Expr) (map[ast.Decl]bool, error) {
	needed, wanted, variables := map[ast.Decl]bool{}, map[string]bool{}, map[string]bool{}
	want := func(node ast.Node) {
		for _, name := range mentions(node) {
			wanted[name] = true
		}
	}
	want(preview)
	for grown := true; grown; {
		grown = false
		for decl := range p.decls {
			names, areVariables := declaredBy(decl)
			// An init function matters if it sets a variable that does.
			if function, ok := decl.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "init" {
				names = slices.DeleteFunc(mentions(function), func(name string) bool { return !variables[name] })
			}
			if !needed[decl] && slices.ContainsFunc(names, func(name string) bool { return wanted[name] }) {
				needed[decl], grown = true, true
				want(decl)
				for _, name := range names {
					variables[name] = variables[name] || areVariables
				}
			}
		}
	}
	for decl := range p.decls {
		if name := setsOneOf(decl, variables); name != "" && !needed[decl] {
			return nil, fmt.Errorf("it reads the variable %s, which is set as the server runs", name)
		}
	}
	return needed, nil
}

func (p *mainPackage) decls(yield func(ast.Decl) bool) {
	for _, file := range p.files {
		for _, decl := range file.Decls {
			if !yield(decl) {
				return
			}
		}
	}
}

// declaredBy gives a method the name of its type, so that the two go together.
func declaredBy(decl ast.Decl) (names []string, areVariables bool) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil && len(decl.Recv.List) == 1 {
			return mentions(decl.Recv.List[0].Type)[:1], false
		} else if decl.Name.Name != "main" {
			return []string{decl.Name.Name}, false
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
		return slices.DeleteFunc(names, func(name string) bool { return name == "_" }), decl.Tok == token.VAR
	}
	return nil, false
}

// mentions lists the names in a node, but for those after a dot.
func mentions(node ast.Node) (names []string) {
	ast.Inspect(node, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			names = append(names, name.Name)
		} else if selector, ok := node.(*ast.SelectorExpr); ok {
			names = append(names, mentions(selector.X)...)
			return false
		}
		return true
	})
	return names
}

// setsOneOf returns a variable that a declaration assigns to, or takes the address of.
func setsOneOf(decl ast.Decl, variables map[string]bool) string {
	for node := range ast.Preorder(decl) {
		var targets []ast.Expr
		if assignment, ok := node.(*ast.AssignStmt); ok && assignment.Tok != token.DEFINE {
			targets = assignment.Lhs
		} else if unary, ok := node.(*ast.UnaryExpr); ok && unary.Op == token.AND {
			targets = []ast.Expr{unary.X}
		}
		for _, target := range targets {
			if names := mentions(target); len(names) > 0 && variables[names[0]] {
				return names[0]
			}
		}
	}
	return ""
}

// text has a declaration's comment too, where go:embed would be.
func (p *mainPackage) text(file *ast.File, node ast.Node) []byte {
	from := node.Pos()
	if decl, ok := node.(*ast.GenDecl); ok && decl.Doc != nil {
		from = decl.Doc.Pos()
	}
	return p.code[file][p.positions.Position(from).Offset:p.positions.Position(node.End()).Offset]
}

// importsOf returns the imports of a file that some of its nodes use.
func (p *mainPackage) importsOf(file *ast.File, nodes []ast.Node) string {
	used := map[string]bool{}
	for _, node := range nodes {
		for node := range ast.Preorder(node) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				// The parser has resolved each variable that hides a package.
				if from, ok := selector.X.(*ast.Ident); ok && from.Obj == nil {
					used[from.Name] = true
				}
			}
		}
	}
	var imports strings.Builder
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
		name := p.names[path]
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if used[name] || name == "_" && (path == "embed" || strings.Contains(path, "image/")) {
			fmt.Fprintf(&imports, "import %s %q\n", name, path)
		}
	}
	return imports.String()
}
