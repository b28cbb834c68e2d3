package rewind

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/retick/retick/core"
)

// A watch is one block of a match's constant data, or one map in it, with a copy.
// Comparing blocks of memory is quick enough to do on every tick.
type watch struct {
	path      string
	live, old reflect.Value
	// A block's bytes, now and at the start.
	liveBytes, oldBytes []byte
	// A map's text and length at the start.
	text   string
	length int
}

type block struct {
	address unsafe.Pointer
	typ     reflect.Type
	length  int
}

type watchList struct {
	watches []*watch
	seen    map[block]bool
}

func newWatch(data any) []*watch {
	list := watchList{seen: map[block]bool{}}
	list.search("data", reflect.ValueOf(data))
	return list.watches
}

func (l *watchList) firstSight(v reflect.Value, length int) bool {
	b := block{v.UnsafePointer(), v.Type(), length}
	first := !v.IsNil() && !l.seen[b]
	l.seen[b] = true
	return first
}

// search watches all memory that v leads to.
func (l *watchList) search(path string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if l.firstSight(v, 1) {
			live := reflect.NewAt(v.Type().Elem(), v.UnsafePointer()).Elem()
			old := reflect.New(live.Type())
			old.Elem().Set(live)
			l.addBlock(&watch{path: path, live: live, old: old.Elem()}, v, old, live.Type().Size())
			l.search(path, live)
		}
	case reflect.Slice:
		if l.firstSight(v, v.Len()) {
			live := reflect.SliceAt(v.Type().Elem(), v.UnsafePointer(), v.Len())
			old := reflect.MakeSlice(live.Type(), v.Len(), v.Len())
			reflect.Copy(old, live)
			l.addBlock(&watch{path: path, live: live, old: old}, v, old, uintptr(v.Len())*v.Type().Elem().Size())
			l.searchElements(path, live)
		}
	case reflect.Map:
		if l.firstSight(v, 0) {
			l.watches = append(l.watches, &watch{path: path, live: v, text: fmt.Sprintf("%#v", v), length: v.Len()})
			for key, value := range v.Seq2() {
				l.search(fmt.Sprintf("%s[%v]", path, key), value)
			}
		}
	case reflect.Interface:
		l.search(path, v.Elem())
	case reflect.Array:
		l.searchElements(path, v)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); leadsElsewhere(field.Type) {
				l.search(path+"."+field.Name, v.Field(i))
			}
		}
	default:
	}
}

func (l *watchList) searchElements(path string, v reflect.Value) {
	if leadsElsewhere(v.Type().Elem()) {
		for i := range v.Len() {
			l.search(fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	}
}

func (l *watchList) addBlock(w *watch, live, old reflect.Value, size uintptr) {
	w.liveBytes = unsafe.Slice((*byte)(live.UnsafePointer()), size)
	w.oldBytes = unsafe.Slice((*byte)(old.UnsafePointer()), size)
	if size > 0 {
		l.watches = append(l.watches, w)
	}
}

func leadsElsewhere(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return true
	case reflect.Array:
		return leadsElsewhere(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if leadsElsewhere(field.Type) {
				return true
			}
		}
	default:
	}
	return false
}

// change finds a field that is not as it was. A map's entries are slow to
// compare, so unless mapsToo is set only their number is.
func (w *watch) change(mapsToo bool) (core.FieldDiff, bool) {
	if w.oldBytes == nil {
		if w.live.Len() == w.length && (!mapsToo || fmt.Sprintf("%#v", w.live) == w.text) {
			return core.FieldDiff{}, false
		}
		return core.FieldDiff{Path: w.path, A: shorten(w.text), B: shorten(fmt.Sprintf("%#v", w.live))}, true
	}
	if bytes.Equal(w.liveBytes, w.oldBytes) {
		return core.FieldDiff{}, false
	}
	var offset uintptr
	for w.liveBytes[offset] == w.oldBytes[offset] {
		offset++
	}
	return fieldAt(w.path, w.old, w.live, offset, w.live.Kind() == reflect.Slice && !w.live.CanAddr()), true
}

// fieldAt names the innermost field that holds the byte at offset, which counts
// from the first element if the values are the slices that were watched.
func fieldAt(path string, old, live reflect.Value, offset uintptr, watchedSlice bool) core.FieldDiff {
	if watchedSlice || live.Kind() == reflect.Array {
		size := live.Type().Elem().Size()
		i := int(offset / size)
		return fieldAt(fmt.Sprintf("%s[%d]", path, i), old.Index(i), live.Index(i), offset%size, false)
	}
	if live.Kind() == reflect.Struct {
		for i := range live.NumField() {
			if field := live.Type().Field(i); field.Offset <= offset && offset < field.Offset+field.Type.Size() {
				return fieldAt(path+"."+field.Name, old.Field(i), live.Field(i), offset-field.Offset, false)
			}
		}
	}
	return core.FieldDiff{Path: path, A: shorten(fmt.Sprint(old)), B: shorten(fmt.Sprint(live))}
}

func shorten(value string) string { return fmt.Sprintf("%.120s", value) }
