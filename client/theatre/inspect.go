package theatre

// Field is one number, bool or string of the state on show.
type Field struct {
	// Path is such as Fighters[2].Health.
	Path string
	// Value is a Go literal, and Was is the one of a tick before. Either is empty if the field was not there then.
	Value, Was string
}

// Changed reports whether the last tick changed the field.
func (f Field) Changed() bool { return f.Value != f.Was }

// Inspect lists every field of the state on show, in order, and then those that the last tick took away.
func (t *Theatre) Inspect() []Field {
	var fields []Field
	places := map[string]int{}
	for path, value := range t.Match.Fields() {
		places[path] = len(fields)
		fields = append(fields, Field{Path: path, Value: value})
	}
	for path, value := range t.Previous.Fields() {
		if place, found := places[path]; found {
			fields[place].Was = value
		} else {
			fields = append(fields, Field{Path: path, Was: value})
		}
	}
	return fields
}
