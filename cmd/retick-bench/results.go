package main

import (
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// results has, by benchmark and unit, the least figure of all runs: other work can only add to a time.
type results map[string]map[string]float64

func parseResults(out string) results {
	found := results{}
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		if len(words) < 4 || !strings.HasPrefix(words[0], "Benchmark") {
			continue
		}
		name := strings.TrimPrefix(words[0], "Benchmark")
		if found[name] == nil {
			found[name] = map[string]float64{}
		}
		for i := 2; i+1 < len(words); i += 2 {
			figure, err := strconv.ParseFloat(words[i], 64)
			if least, seen := found[name][words[i+1]]; err == nil && (!seen || figure < least) {
				found[name][words[i+1]] = figure
			}
		}
	}
	return found
}

// worst returns the highest figure among the benchmarks whose names match a pattern, or NaN if none has one.
func (r results) worst(pattern, unit string) float64 {
	return r.worstOf(pattern, func(name string) float64 { return r.figure(name, unit) })
}

func (r results) worstOf(pattern string, figure func(name string) float64) float64 {
	worst := math.Inf(-1)
	for name := range r {
		if matches, _ := path.Match(pattern, name); matches {
			worst = max(worst, figure(name))
		}
	}
	if math.IsInf(worst, -1) {
		return math.NaN()
	}
	return worst
}

func (r results) figure(name, unit string) float64 {
	if figure, ok := r[name][unit]; ok {
		return figure
	}
	return math.NaN()
}

// ratio is one benchmark's time over another's.
func (r results) ratio(name, base string) float64 {
	return r.figure(name, nanoseconds) / r.figure(base, nanoseconds)
}

const (
	nanoseconds = "ns/op"
	yardsticks  = "yardsticks/op"
	allocations = "allocs/op"
)

// numbers returns the groups of a pattern's first match.
func numbers(pattern, text string) (found []float64, err error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("nothing matches %s in:\n%s", pattern, text)
	}
	for _, group := range match[1:] {
		number, parseErr := strconv.ParseFloat(group, 64)
		found, err = append(found, number), errors.Join(err, parseErr)
	}
	return found, err
}
