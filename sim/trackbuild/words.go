package trackbuild

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// words is what is left of one line of a layout. Reading stops at the first
// fault, after which every method returns a harmless value.
type words struct {
	line int
	rest []string
	err  error
}

func splitWords(line int, text string) *words {
	text = strings.ReplaceAll(strings.ToLower(text), "−", "-")
	// Units may be written, and mean nothing: lengths are metres and angles degrees.
	rest := slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return slices.Contains([]string{"m", "°", "deg", "degrees"}, word)
	})
	return &words{line: line, rest: rest}
}

func (w *words) failf(format string, args ...any) {
	if w.err == nil {
		w.err, w.rest = anchor{line: w.line}.errorf(format, args...), nil
	}
}

func (w *words) peek() string {
	if len(w.rest) == 0 {
		return ""
	}
	return w.rest[0]
}

func (w *words) next() string {
	word := w.peek()
	if word != "" {
		w.rest = w.rest[1:]
	}
	return word
}

// take consumes the next word if it is the given one.
func (w *words) take(word string) bool { return w.peek() == word && w.next() != "" }

// number reads a number within a range.
func (w *words) number(what string, low, high float64) float64 {
	word := w.next()
	value, err := strconv.ParseFloat(strings.TrimRight(strings.TrimSuffix(word, "deg"), "m°"), 64)
	switch {
	case word == "":
		w.failf("the %s is missing", what)
	case strings.Contains(word, ","):
		w.failf("the %s is %.20q: write numbers with a decimal point and no commas", what, word)
	case err != nil:
		w.failf("the %s is %.20q, which is not a number", what, word)
	case !(value >= low && value <= high):
		w.failf("the %s is %g, and must be from %g to %g", what, value, low, high)
	default:
		return value
	}
	return low
}

func (w *words) count(limit int) int {
	value := w.number("count", 1, float64(limit))
	if value != float64(int(value)) {
		w.failf("the count is %g, which is not a whole number", value)
	}
	return int(value)
}

// named is an enumeration whose values from zero up have names, and then "".
type named interface {
	~uint8
	fmt.Stringer
}

// choose reads the name of a value.
func choose[T named](w *words, what string) T {
	word := w.next()
	var names []string
	for value := T(0); value.String() != ""; value++ {
		if value.String() == word {
			return value
		}
		names = append(names, value.String())
	}
	w.failf("the %s is %.20q, and must be one of %s", what, word, strings.Join(names, ", "))
	return 0
}

// options reads the rest of the line as keywords in any order, each followed by what its reader takes.
func (w *words) options(readers map[string]func()) {
	seen := map[string]bool{}
	for w.peek() != "" {
		word := w.next()
		switch read := readers[word]; {
		case read == nil:
			w.failf("%.20q is not expected here", word)
		case seen[word], word == "left" && seen["right"], word == "right" && seen["left"]:
			w.failf("%q repeats or contradicts an earlier word", word)
		default:
			seen[word] = true
			read()
		}
	}
}
