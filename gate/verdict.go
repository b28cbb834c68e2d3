package gate

import (
	"slices"

	"github.com/retick/retick/gate/internal/job"
)

// Verdict says what kind of failure a run found.
type Verdict string

// The verdicts. A run that finds both is given the first.
const (
	// BuildsDisagree means that the same source gave two results: on two targets, or twice on one.
	BuildsDisagree Verdict = "builds-disagree"
	// RulesChanged means that every target gave the same result, and it is not the recorded one.
	RulesChanged Verdict = "rules-changed"
)

func (r *run) verdict(report *Report) (verdict Verdict) {
	for _, t := range report.Targets {
		if slices.ContainsFunc(t.Failures, func(f Failure) bool { return len(f.Fields) > 0 }) {
			return BuildsDisagree
		}
	}
	for i, recorded := range r.recordings {
		var first *job.Result
		for _, t := range r.trials {
			if recorded.refused || i >= len(t.results) {
				continue
			}
			result := t.results[i]
			if first == nil {
				first = result
			}
			if !slices.Equal(first.Checksums, result.Checksums) {
				return BuildsDisagree
			}
			if recorded.matched(result) < len(result.Checksums) {
				verdict = RulesChanged
			}
		}
	}
	return verdict
}

func (v Verdict) explain(targets int) string {
	const remedy = " If you meant to change them, renew the fixtures with `replay rerecord`, or raise the revision."
	switch {
	case v == BuildsDisagree:
		return "The builds disagree: the same rules gave two results, so players would desync. Recording again will not mend it."
	case targets == 1:
		return "The rules have changed, as far as one target can tell: it agrees with itself, and not with the recordings." + remedy
	}
	return "The rules have changed: the builds agree with each other, and not with the recordings." + remedy
}
