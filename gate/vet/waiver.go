package vet

import (
	"go/ast"
	"go/token"
	"strings"
)

const waiverPrefix = "//retick:allow"

// A waiver covers the source from one position up to another.
type waiver struct {
	comment  token.Pos
	from, to token.Pos
}

// readWaivers finds the waivers of a file, and reports those with no reason.
func (s *scanner) readWaivers(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			reason, ok := strings.CutPrefix(comment.Text, waiverPrefix)
			if !ok {
				continue
			}
			if strings.TrimSpace(reason) == "" {
				s.badWaivers = append(s.badWaivers, s.site(comment.Pos()))
				continue
			}
			from, to := s.covered(file, group, comment)
			s.waivers = append(s.waivers, waiver{comment.Pos(), from, to})
		}
	}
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

// waived reports whether a waiver covers pos, and notes it in n if so.
func (s *scanner) waived(n *node, pos token.Pos) bool {
	for _, w := range s.waivers {
		if w.from <= pos && pos < w.to {
			n.Waivers = append(n.Waivers, s.site(w.comment))
			return true
		}
	}
	return false
}
