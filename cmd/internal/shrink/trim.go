package shrink

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// libraries are the packages, each with those below it, that lose their files and lines. They are what weighs in a
// page: the modules that Retick brings, and the parts of the standard library that they link.
var libraries = strings.Fields(`
	github.com/hajimehoshi/ebiten/v2 github.com/ebitengine github.com/vmihailenco golang.org/x
	archive bufio bytes cmp compress context crypto embed encoding errors fmt go hash html image internal io iter log maps
	math net os path reflect regexp runtime slices sort strconv strings sync syscall text time unicode unique vendor weak`)

func inLibrary(function []byte) bool {
	// The package's path ends at the first dot after its last slash. Type arguments have both.
	name, _, _ := strings.Cut(string(function), "[")
	folder, base := path.Split(name)
	base, _, _ = strings.Cut(base, ".")
	for pkg := folder + base; pkg != "." && pkg != "/"; pkg = path.Dir(pkg) {
		if slices.Contains(libraries, pkg) {
			return true
		}
	}
	return false
}

// dropUnread clears the libraries' lines, and what the runtime reads only for signals and profiles, of which a browser
// has neither.
func (s symbols) dropUnread() {
	for _, r := range s.records {
		dropped := []int{firstLineField, preemptionField}
		if inLibrary(r.name) {
			dropped = append(dropped, fileField, lineField, fileListField)
		}
		for _, field := range dropped {
			clear(r.field(field))
		}
	}
}

// field is empty for a further table that the record does not have.
func (r record) field(at int) []byte {
	return r.fields[min(at, len(r.fields)):min(at+4, len(r.fields))]
}

// shortenNames leaves out the type arguments, as the runtime does whenever it gives a name.
func (s symbols) shortenNames() {
	const elided = "..."
	for name := range bytes.SplitSeq(s.names, []byte{0}) {
		if first, end := bytes.IndexByte(name, '[')+1, bytes.LastIndexByte(name, ']'); first > 0 && end-first > len(elided) {
			_ = slices.Replace(name, first, end, []byte(elided)...) // It clears what is left over.
		}
	}
}

// regroup keeps only the value tables that are still pointed to, and puts each with others of its kind, where it
// compresses better. If it fails, the records are spoilt.
func (s symbols) regroup() bool {
	kinds := []int{stackField, fileField, lineField}
	for _, r := range s.records {
		for field := recordSize + 4*(len(kinds)-3); field < len(r.fields); field += 4 {
			kinds = append(kinds, field)
		}
	}
	values, moved := []byte{0}, map[uint32]uint32{0: 0}
	for _, kind := range kinds {
		for _, r := range s.records {
			field := r.field(kind)
			if len(field) == 0 {
				continue
			}
			offset := order.Uint32(field)
			if _, ok := moved[offset]; !ok {
				table, ok := s.valuesAt(field)
				if !ok || len(values)+len(table) > len(s.values) {
					return false
				}
				moved[offset], values = uint32(len(values)), append(values, table...)
			}
			order.PutUint32(field, moved[offset])
		}
	}
	clear(s.values[copy(s.values, values):])
	return true
}

// coarsenIndex rounds down the table that tells the runtime where in the list to begin its search for a function. It
// has 16 buckets of 20 bytes for each, which begin with the function's number. The search then takes a few more steps.
func coarsenIndex(memory []byte, functions int) {
	const buckets, bucketSize, rounding = 16, 20, 16
	// The last function has fewer buckets.
	size := max(functions-1, 0) * buckets * bucketSize
	if size > len(memory) {
		return
	}
	fill := func(index []byte, step int) []byte {
		for at := 0; at < size; at += bucketSize {
			function := at / (buckets * bucketSize)
			order.PutUint32(index[at:], uint32(function-function%step))
		}
		return index
	}
	if start := bytes.Index(memory, fill(make([]byte, size), 1)); start >= 0 {
		fill(memory[start:], rounding)
	}
}
