package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/site"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
)

// earlierRules finds the rules that recorded a fixture, to compare their states with today's.
type earlierRules struct {
	ctx     context.Context
	today   work.Game
	library *builds.Library
	history func() (*site.History, error)
	// commits holds nil for one that does not compile.
	commits map[string]*builds.Program
}

// jobDoer is some version of the rules.
type jobDoer func(work.Job) (work.Outcome, error)

func newEarlierRules(cmd *cobra.Command, config Config, data string) *earlierRules {
	options := siteOptions(cmd, config)
	options.Preview = ""
	return &earlierRules{
		ctx: cmd.Context(), today: work.Game{Rules: config.Rules}, library: builds.NewLibrary(store.BuildsIn(data)),
		history: sync.OnceValues(func() (*site.History, error) { return site.OpenHistory(cmd.Context(), options) }),
		commits: map[string]*builds.Program{},
	}
}

func (e *earlierRules) find(path string, parsed *replay.Replay, data []byte) (jobDoer, error) {
	kept := func() jobDoer {
		build, err := keptBuildOf(e.ctx, e.library, parsed, data)
		if err != nil {
			return nil
		}
		return func(job work.Job) (work.Outcome, error) { return build.Do(e.ctx, job, keptTime) }
	}
	if parsed.Spec.Build != "" {
		if do := kept(); do != nil {
			return do, nil
		}
	}
	if history, err := e.history(); err == nil {
		for _, commit := range []string{history.LastCommit(e.ctx, path), "HEAD"} {
			if do := e.at(history, commit); do != nil {
				if out, err := do(work.Job{Kind: work.Rerun, Replay: data}); err == nil && out.Problem == "" {
					return do, nil
				}
			}
		}
	}
	if parsed.Spec.Build == "" {
		if do := kept(); do != nil {
			return do, nil
		}
	}
	return nil, errors.New("the rules that recorded it are neither in git, at its last commit, nor among the kept builds")
}

func (e *earlierRules) at(history *site.History, commit string) jobDoer {
	program, tried := e.commits[commit]
	if !tried {
		if code, err := history.RulesAt(e.ctx, commit); err == nil {
			program, _ = builds.Rules{Build: commit, Code: code}.Compile(e.ctx) // Then there is none.
		}
		e.commits[commit] = program
	}
	if program == nil {
		return nil
	}
	return func(job work.Job) (work.Outcome, error) { return program.Do(e.ctx, job, keptTime) }
}

// compare finds the first tick in a range at which an old recording and its renewal differ, and in which fields.
func (e *earlierRules) compare(path string, parsed *replay.Replay, old, renewed []byte, from, to core.Tick) (core.Tick, []core.FieldDiff, error) {
	earlier, err := e.find(path, parsed, old)
	if err != nil {
		return 0, nil, err
	}
	both := func(job work.Job) (was, is work.Outcome, err error) {
		job.Replay = old
		was, err = earlier(job)
		job.Replay = renewed
		is = e.today.Do(job, nil)
		if problem := cmp.Or(was.Problem, is.Problem); err == nil && problem != "" {
			err = fmt.Errorf("the states cannot be compared: %s", problem)
		}
		return was, is, err
	}
	was, is, err := both(work.Job{Kind: work.Sums, From: from, To: to})
	if err != nil {
		return 0, nil, err
	}
	tick := from
	for i := 0; tick < to && was.Sums[i] == is.Sums[i]; i++ {
		tick++
	}
	if was, is, err = both(work.Job{Kind: work.Fields, To: tick}); err != nil {
		return 0, nil, err
	}
	fields := differingFields(was.Fields, is.Fields)
	if fields == nil {
		err = errors.New("they have the same values, in another order or of other types")
	}
	return tick, fields, err
}

// differingFields goes by path, since the two states may have different shapes.
func differingFields(was, is []work.Field) (diffs []core.FieldDiff) {
	const absent = "absent"
	present := map[string]string{}
	for _, field := range is {
		present[field.Path] = field.Value
	}
	for _, field := range was {
		if now := cmp.Or(present[field.Path], absent); now != field.Value {
			diffs = append(diffs, core.FieldDiff{Path: field.Path, A: field.Value, B: now})
		}
		delete(present, field.Path)
	}
	for _, field := range is {
		if _, added := present[field.Path]; added {
			diffs = append(diffs, core.FieldDiff{Path: field.Path, A: absent, B: field.Value})
		}
	}
	return diffs[:min(len(diffs), core.MaxDiffs)]
}
