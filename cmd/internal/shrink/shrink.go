// Package shrink makes a Go program for the browser about a tenth smaller to download. It rewrites the program's data
// and none of its code.
//
// One thing is lost: in a stack trace, frames of the standard library and of a few modules, such as Ebitengine, keep
// their names and have "?:0" for their file and line.
package shrink

// Program returns a program as it is to be downloaded. Bytes that are not WebAssembly as Go's linker writes it are
// returned as they are.
func Program(program []byte) []byte {
	m, ok := readModule(program)
	if !ok {
		return program
	}
	if table, ok := readSymbols(m.memory, m.functions); ok {
		table.dropUnread()
		table.shortenNames()
		if !table.regroup() {
			return program
		}
		coarsenIndex(m.memory, m.functions)
	}
	return m.bytes()
}
