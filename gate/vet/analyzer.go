package vet

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

// Analyzer is the determinism check for a go/analysis driver. It reports in the
// package that declares a game, at the line where a chain leaves that package.
var Analyzer = &analysis.Analyzer{
	Name:       "retick",
	Doc:        "report what could make a game's rules give different states on different machines",
	Run:        run,
	FactTypes:  []analysis.Fact{new(program)},
	ResultType: reflect.TypeFor[*result](),
}

// ServeGoVet runs [Analyzer] and exits if the program was started by
// go vet -vettool. Otherwise it returns at once. Call it first in main.
func ServeGoVet() {
	args := os.Args[1:]
	if len(args) == 0 {
		return
	}
	asksAboutTool := args[0] == "-V=full" || args[0] == "-flags"
	if asksAboutTool || filepath.Base(args[len(args)-1]) == "vet.cfg" {
		unitchecker.Main(Analyzer)
	}
}

// trusted packages decode and hash by reflection, or compute with floats, with
// portable results that the gate checks.
var trusted = []string{corePackage + "/wire", portablePackage, "github.com/vmihailenco/msgpack", "github.com/cespare/xxhash"}

// result is what one pass tells [Check].
type result struct {
	games     int
	functions map[key]string
	waivers   map[problemID]bool
	findings  []Finding
}

func run(pass *analysis.Pass) (any, error) {
	out := &result{functions: map[key]string{}, waivers: map[problemID]bool{}}
	if isStandard(pass) || slices.ContainsFunc(trusted, func(path string) bool { return strings.HasPrefix(pass.Pkg.Path(), path) }) {
		return out, nil
	}
	imported := importedGraphs(pass)
	scanned := scan(pass, imported)
	graphs := append(slices.Clip(imported), scanned.graph)
	pass.ExportPackageFact(&program{graphs})

	for _, bad := range scanned.badWaivers {
		out.report(pass, problem{hazard: bad}, nil)
	}
	hasGames := func(g *graph) bool { return len(g.Games) > 0 }
	if hasGames(scanned.graph) || scanned.extendsImports() && slices.ContainsFunc(imported, hasGames) {
		out.checkGames(pass, imported, scanned.graph)
	}
	return out, nil
}

func isStandard(pass *analysis.Pass) bool {
	inModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Path != "std"
	return !inModule && pass.Pkg.Path() != "command-line-arguments"
}

func importedGraphs(pass *analysis.Pass) []*graph {
	var graphs []*graph
	seen := map[string]bool{}
	for _, pkg := range pass.Pkg.Imports() {
		var fact program
		pass.ImportPackageFact(pkg, &fact)
		for _, g := range fact.Graphs {
			if !seen[g.Package] {
				seen[g.Package] = true
				graphs = append(graphs, g)
			}
		}
	}
	return graphs
}

// checkGames reports all that the package's own games reach, and whatever the
// package adds to games declared elsewhere, such as a rule put in a registry.
func (r *result) checkGames(pass *analysis.Pass, imported []*graph, own *graph) {
	graphs := append(slices.Clip(imported), own)
	all := newIndex(graphs)
	before := sync.OnceValue(func() index { return newIndex(imported) })
	reported := map[problemID]bool{}
	check := func(game game, known func() []problem) *walk {
		w := walkFrom(all, game)
		for _, p := range w.problems() {
			if at := waiverOfPackage(graphs, p.hazard); at != nil {
				r.waivers[problemID{file: at.File, line: at.Line}] = true
			} else if !reported[p.id()] && !slices.ContainsFunc(known(), func(old problem) bool { return old.id() == p.id() }) {
				reported[p.id()] = true
				r.report(pass, p, w.chain(p.in))
			}
		}
		return w
	}
	for _, game := range own.Games {
		r.count(check(game, func() []problem { return nil }))
	}
	for _, g := range imported {
		for _, game := range g.Games {
			check(game, sync.OnceValue(func() []problem { return walkFrom(before(), game).problems() }))
		}
	}
}

func (r *result) count(w *walk) {
	r.games++
	for _, v := range w.visits {
		for _, n := range w.all[v.key] {
			if n.Code {
				r.functions[n.Key] = n.Name
			}
			for _, at := range n.Waivers {
				r.waivers[problemID{file: at.File, line: at.Line}] = true
			}
		}
	}
}

func (r *result) report(pass *analysis.Pass, p problem, chain []string) {
	finding := Finding{
		File: p.Site.File, Line: p.Site.Line, Column: p.Site.Column,
		Kind: p.Kind, Problem: p.What, Advice: cmp.Or(p.Advice, advice[p.Kind]), Chain: chain,
	}
	r.findings = append(r.findings, finding)

	at, message := p.Site, finding.message()
	if at.Package != pass.Pkg.Path() {
		message = fmt.Sprintf("leads to %s:%d, which %s", at.File, at.Line, message)
		at.pos = pass.Files[0].Package
		for v := p.in; v != nil; v = v.from {
			if v.site.Package == pass.Pkg.Path() {
				at = v.site
				break
			}
		}
	}
	pass.Report(analysis.Diagnostic{Pos: at.pos, Category: string(p.Kind), Message: message})
}
