package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// table prints Markdown rows as they are measured.
type table struct{ met, missed int }

func newTable() *table {
	fmt.Println("| What | At most | Measured | |\n|---|---|---|---|")
	return new(table)
}

// row reports figures, each of which should be at most the limit in the same place.
func (t *table) row(what string, limits []float64, figures ...float64) {
	met := true
	for i, figure := range figures {
		// A figure that a benchmark did not report is NaN, and must not pass.
		met = met && figure <= limits[i]
	}
	t.print(what, spell(limits), spell(figures), met)
}

func (t *table) print(what, target, measured string, met bool) {
	verdict := "**missed**"
	if met {
		verdict = "met"
		t.met++
	} else {
		t.missed++
	}
	fmt.Printf("| %s | %s | %s | %s |\n", what, target, measured, verdict)
}

func atMost(limits ...float64) []float64 { return limits }

func spell(figures []float64) string {
	var words []string
	for _, figure := range figures {
		scale := 100.0
		if figure >= 100 {
			scale = 1
		}
		words = append(words, strconv.FormatFloat(math.Round(figure*scale)/scale, 'f', -1, 64))
	}
	return strings.Join(words, " / ")
}
