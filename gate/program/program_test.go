package program_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/examples/testdata/crate/rules"
	"github.com/retick/retick/gate/program"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds/work"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAGeneratedRunnerDoesAKeptBuildsJobs(t *testing.T) {
	const crate = "github.com/retick/retick/examples/testdata/crate"
	scratch := t.TempDir()
	runner, built := must(program.Find(t.Context(), ".", crate)), filepath.Join(scratch, "runner.exe")
	args := must(runner.KeptArgs(t.Context(), program.Kept{Dir: ".", WorkDir: scratch, Preview: crate + "/rules.Preview"}))
	must(program.Go(t.Context(), ".", nil, append([]string{"build", "-o", built}, args...)...))

	match := must(rules.Game.Start(must(rules.Game.Spec(1, 1, struct{}{}))))
	file := must(replay.Record(match, func(*core.PackedFrame) error { return nil }))
	do := func(job work.Job) work.Outcome { return doJob(t, built, job) }
	if out := do(work.Job{Kind: work.Upload, Replay: file}); out.Problem != "" {
		t.Errorf("a whole file: %+v", out)
	}
	if out := do(work.Job{Kind: work.Upload, Replay: file[:len(file)-1]}); out.Problem == "" {
		t.Error("a file that is cut short was verified")
	}
	if out := do(work.Job{Kind: work.Preview, Replay: file}); out.Title != "Hits of 9" {
		t.Errorf("the preview: %+v", out)
	}
	if out := do(work.Job{Kind: work.Sums, Replay: file, From: 120, To: 130}); len(out.Sums) != 11 || out.Sums[10] != match.Checksum() {
		t.Errorf("the last checksums: %+v", out)
	}
	if out := do(work.Job{Kind: work.Fields, Replay: file, To: 71}); !slices.Contains(out.Fields, work.Field{Path: "Harm", Value: "9"}) {
		t.Errorf("the fields: %+v", out)
	}
}
