package jsonreplay

import (
	"bufio"
	"io"
)

// printer lays out JSON with one element of an array on each line. It keeps its first error.
type printer struct {
	*bufio.Writer
	err error
}

func (p *printer) print(text []byte) { _, p.err = p.Write(text) }

// list opens an array on a line that is indented so.
func (p *printer) list(indent string) *list {
	p.print([]byte("["))
	return &list{out: p, indent: indent}
}

type list struct {
	out     *printer
	indent  string
	started bool
}

// next returns the start of a line, for the caller to append an element to and print.
func (l *list) next() []byte {
	line := l.out.AvailableBuffer()
	if l.started {
		line = append(line, ',')
	}
	l.started = true
	return append(append(append(line, '\n'), l.indent...), "  "...)
}

func (l *list) close(after string) {
	if l.started {
		l.out.print([]byte("\n" + l.indent))
	}
	l.out.print([]byte("]" + after))
}

type limitedWriter struct {
	out  io.Writer
	left int
}

func (w *limitedWriter) Write(data []byte) (int, error) {
	if w.left -= len(data); w.left < 0 {
		return 0, errTooLarge
	}
	return w.out.Write(data)
}
