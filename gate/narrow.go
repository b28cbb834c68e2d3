package gate

import (
	"bytes"
	"context"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/internal/job"
)

// maxNarrowed bounds the failures of one target that are narrowed, since each
// holds the snapshots of two runs between two checksums.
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
	var parted []*suspect
	var pairs []job.Job
	for i, s := range suspects {
		if pair := s.firstDifference(right[i].Snapshots, wrong[i].Snapshots); pair != nil {
			parted, pairs = append(parted, s), append(pairs, job.Job{Replay: s.recording.data, Compare: pair})
		} else if len(wrong[i].Snapshots) > 0 {
			s.Note = s.explainAgreement()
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
	return nil
}

// firstDifference moves the suspect's tick to the first snapshots that differ, and returns them.
func (s *suspect) firstDifference(right, wrong [][]byte) [][]byte {
	for i := range min(len(right), len(wrong)) {
		if !bytes.Equal(right[i], wrong[i]) {
			s.Tick = s.window.From + core.Tick(i)
			return [][]byte{right[i], wrong[i]}
		}
	}
	return nil
}

func (s *suspect) explainAgreement() string {
	if s.referencePassed {
		return fmt.Sprintf("A second run has the same states as %s up to there, so something outside the state is at work: "+
			"run vet and the sync test.", s.reference.name)
	}
	return "No target that was tried reproduces it. Either the rules have changed without a new revision, " +
		"or the recording depended on its machine or on something outside the state."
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
