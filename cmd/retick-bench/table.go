package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// table is rows of Markdown.
type table struct {
	text        string
	met, missed int
}

// target has a limit for each figure of a row.
type target struct {
	limits []float64
	floor  bool
}

func atMost(limits ...float64) target  { return target{limits: limits} }
func atLeast(limits ...float64) target { return target{limits, true} }

// meets is false for a figure that a benchmark did not report, which is NaN.
func (t target) meets(place int, figure float64) bool {
	if t.floor {
		return figure >= t.limits[place]
	}
	return figure <= t.limits[place]
}

func (t target) String() string {
	var words []string
	for _, limit := range t.limits {
		words = append(words, spell(limit, 2))
	}
	if len(slices.Compact(slices.Clone(words))) == 1 {
		words = words[:1]
	}
	if t.floor {
		return "≥ " + strings.Join(words, " / ")
	}
	return "≤ " + strings.Join(words, " / ")
}

// row reports figures, with those that miss in bold.
func (t *table) row(what string, want target, figures ...float64) {
	met, words := true, make([]string, len(figures))
	for i, figure := range figures {
		words[i] = spell(figure, 2)
		if !want.meets(i, figure) {
			if words[i] == spell(want.limits[i], 2) {
				words[i] = spell(figure, 4)
			}
			met, words[i] = false, "**"+words[i]+"**"
		}
	}
	t.add(what, want.String(), strings.Join(words, " / "), met)
}

func (t *table) add(what, target, measured string, met bool) {
	verdict := "**missed**"
	if met {
		verdict = "met"
		t.met++
	} else {
		t.missed++
	}
	t.text += fmt.Sprintf("| %s | %s | %s | %s |\n", what, target, measured, verdict)
}

// spell rounds to so many decimals, or to two fewer from 100 up.
func spell(figure float64, decimals int) string {
	if figure >= 100 {
		decimals -= 2
	}
	scale := math.Pow10(decimals)
	return strconv.FormatFloat(math.Round(figure*scale)/scale, 'f', -1, 64)
}
