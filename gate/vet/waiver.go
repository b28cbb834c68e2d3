package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"
)

const waiverPrefix = "//retick:allow"

// A waiver covers the source from one position up to another.
type waiver struct {
	comment  token.Pos
	from, to token.Pos
	kinds    kindSet
}

// A packageWaiver covers all of a package, or with a path that ends in /... those under it too.
type packageWaiver struct {
	Path  string
	Kinds kindSet
	Site  site
}

// readWaivers finds the waivers of a file, and reports those that are ill-formed.
func (s *scanner) readWaivers(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			text, ok := strings.CutPrefix(comment.Text, waiverPrefix)
			if !ok {
				continue
			}
			switch waived, path, bad := parseWaiver(text); {
			case bad != nil:
				bad.Site = s.site(comment.Pos())
				s.badWaivers = append(s.badWaivers, *bad)
			case path != "":
				s.graph.Waivers = append(s.graph.Waivers, packageWaiver{path, waived, s.site(comment.Pos())})
			default:
				from, to := s.covered(file, group, comment)
				s.waivers = append(s.waivers, waiver{comment.Pos(), from, to, waived})
			}
		}
	}
}

// parseWaiver reads "[kind=KIND,... [package=PATH]] REASON", with the two settings in either order.
func parseWaiver(text string) (waived kindSet, path string, bad *hazard) {
	refuse := func(what, advice string) (kindSet, string, *hazard) {
		return 0, "", &hazard{Kind: BadWaiver, What: "has a waiver " + what, Advice: advice}
	}
	for word := range strings.FieldsSeq(text) {
		if list, ok := strings.CutPrefix(word, "kind="); ok {
			for name := range strings.SplitSeq(list, ",") {
				if Kind(name).set() == 0 {
					return refuse(fmt.Sprintf("of the unknown kind %q", name), fmt.Sprint("choose from ", kinds))
				}
				waived |= Kind(name).set()
			}
			continue
		}
		given, isPath := strings.CutPrefix(word, "package=")
		switch {
		case isPath && (given == "" || path != ""):
			return refuse("that does not name one package", "write one waiver for each, or end an import path with /...")
		case isPath:
			path = given
		case waived != 0:
			return waived, path, nil
		case path != "":
			return refuse("of a package with no kind", "name what is safe there, as in kind=clock,io")
		default:
			return allKinds, "", nil
		}
	}
	return refuse("with no reason", "")
}

// waiverOfPackage returns where one of the graphs waives a hazard with the rest of its package, or nil.
func waiverOfPackage(graphs []*graph, h hazard) *site {
	for _, g := range graphs {
		for _, w := range g.Waivers {
			root, under := strings.CutSuffix(w.Path, "/...")
			if w.Kinds.has(h.Kind) && (h.Site.Package == root || under && strings.HasPrefix(h.Site.Package, root+"/")) {
				return &w.Site
			}
		}
	}
	return nil
}

func (s *scanner) covered(file *ast.File, group *ast.CommentGroup, comment *ast.Comment) (from, to token.Pos) {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			return fn.Pos(), fn.End()
		}
	}
	lines := s.pass.Fset.File(comment.Pos())
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start := lines.LineStart(lineOf(comment.Pos()))
	if hasCode(file, start, comment.Pos()) {
		return start, comment.Pos()
	}
	if after := lineOf(group.End()) + 2; after <= lines.LineCount() {
		return group.End(), lines.LineStart(after)
	}
	return group.End(), file.FileEnd
}

func hasCode(file *ast.File, from, to token.Pos) bool {
	for n := range ast.Preorder(file) {
		if from <= n.Pos() && n.Pos() < to || from < n.End() && n.End() <= to {
			return true
		}
	}
	return false
}

// waived returns those of some kinds that are waived at pos, and notes the waivers in n.
func (s *scanner) waived(n *node, pos token.Pos, among kindSet) (waived kindSet) {
	for _, w := range s.waivers {
		if w.from <= pos && pos < w.to && w.kinds&among != 0 {
			n.Waivers = append(n.Waivers, s.site(w.comment))
			waived |= w.kinds & among
		}
	}
	return waived
}
