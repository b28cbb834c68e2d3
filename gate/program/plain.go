package program

import (
	"bytes"
	"cmp"
	"go/scanner"
	"go/token"
	"strings"
)

// plainForm returns a source file without what would reach a program only through its table of lines: comments, layout,
// and where in the file each declaration is. It reports false for a file that is not Go, which the compiler will explain.
func plainForm(code []byte) (plain []byte, ok bool) {
	var (
		s     scanner.Scanner
		out   bytes.Buffer
		depth int
		// held is a comma or a semicolon, which is left out if a bracket closes next.
		held, last = token.ILLEGAL, token.SEMICOLON
	)
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, scanner.ScanComments)
	release := func() {
		if held == token.SEMICOLON && depth == 0 {
			out.WriteString(";\n//line :1:1\n")
		} else if held != token.ILLEGAL {
			out.WriteString(held.String() + "\n")
		}
		held = token.ILLEGAL
	}
	for {
		_, kind, text := s.Scan()
		switch kind {
		case token.EOF:
			release()
			return out.Bytes(), s.ErrorCount == 0
		case token.COMMENT:
			if strings.HasPrefix(text, "//go:") && !strings.HasPrefix(text, "//go:generate") && (last == token.SEMICOLON || last == token.LPAREN) {
				release()
				out.WriteString("\n" + text + "\n\n")
			}
			continue
		case token.COMMA, token.SEMICOLON:
			release()
			held, last = kind, kind
			continue
		case token.RPAREN, token.RBRACE:
			held = token.ILLEGAL
		}
		release()
		switch last = kind; kind {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		}
		out.WriteString(cmp.Or(text, kind.String()) + " ")
	}
}
