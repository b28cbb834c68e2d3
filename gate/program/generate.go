package program

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	// A generated runner imports it, so `go mod vendor` must keep it.
	_ "github.com/retick/retick/gate/runner"
)

const (
	corePackage   = "github.com/retick/retick/core"
	runnerPackage = "github.com/retick/retick/gate/runner"
	workPackage   = "github.com/retick/retick/replay/builds/work"
	// generatedDir is where the go command is told that a generated runner lies: under a game's own package, from where
	// even an internal one can be imported. Nothing is written there.
	generatedDir = "retick_runner"
)

// gameVariable is a declaration such as `var Game = core.Must(...)`.
type gameVariable struct{ dir, importPath, name string }

// findGames returns the games that the module's own packages export, among those that pattern names or imports.
func findGames(ctx context.Context, dir, pattern string) (games []gameVariable, err error) {
	listing, err := Go(ctx, dir, nil, "list", "-e", "-deps", "-json=Dir,ImportPath,Name,GoFiles,Imports,Module", "--", pattern)
	if err != nil {
		return nil, err
	}
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); {
		var pkg struct {
			Dir, ImportPath, Name string
			GoFiles, Imports      []string
			Module                struct{ Main bool }
		}
		if err := packages.Decode(&pkg); err != nil {
			return nil, err
		}
		if !pkg.Module.Main || pkg.Name == "main" || !slices.Contains(pkg.Imports, corePackage) {
			continue
		}
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			for _, name := range exportedGames(file) {
				games = append(games, gameVariable{pkg.Dir, pkg.ImportPath, name})
			}
		}
	}
	return games, nil
}

func exportedGames(file *ast.File) (names []string) {
	core := "core"
	for _, imported := range file.Imports {
		if imported.Path.Value == strconv.Quote(corePackage) && imported.Name != nil {
			core = imported.Name.Name
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if spec, ok := node.(*ast.ValueSpec); ok {
			for i, value := range spec.Values[:min(len(spec.Values), len(spec.Names))] {
				if spec.Names[i].IsExported() && isCall(value, core, "Must") {
					names = append(names, spec.Names[i].Name)
				}
			}
			return false
		}
		_, isFunction := node.(*ast.FuncDecl)
		return !isFunction
	})
	return names
}

func isCall(value ast.Expr, pkg, function string) bool {
	call, ok := value.(*ast.CallExpr)
	if !ok {
		return false
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	from, ok := selector.X.(*ast.Ident)
	return ok && from.Name == pkg && selector.Sel.Name == function
}

// Flags returns what the go command must be told to build the runner. It may write files to workDir.
func (r *Runner) Flags(workDir string) ([]string, error) {
	o := newOverlay(workDir, r.Replace)
	if r.games != nil {
		o.add(filepath.Join(r.dir, "main.go"), r.generatedMain())
	}
	return o.flags()
}

func (r *Runner) generatedMain() []byte {
	var imports, rules strings.Builder
	for i, game := range r.games {
		fmt.Fprintf(&imports, "import game%d %q\n", i, game.importPath)
		fmt.Fprintf(&rules, "game%d.%s.Rules, ", i, game.name)
	}
	return fmt.Appendf(nil, "package main\nimport %q\n%sfunc main() { runner.Main(%s) }\n", runnerPackage, &imports, &rules)
}
