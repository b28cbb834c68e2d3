package vet

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

const needsToolchain = "vet needs the Go toolchain and the game's source: %w"

// load parses and types the packages and all that they import. Most of that is the standard library, of which only
// the declarations matter.
func load(ctx context.Context, dir string, patterns []string) ([]*packages.Package, error) {
	env := exec.CommandContext(ctx, "go", "env", "GOROOT")
	env.Dir = dir
	goroot, err := env.Output()
	if err != nil {
		return nil, fmt.Errorf(needsToolchain, err)
	}
	standard := filepath.Join(strings.TrimSpace(string(goroot)), "src") + string(filepath.Separator)
	pkgs, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule,
		ParseFile: func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
			if strings.HasPrefix(name, standard) {
				return parseDeclarations(files, name, source)
			}
			return parser.ParseFile(files, name, source, parser.AllErrors|parser.ParseComments|parser.SkipObjectResolution)
		},
	}, patterns...)
	if err != nil {
		return nil, fmt.Errorf(needsToolchain, err)
	}
	for pkg := range packages.Postorder(pkgs) {
		// Without its bodies, a package of the standard library has imports that it does not use.
		isCut := len(pkg.GoFiles) > 0 && strings.HasPrefix(pkg.GoFiles[0], standard)
		if len(pkg.Errors) > 0 && !isCut {
			first := strings.TrimPrefix(pkg.Errors[0].Error(), "-: ")
			return nil, fmt.Errorf("cannot load %s; vet needs source that compiles, and must run inside its module: %s", pkg.ID, first)
		}
		pkg.IllTyped = false
	}
	return pkgs, nil
}

func parseDeclarations(files *token.FileSet, name string, source []byte) (*ast.File, error) {
	file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			fn.Body = nil
		}
	}
	return file, nil
}
