package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
)

// ErrNoGame is the error of [Check] when there is nothing to start from, so
// that a check of the wrong packages does not pass.
var ErrNoGame = errors.New("no game found: name the package that calls core.NewGame or core.NewLoadedGame")

// Report is the outcome of [Check].
type Report struct {
	OK        bool      `json:"ok"`
	Games     int       `json:"games"`
	Functions []string  `json:"functions"` // all that the games reach, sorted
	Waivers   int       `json:"waivers"`   // in those functions
	Findings  []Finding `json:"findings"`
}

// Finding is one line of code that may break determinism.
type Finding struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Column  int      `json:"column"`
	Kind    Kind     `json:"kind"`
	Problem string   `json:"problem"`
	Advice  string   `json:"advice"`
	Chain   []string `json:"chain"` // from the game's function to this line's
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.message())
}

func (f Finding) message() string {
	message := fmt.Sprintf("%s: %s [%s]", f.Problem, f.Advice, f.Kind)
	if len(f.Chain) > 0 {
		message += "\n\tvia " + strings.Join(f.Chain, " -> ")
	}
	return message
}

// Check vets the games declared in the packages that match patterns, as the go
// command resolves them from dir. An empty dir is the current folder.
func Check(ctx context.Context, dir string, patterns ...string) (*Report, error) {
	pkgs, err := load(ctx, dir, patterns)
	if err != nil {
		return nil, err
	}
	analyzed, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, pkgs, nil)
	if err != nil {
		return nil, err
	}
	report := &Report{Findings: []Finding{}}
	functions, waivers := map[key]string{}, map[problemID]bool{}
	for _, action := range analyzed.Roots {
		if action.Err != nil {
			return nil, action.Err
		}
		found := action.Result.(*result)
		report.Games += found.games
		report.Findings = append(report.Findings, found.findings...)
		maps.Copy(functions, found.functions)
		maps.Copy(waivers, found.waivers)
	}
	if report.Games == 0 && len(report.Findings) == 0 {
		return nil, ErrNoGame
	}
	order := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortStableFunc(report.Findings, order)
	report.Findings = slices.CompactFunc(report.Findings, func(a, b Finding) bool { return order(a, b) == 0 })
	report.OK, report.Functions, report.Waivers = len(report.Findings) == 0, slices.Sorted(maps.Values(functions)), len(waivers)
	return report, nil
}
