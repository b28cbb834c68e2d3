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
	fields := make([]Field, 0, t.fieldCount)
	for path, value := range t.Match.Fields() {
		fields = append(fields, Field{Path: path, Value: value})
	}
	t.fieldCount = len(fields)
	// Mostly both ticks have the same fields in the same order, and no index is needed.
	var places map[string]int
	next := 0
	for path, value := range t.Previous.Fields() {
		place, found := next, next < t.fieldCount && fields[next].Path == path
		if !found {
			if places == nil {
				places = placesOf(fields)
			}
			place, found = places[path]
		}
		if found {
			fields[place].Was, next = value, place+1
		} else {
			fields = append(fields, Field{Path: path, Was: value})
		}
	}
	return fields
}

func placesOf(fields []Field) map[string]int {
	places := make(map[string]int, len(fields))
	for place, field := range fields {
		places[field.Path] = place
	}
	return places
}
