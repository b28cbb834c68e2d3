package gate

import (
	"context"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/internal/job"
)

// maxNarrowed bounds the failures of one target that are narrowed, since each
// costs two more runs and holds their snapshots.
const maxNarrowed = 16

// A suspect is a failure on its way to being explained. A replay holds checksums
// and no states, so the right values come from a target that reproduced it.
type suspect struct {
	Failure
	recording       *recording
	window          job.Window
	reference       *trial
	referencePassed bool
}

// narrow finds the first tick and the fields at which each suspect parts from its reference.
func (r *run) narrow(ctx context.Context, t *trial, suspects []*suspect) {
	byReference := map[*trial][]*suspect{}
	for i, s := range suspects {
		if i < maxNarrowed {
			byReference[s.reference] = append(byReference[s.reference], s)
		} else {
			s.Note = "Give the gate this file alone to see the fields."
		}
	}
	for reference, group := range byReference {
		if err := r.compare(ctx, reference, t, group); err != nil {
			for _, s := range group {
				s.Note = fmt.Sprintf("It could not be narrowed: %v", err)
			}
		}
	}
}

func (r *run) compare(ctx context.Context, reference, t *trial, suspects []*suspect) error {
	if len(suspects) == 0 {
		return nil
	}
	var windows []job.Job
	for _, s := range suspects {
		windows = append(windows, job.Job{Replay: s.recording.data, Window: &s.window})
	}
	right, err := r.do(ctx, reference, windows)
	if err != nil {
		return err
	}
	wrong, err := r.do(ctx, t, windows)
	if err != nil {
		return err
	}
	var parted, beyond []*suspect
	var pairs []job.Job
	for i, s := range suspects {
		a, b := right[i], wrong[i]
		switch at := firstDifference(a.Sums, b.Sums); {
		case at < 0:
			if len(b.Sums) > 0 && b.Error == "" {
				s.Note = s.explainAgreement()
			}
		case at < min(len(a.Snapshots), len(b.Snapshots)):
			s.Tick = s.window.From + core.Tick(at)
			parted = append(parted, s)
			pairs = append(pairs, job.Job{Replay: s.recording.data, Compare: [][]byte{a.Snapshots[at], b.Snapshots[at]}})
		default:
			// The state is too large to keep for every tick: go again, from the one that matters.
			s.window.From += core.Tick(at)
			beyond = append(beyond, s)
		}
	}
	diffs, err := r.do(ctx, r.native, pairs)
	if err != nil {
		return err
	}
	for i, s := range parted {
		s.Reference, s.Fields = reference.name, diffs[i].Fields
		if diffs[i].Error != "" {
			s.Note = "It could not be narrowed: " + diffs[i].Error
		} else if reference == t {
			s.Note = "One build gives two results: run vet and the sync test."
		}
	}
	return r.compare(ctx, reference, t, beyond)
}

// firstDifference returns the first index at which both have a value and they differ, or -1.
func firstDifference(a, b []uint64) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return i
		}
	}
	return -1
}

func (s *suspect) explainAgreement() string {
	if s.referencePassed {
		return fmt.Sprintf("A second run has the same states as %s up to there, so something outside the state is at work: "+
			"run vet and the sync test.", s.reference.name)
	}
	if s.Tick == 0 {
		return "No target that was tried reproduces its first state. A new field of the state needs a new revision and a tag " +
			`such as retick:"since=2", and a change to start must be behind Opening.Revision.`
	}
	return "No target that was tried reproduces it. Unless the rules have changed without a new revision, " +
		"the recording depended on its machine or on something outside the state."
}

func (r *run) do(ctx context.Context, t *trial, jobs []job.Job) ([]*job.Result, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	runner, err := t.build()
	if err != nil {
		return nil, fmt.Errorf("%s %w", t.name, err)
	}
	var results []*job.Result
	err = runner.Do(ctx, jobs, r.options.Timeout, func(result *job.Result) { results = append(results, result) })
	return results, err
}
